"""A web server on loopback with every kind of page that a recheck meets. Nothing on it leads to another server."""

import gzip
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

QUOTE = "The standard plan costs $250 a month for each replica."
NEW_WORDS = QUOTE.replace("250", "300")
TEXT = f"We publish our prices every January. {QUOTE} Backups are included for thirty days, in every region."
BOT_WALL = (
    "<html><head><title>Just a moment...</title></head><body><h1>Just a moment...</h1>"
    "<p>Checking your browser before accessing the site.</p><p>Enable JavaScript and cookies to continue</p></body></html>"
)
SHELL = '<!doctype html><html><head><script src="/app.js"></script></head><body><div id="root"></div></body></html>'
# Each path, and what a recheck of QUOTE there should say.
EXPECTED = {
    "true": "found",
    "forged": "changed",
    "dearer": "changed",
    "moved": "found",
    "detour": "found",
    "gzip": "found",
    "chunked": "found",
    "latin": "found",
    "paper.pdf": "found",
    "café?a=1&b=[2]": "found",
    "gone": "unreachable",
    "moved-and-gone": "unreachable",
    "wall": "unreachable",
    "shell": "unreachable",
    "loop": "unreachable",
    "picture": "unreachable",
}


def page(text):
    return f"<!doctype html><html><head><title>Prices</title></head><body><p>{text}</p></body></html>"


def pdf(text):
    import typst

    return typst.compile(text.replace("$", r"\$").encode())


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_GET(self):
        self.server.requests.append(self.path)
        name = self.path[1:]
        if name in self.server.redirects:
            self.answer(b"", 302, Location=self.server.redirects[name])
        elif name in self.server.pages:
            self.answer(self.server.pages[name])
        elif name == "detour" and "seen=1" not in self.headers.get("Cookie", ""):
            self.answer(b"", 302, Location="/consent")
        elif name == "consent":
            self.answer(b"", 302, Location="/detour", Set_Cookie="seen=1")
        elif name == "gzip":
            self.answer(gzip.compress(page(TEXT).encode()), Content_Encoding="gzip")
        elif name == "chunked":
            body = page(TEXT).encode()
            self.in_chunks(body[start : start + 40] for start in range(0, len(body), 40))
        elif name == "endless":
            with suppress(OSError):
                self.in_chunks(b"x" * 100_000 for _ in range(1000))
            self.close_connection = True
        elif name == "latin":
            self.answer(page(f"Café. {TEXT}").encode("latin-1"), Content_Type="text/html; charset=iso-8859-1")
        elif name == "paper.pdf":
            self.answer(pdf(TEXT), Content_Type="application/pdf")
        elif name == "picture":
            self.answer(b"\x89PNG\r\n\x1a\n" + bytes(200), Content_Type="image/png")
        elif name == "detour" or name.lower().startswith("caf%c3%a9?"):
            self.answer(page(TEXT), Set_Cookie="session=secret")
        else:
            # An error page is unreachable even when it holds the quote.
            self.answer(page(TEXT), 404)

    def answer(self, body, status=200, **headers):
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content_Type": "text/html", "Content_Length": len(data)} | headers).items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)

    def in_chunks(self, chunks):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in chunks:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(certificate=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.requests = []
        server.redirects = {"moved": "/true", "moved-and-gone": "/gone", "loop": "/loop"}
        server.pages = {
            "true": page(TEXT),
            "forged": page("This page is about gardening. Tulips are planted in the autumn, and flower in spring."),
            "dearer": page(TEXT.replace(QUOTE, NEW_WORDS)),
            "wall": BOT_WALL,
            "shell": SHELL,
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def quoting(url, subquestion="sq-001", **fields):
    """An entry whose saved source has the quote, whatever the page says."""
    entry = {"subquestion_id": subquestion, "url": url, "title": "Prices", "excerpt": QUOTE, "relevance": 0.8}
    return entry | {"fetched_at": "2026-05-06T10:14:00Z", "source_text": f"From {url}. {TEXT}"} | fields
