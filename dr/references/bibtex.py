"""Reading BibTeX."""

import re
from collections.abc import Iterator

from dr.base.resources import require
from dr.references.model import Record, first

BIBTEX_START = re.compile(r"^[ \t]*@[A-Za-z]+\s*[{(]", re.MULTILINE)


def read_bibtex(text: str) -> Iterator[Record]:
    bibtexparser = require("bibtexparser", "import", "Reading BibTeX")
    import logging

    for noisy in ("bibtexparser", "pylatexenc"):
        logging.getLogger(noisy).setLevel(logging.ERROR)
    model, library = bibtexparser.model, bibtexparser.parse_string(text, parse_stack=[])
    strings = {string.key.lower(): _unwrapped(string.value, {}) for string in library.strings}
    for block in library.blocks:
        line = (block.start_line or 0) + 1
        # A repeated key or field stops LaTeX, but the record is a real paper all the same.
        while getattr(block, "ignore_error_block", None) is not None:
            block = block.ignore_error_block
        if isinstance(block, model.Entry):
            fields = {field.key.lower(): _unwrapped(field.value, strings) for field in reversed(block.fields)}
            yield _from_bibtex(line, block.entry_type.lower(), fields)
        elif isinstance(block, model.ParsingFailedBlock):
            cause = getattr(block.error, "abort_reason", None) or block.error
            yield Record(line, title=(block.raw or "").partition("\n")[0], fault=f"It is not valid BibTeX: {cause}")


def _unwrapped(value: str, strings: dict[str, str]) -> str:
    value = value.strip()
    return value[1:-1] if value[:1] + value[-1:] in ("{}", '""') else strings.get(value.lower(), value)


def _from_bibtex(line: int, kind: str, fields: dict[str, str]) -> Record:
    from pylatexenc.latex2text import LatexNodes2Text

    def words(latex: str) -> str:
        if not re.search(r"[\\$~]|--|``|''", latex):
            return latex.replace("{", "").replace("}", "")
        # Exports leave % and & bare, where LaTeX would start a comment or a table cell.
        guarded = re.sub(r"(?<!\\)[%&]" if latex.count("$") % 2 == 0 else r"(?<!\\)[%&$]", r"\\\g<0>", latex)
        guarded = guarded.replace(r"\textbraceleft", r"\{").replace(r"\textbraceright", r"\}")
        try:
            return str(LatexNodes2Text().latex_to_text(guarded))
        except Exception:  # The converter fails in many ways on broken LaTeX, and the raw text is still of use.
            return latex

    def verbatim(*names: str) -> str:
        return re.sub(r"\\url|[{}]|\\(?=[_%&#~])", "", first(fields, *names))

    is_arxiv = "arxiv" in first(fields, "archiveprefix", "eprinttype").lower()
    return Record(
        line,
        title=words(first(fields, "title", "booktitle")),
        authors=[words(name) for name in re.split(r"\s+and\s+(?![^{}]*\}(?:\s+and\s|$))", fields.get("author", ""))],
        published=verbatim("date", "year"),
        abstract=words(fields.get("abstract", "")),
        doi=verbatim("doi"),
        pmid=verbatim("pmid"),
        arxiv=verbatim("eprint", "arxivid") if is_arxiv else "",
        url=verbatim("url", "howpublished"),
        isbn=verbatim("isbn") if kind == "book" else "",
    )
