"""The text of a fetched source, and what it says about itself."""

import re
from typing import Any

from dr.analysis import doubts
from dr.base import limits
from dr.base.errors import InputError, Unreadable
from dr.base.resources import require
from dr.base.text import clean, one_line
from dr.documents import pdf
from dr.documents.document import Document
from dr.documents.responses import Capture
from dr.syntax import addresses, snapshots, values
from dr.syntax.decoding import decode

_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.{0,2000}?-->\s*){0,5}<(?:!doctype\s+html|html|head|body)\b", re.I | re.S
)
_BLOCK_TAGS = frozenset(
    "p div section article header footer main nav aside h1 h2 h3 h4 h5 h6 ul ol li dl dt dd table tr blockquote pre "
    "figure figcaption hr form details summary address caption title".split()
)
_UNSEEN = "//script | //style | //template | //noscript | //svg | //meta | //comment() | //del | //annotation"
_RAISE = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


def from_capture(capture: Capture) -> Document:
    """Raises InputError where the body has no text that can be read."""
    if capture.fault:
        raise InputError(capture.fault)
    return from_file(capture.body, "page.html" if "html" in capture.content_type else "page")


def from_text(text: str, url: str = "") -> Document:
    return _checked(_from_html(text) if _HTML.match(text[:20_000]) else Document(text))


def from_file(data: bytes, name: str, url: str = "") -> Document:
    """PDF and HTML are known by their content; a fragment of HTML by its name."""
    if b"%PDF-" in data[:1024] and (data.lstrip().startswith(b"%PDF-") or name.lower().endswith(".pdf")):
        return _checked(pdf.read(data))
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
    return document._replace(
        text=text, title=one_line(clean(document.title))[:1000], authors=authors, doubt=doubts.of_text(text)
    )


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
