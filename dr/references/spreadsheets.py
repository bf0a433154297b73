"""Reading the CSV of Zotero, Scopus, Embase and PubMed."""

from dr.references.model import Record, first
from dr.syntax.tables import Row, read_table

_COLUMNS = {
    "title": ("title", "article title", "document title"),
    "authors": ("author", "authors", "author names"),
    "published": ("date", "publication year", "year", "date of publication"),
    "abstract": ("abstract", "abstract note"),
    "doi": ("doi",),
    "pmid": ("pmid", "pubmed id", "medline pmid"),
    "url": ("url", "full text link", "link"),
}


def read_csv(text: str) -> list[Record] | None:
    rows = read_table(text, _is_header)
    return None if rows is None else list(map(_from_row, rows))


def _is_header(row: list[str]) -> bool:
    names = {cell.strip().lower() for cell in row}
    known = [field for field, columns in _COLUMNS.items() if names.intersection(columns)]
    # A row of a Markdown table starts with an empty cell, and belongs to a report.
    return "title" in known and len(known) > 1 and not (len(row) > 2 and not row[0].strip() and not row[-1].strip())


def _from_row(row: Row) -> Record:
    cells = {name.lower(): cell for name, cell in row.cells.items()}
    found = {field: first(cells, *columns) for field, columns in _COLUMNS.items()}
    authors = found.pop("authors")
    # Zotero separates `Family, Given` with semicolons; the databases separate `Family G.` with commas.
    names = authors.split(";") if ";" in authors or "author" in cells else authors.split(",")
    if found["abstract"] == "[No abstract available]":
        found["abstract"] = ""
    return Record(
        row.line, authors=names, isbn=cells.get("isbn", "") if cells.get("item type") == "book" else "", **found
    )
