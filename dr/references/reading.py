"""Read a bibliography by its content. Every record in the file comes back, with its fault if it has one."""

import re
from collections.abc import Iterator
from typing import Any

from dr.decoding import decode, json_values
from dr.errors import Unreadable
from dr.intake.tables import Row, read_table
from dr.references.model import Record
from dr.resources import require

_RIS_START = re.compile(r"^[\ufeff \t]*TY {1,2}-", re.MULTILINE)
_NBIB_START = re.compile(r"^\ufeff?PMID- ", re.MULTILINE)
_BIBTEX_START = re.compile(r"^[ \t]*@[A-Za-z]+\s*[{(]", re.MULTILINE)
_COLUMNS = {
    "title": ("title", "article title", "document title"),
    "authors": ("author", "authors", "author names"),
    "published": ("date", "publication year", "year", "date of publication"),
    "abstract": ("abstract", "abstract note"),
    "doi": ("doi",),
    "pmid": ("pmid", "pubmed id", "medline pmid"),
    "url": ("url", "full text link", "link"),
}
_FORMATS = "Export RIS, BibTeX, CSL-JSON, nbib or CSV, or give a Markdown report with links."


def read(data: bytes) -> tuple[str, list[Record]]:
    """The format's name and the records."""
    text = decode(data)
    if re.match(r'\s*(?:\[\s*(?:\{|\]\s*$)|\{\s*")', text):
        return "csl-json", _csl(json_values(text))
    # A report may show a BibTeX entry in a code block, and is still a report.
    outside_code = re.sub(r"(?ms)^```.*?^```", "", text)
    starts = [
        (found.start(), name)
        for name, pattern in (("ris", _RIS_START), ("nbib", _NBIB_START), ("bibtex", _BIBTEX_START))
        if (found := pattern.search(outside_code))
    ]
    if starts:
        name = min(starts)[1]
        return name, list({"ris": _ris, "nbib": _nbib, "bibtex": _bibtex}[name](text))
    if (rows := read_table(text, _is_header)) is not None:
        return "csv", list(map(_from_row, rows))
    from dr.references.cited_links import cited_links

    if records := cited_links(text):
        return "markdown", records
    raise Unreadable("No references were found in it.", _FORMATS)


def _chunks(text: str, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Records are parsed one at a time, so that a broken one cannot take its neighbours with it."""
    offsets = [found.start() for found in start.finditer(text)]
    line = text.count("\n", 0, offsets[0]) + 1
    for first, last in zip(offsets, [*offsets[1:], len(text)], strict=True):
        yield line, text[first:last].lstrip("\ufeff \t")
        line += text.count("\n", first, last)


def _first(entry: dict[str, Any], *names: str) -> str:
    value = next((entry[name] for name in names if entry.get(name)), "")
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)


def _ris(text: str) -> Iterator[Record]:
    rispy = require("rispy", "import", "Reading RIS")
    for line, chunk in _chunks(text, _RIS_START):
        tidy = re.sub(r"(?m)^([A-Z][A-Z0-9]) {1,2}- ?", r"\1  - ", chunk)
        try:
            entry = rispy.loads(re.split(r"(?m)^ER  -", tidy)[0].rstrip() + "\nER  - \n")[0]
        except (OSError, LookupError, ValueError, rispy.parser.ParseError) as error:
            yield Record(line, fault=f"It is not valid RIS: {error}")
            continue
        from_pubmed = re.search("(?i)pubmed|medline", _first(entry, "name_of_database", "database_provider"))
        yield Record(
            line,
            title=_first(entry, "title", "primary_title", "short_title"),
            authors=entry.get("authors") or entry.get("first_authors") or (),
            published=next(
                (
                    date
                    for name in ("date", "year", "publication_year")
                    if re.match(r"\d{4}", date := _first(entry, name))
                ),
                "",
            ),
            abstract=_first(entry, "abstract", "notes_abstract"),
            doi=_first(entry, "doi"),
            pmid=_first(entry, "accession_number") if from_pubmed else "",
            url=_first(entry, "urls", "url"),
            isbn=_first(entry, "issn") if entry.get("type_of_reference") == "BOOK" else "",
        )


def _nbib(text: str) -> Iterator[Record]:
    for line, chunk in _chunks(text, _NBIB_START):
        fields: dict[str, list[str]] = {}
        for tag, value in re.findall(r"(?m)^([A-Z]{2,4}) *- (.*)", re.sub(r"[ \t]*\n[ \t]+(?=\S)", " ", chunk)):
            fields.setdefault(tag, []).append(value.strip())
        ids = [*fields.get("LID", ()), *fields.get("AID", ())]
        yield Record(
            line,
            title=_first(fields, "TI", "BTI"),
            authors=fields.get("FAU") or fields.get("AU") or fields.get("CN") or (),
            published=_first(fields, "DP"),
            abstract=_first(fields, "AB"),
            doi=next((id for id in ids if id.endswith("[doi]")), ""),
            pmid=_first(fields, "PMID"),
        )


def _bibtex(text: str) -> Iterator[Record]:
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
        return re.sub(r"\\url|[{}]|\\(?=[_%&#~])", "", _first(fields, *names))

    is_arxiv = "arxiv" in _first(fields, "archiveprefix", "eprinttype").lower()
    return Record(
        line,
        title=words(_first(fields, "title", "booktitle")),
        authors=[words(name) for name in re.split(r"\s+and\s+(?![^{}]*\}(?:\s+and\s|$))", fields.get("author", ""))],
        published=verbatim("date", "year"),
        abstract=words(fields.get("abstract", "")),
        doi=verbatim("doi"),
        pmid=verbatim("pmid"),
        arxiv=verbatim("eprint", "arxivid") if is_arxiv else "",
        url=verbatim("url", "howpublished"),
        isbn=verbatim("isbn") if kind == "book" else "",
    )


def _csl(documents: list[Any]) -> list[Record]:
    entries = []
    for document in documents:
        listed = document.get("items", [document]) if isinstance(document, dict) else document
        entries += listed if isinstance(listed, list) else [listed]
    return [
        _from_csl(entry) if isinstance(entry, dict) else Record(0, fault="It is not an object.") for entry in entries
    ]


def _from_csl(given: dict[str, Any]) -> Record:
    entry = {key.strip().lower(): value for key, value in given.items()}
    issued, authors = entry.get("issued"), entry.get("author")
    if isinstance(issued, dict):
        parts = issued.get("date-parts")
        has_parts = isinstance(parts, list) and parts and isinstance(parts[0], list)
        issued = (
            "-".join(str(part) for part in parts[0] if part)
            if parts and has_parts
            else _first(issued, "raw", "literal")
        )
    names = [
        _first(name, "literal") or ", ".join(filter(None, [_first(name, "family"), _first(name, "given")]))
        if isinstance(name, dict)
        else str(name)
        for name in (authors if isinstance(authors, list) else [])
    ]
    return Record(
        0,
        authors=names,
        published=str(issued or ""),
        isbn=_first(entry, "isbn") if entry.get("type") == "book" else "",
        **{name: _first(entry, name) for name in ("title", "abstract", "doi", "pmid", "url")},
    )


def _is_header(row: list[str]) -> bool:
    names = {cell.strip().lower() for cell in row}
    known = [field for field, columns in _COLUMNS.items() if names.intersection(columns)]
    # A row of a Markdown table starts with an empty cell, and belongs to a report.
    return "title" in known and len(known) > 1 and not (len(row) > 2 and not row[0].strip() and not row[-1].strip())


def _from_row(row: Row) -> Record:
    cells = {name.lower(): cell for name, cell in row.cells.items()}
    found = {field: _first(cells, *columns) for field, columns in _COLUMNS.items()}
    authors = found.pop("authors")
    # Zotero separates `Family, Given` with semicolons; the databases separate `Family G.` with commas.
    names = authors.split(";") if ";" in authors or "author" in cells else authors.split(",")
    if found["abstract"] == "[No abstract available]":
        found["abstract"] = ""
    return Record(
        row.line, authors=names, isbn=cells.get("isbn", "") if cells.get("item type") == "book" else "", **found
    )
