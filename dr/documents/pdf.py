"""The text of a PDF."""

import re
from typing import Any

from dr.base.errors import InputError
from dr.base.resources import require
from dr.documents.document import Document
from dr.syntax import addresses


def _page_text(page: Any, pdfium: Any) -> str:
    """PDFium's own text drops a ligature that the font does not spell out, which would leave a wrong word."""
    codes = (pdfium.raw.FPDFText_GetUnicode(page, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
    # This is its mark for a hyphen at the end of a line.
    return re.sub("[\x02\ufffe]\\s*", "-\n", text)


def read(data: bytes) -> Document:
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
