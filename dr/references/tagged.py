"""Reading RIS and PubMed nbib, which give one tagged field per line."""

import re
from collections.abc import Iterator

from dr.base.resources import require
from dr.references.model import Record, first

RIS_START = re.compile(r"^[\ufeff \t]*TY {1,2}-", re.MULTILINE)
NBIB_START = re.compile(r"^\ufeff?PMID- ", re.MULTILINE)


def _chunks(text: str, start: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Records are parsed one at a time, so that a broken one cannot take its neighbours with it."""
    offsets = [found.start() for found in start.finditer(text)]
    line = text.count("\n", 0, offsets[0]) + 1
    for opening, last in zip(offsets, [*offsets[1:], len(text)], strict=True):
        yield line, text[opening:last].lstrip("\ufeff \t")
        line += text.count("\n", opening, last)


def read_ris(text: str) -> Iterator[Record]:
    rispy = require("rispy", "import", "Reading RIS")
    for line, chunk in _chunks(text, RIS_START):
        tidy = re.sub(r"(?m)^([A-Z][A-Z0-9]) {1,2}- ?", r"\1  - ", chunk)
        try:
            entry = rispy.loads(re.split(r"(?m)^ER  -", tidy)[0].rstrip() + "\nER  - \n")[0]
        except (OSError, LookupError, ValueError, rispy.parser.ParseError) as error:
            yield Record(line, fault=f"It is not valid RIS: {error}")
            continue
        from_pubmed = re.search("(?i)pubmed|medline", first(entry, "name_of_database", "database_provider"))
        yield Record(
            line,
            title=first(entry, "title", "primary_title", "short_title"),
            authors=entry.get("authors") or entry.get("first_authors") or (),
            published=next(
                (
                    date
                    for name in ("date", "year", "publication_year")
                    if re.match(r"\d{4}", date := first(entry, name))
                ),
                "",
            ),
            abstract=first(entry, "abstract", "notes_abstract"),
            doi=first(entry, "doi"),
            pmid=first(entry, "accession_number") if from_pubmed else "",
            url=first(entry, "urls", "url"),
            isbn=first(entry, "issn") if entry.get("type_of_reference") == "BOOK" else "",
        )


def read_nbib(text: str) -> Iterator[Record]:
    for line, chunk in _chunks(text, NBIB_START):
        fields: dict[str, list[str]] = {}
        for tag, value in re.findall(r"(?m)^([A-Z]{2,4}) *- (.*)", re.sub(r"[ \t]*\n[ \t]+(?=\S)", " ", chunk)):
            fields.setdefault(tag, []).append(value.strip())
        ids = [*fields.get("LID", ()), *fields.get("AID", ())]
        yield Record(
            line,
            title=first(fields, "TI", "BTI"),
            authors=fields.get("FAU") or fields.get("AU") or fields.get("CN") or (),
            published=first(fields, "DP"),
            abstract=first(fields, "AB"),
            doi=next((id for id in ids if id.endswith("[doi]")), ""),
            pmid=first(fields, "PMID"),
        )
