"""The text of a fetched source, and what it says about itself."""

import re
from typing import Any, NamedTuple

from dr import addresses, limits, values
from dr.decoding import decode
from dr.errors import InputError, Unreadable
from dr.model import Item
from dr.resources import require
from dr.store import snapshots
from dr.text import clean, one_line

_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.{0,2000}?-->\s*){0,5}<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
)
_BLOCK_TAGS = frozenset(
    "p div section article header footer main nav aside h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table tr blockquote pre "
    "figure figcaption hr form details summary address caption title".split()
)
_UNSEEN = "//script | //style | //template | //noscript | //svg | //meta | //comment() | //del | //annotation"
_RAISE = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


class Document(NamedTuple):
    text: str
    title: str = ""
    authors: tuple[str, ...] = ()
    published: str = ""
    doi: str = ""

    @property
    def name(self) -> str:
        return snapshots.name_of(self.text)

    def fill_in(self, item: Item) -> dict[str, Any]:
        """The details that the item lacks and this document has."""
        details = {name: getattr(self, name) for name in ("title", "authors", "published", "doi")}
        return {name: value for name, value in details.items() if value and not getattr(item, name)}


def from_text(text: str) -> Document:
    return _checked(_from_html(text) if _HTML.match(text[:20_000]) else Document(text))


def from_file(data: bytes, name: str) -> Document:
    """PDF and HTML are known by their content; a fragment of HTML by its name."""
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")):
        return _checked(_from_pdf(data))
    is_html = name.lower().endswith((".html", ".htm", ".xhtml")) or _HTML.match(
        data[:20_000].decode("utf-8-sig", "replace")
    )
    try:
        text = decode(data)
    except Unreadable as error:
        if is_html:
            return _checked(_from_html(require("trafilatura.utils", "html", "Reading HTML").decode_file(data)))
        if b"\0" not in data:
            raise InputError(str(error)) from None
        text = "\0"
    if "\0" in text:
        raise InputError("It is not text, HTML or PDF. Save the source's text as a .txt file.")
    return _checked(_from_html(text)) if is_html else from_text(text)


def _checked(document: Document) -> Document:
    text = snapshots.canonical(document.text)
    if not text.strip():
        raise InputError("It has no text. Save the source as it was read.")
    try:
        limits.check_size(len(text.encode()), limits.SOURCE_BYTES)
    except Unreadable as error:
        raise InputError(str(error)) from None
    authors = tuple(one_line(clean(author))[:200] for author in document.authors if author.strip())
    return document._replace(text=text, title=one_line(clean(document.title))[:1000], authors=authors)


def _from_html(markup: str) -> Document:
    """All visible text is kept: guessing at the main content would lose captions and boxes that people quote."""
    metadata = require("trafilatura", "html", "Reading HTML").extract_metadata
    from lxml import etree, html

    try:
        page = html.document_fromstring(clean(markup).encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    except etree.LxmlError:
        return Document("")

    def meta(*names: str) -> list[str]:
        tags = (tag for tag in page.iter("meta") if (tag.get("name") or tag.get("property") or "").lower() in names)
        return [tag.get("content", "") for tag in tags]

    doi = re.search(addresses.DOI, " ".join(meta("citation_doi", "dc.identifier", "prism.doi")))
    about = metadata(markup, date_config={"extensive_search": False})
    # Only the page's own statement of its date: a wider search finds the dates of things that the page mentions.
    stated = [
        *meta(
            "citation_publication_date", "citation_date", "article:published_time", "dc.date", "dcterms.issued", "date"
        ),
        *re.findall(r'"datePublished"\s*:\s*"([^"]{4,40})"', markup),
        *page.xpath("//*[@itemprop='datePublished']/@datetime | //*[@itemprop='datePublished']/@content"),
    ]
    published = values.publication_date(stated[0].partition("T")[0][:40]) if stated else ""
    title = next(iter(meta("citation_title")), "") or about.title or ""
    authors = meta("citation_author") or (about.author or "").split(";")
    for unseen in page.xpath(_UNSEEN):
        if unseen.getparent() is not None:
            unseen.drop_tree()
    return Document(_visible_text(page), title, tuple(authors), published, doi[0] if doi else "")


def _visible_text(page: Any) -> str:
    from lxml import etree

    parts, preformatted = [], 0
    for event, element in etree.iterwalk(page, events=("start", "end")):
        tag, opening = element.tag, event == "start"
        preformatted += (1 if opening else -1) if tag == "pre" else 0
        if tag in _BLOCK_TAGS:
            parts.append("\n\n")
        elif opening and tag in ("br", "td", "th"):
            parts.append("\n" if tag == "br" else " | ")
        text = (element.text if opening else element.tail) or ""
        # Flattened, 10<sup>3</sup> would read as 103.
        if opening and any(_is_raised_number(above) for above in (element, element.getparent())):
            text = text.translate(_RAISE)
        parts.append(text if preformatted else re.sub(r"[ \t\r\n]+", " ", text))
    return re.sub(r"\n\n(?: ?\n)*(?: (?=\S))?", "\n\n", re.sub(r"(?<! ) +\n", "\n", "".join(parts))).strip()


def _is_raised_number(element: Any) -> bool:
    return element is not None and element.tag == "sup" and bool(re.fullmatch(r"[\d\s,+−-]+", element.text_content()))


def _page_text(page: Any, pdfium: Any) -> str:
    """PDFium's own text drops a ligature that the font does not spell out, which would leave a wrong word."""
    codes = (pdfium.raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    # This is its mark for a hyphen at the end of a line.
    return re.sub("[\x02\ufffe]\\s*", "-\n", text)


def _from_pdf(data: bytes) -> Document:
    pdfium = require("pypdfium2", "pdf", "Reading PDF")
    try:
        pdf = pdfium.PdfDocument(data)
        pages = [_page_text(page.get_textpage(), pdfium) for page in pdf]
        about = pdf.get_metadata_dict()
        pdf.close()
    except pdfium.PdfiumError as error:
        raise InputError(f"The PDF cannot be opened: {error} Fetch it again, or remove its password.") from None
    text = "\n\n".join(pages)
    if not re.search(r"\w", text):
        raise InputError("This PDF has no text, so it is probably a scan. Run OCR on it, or save its text as a file.")
    # A first page that gives several DOIs is citing others.
    front = f"{about.get('Subject', '')} {about.get('Keywords', '')} {pages[0]}"
    dois = {doi.rstrip(".,;)") for doi in re.findall(rf"(?i)doi(?:\.org/|:\s*|\s+)({addresses.DOI})", front)}
    created = re.match(r"D:(\d{4})(\d\d)(\d\d)", about.get("CreationDate", ""))
    authors = tuple(re.split(r";| and ", about.get("Author", "")))
    published = "-".join(created.groups()) if created else ""
    return Document(text, about.get("Title", ""), authors, published, dois.pop() if len(dois) == 1 else "")
