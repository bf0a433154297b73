"""The Retraction Watch CSV. It is large, so it is read as a stream and only the rows that match are looked into."""

import codecs
import csv
import io
import os
import re
from collections.abc import Container, Iterator
from datetime import date
from itertools import islice
from typing import IO, NamedTuple
from urllib.parse import unquote

from dr.base import limits
from dr.base.errors import InputError
from dr.base.text import clean, count, one_line, shorten, some
from dr.model.rechecks import Nature
from dr.syntax import addresses, values

_DOI = "originalpaperdoi"
_PUBMED_ID = "originalpaperpubmedid"
_NATURE = "retractionnature"
_LINES_ABOVE_HEADER = 40
_NATURES = {nature.lower(): nature for nature in Nature}
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Row(NamedTuple):
    # The paper, as `bare_doi` gives it and as digits. Either may be empty.
    doi: str
    pubmed_id: str
    nature: Nature
    date: str
    notice_doi: str
    reason: str


class Matches(NamedTuple):
    rows: list[Row]
    total: int
    warnings: list[str]


def bare_doi(text: str) -> str:
    """In lower case and decoded. Empty for `unavailable` and whatever else is no DOI."""
    doi = text.strip().lower()
    if "%" in doi:
        doi = unquote(doi)
    if not doi.startswith("10."):
        found = re.search(addresses.DOI, doi) if "10." in doi else None
        doi = found[0] if found else ""
    return doi.rstrip(".,;/")


def read(file: bytes | str | os.PathLike[str], dois: Container[str], pubmed_ids: Container[str]) -> Matches:
    name = "the input" if isinstance(file, bytes) else os.fspath(file)
    try:
        with _opened(file) as text:
            return _matches(text, name, dois, pubmed_ids)
    except (OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', error)}. Check the path.") from None


def _opened(file: bytes | str | os.PathLike[str]) -> IO[str]:
    raw = io.BytesIO(file) if isinstance(file, bytes) else io.FileIO(file)
    stream = io.BufferedReader(raw)
    # Published copies have held invalid UTF-8, though never in an identifier.
    return io.TextIOWrapper(stream, _encoding(stream.peek(4)), errors="replace")


def _encoding(opening: bytes) -> str:
    for mark, name in _MARKS:
        if opening.startswith(mark):
            return name
    if opening[:1] == b"\0":
        return "utf-16-be"
    return "utf-16-le" if opening[1:2] == b"\0" else "utf-8-sig"


def _column_name(cell: str) -> str:
    return re.sub("[^a-z]", "", cell.lower())


def _header(lines: Iterator[str], name: str) -> tuple[list[str], str, int]:
    """The column names, the delimiter, and the header's line."""
    for number, line in enumerate(islice(lines, _LINES_ABOVE_HEADER), 1):
        for delimiter in ",;\t|":
            names = [_column_name(cell) for cell in line.split(delimiter)]
            if _NATURE in names and (_DOI in names or _PUBMED_ID in names):
                return names, delimiter, number
    raise InputError(
        f"{name} is not the Retraction Watch CSV: it has no header with RetractionNature and OriginalPaperDOI. "
        "Give the file as Crossref publishes it, at gitlab.com/crossref/retraction-watch-data."
    )


def _matches(text: IO[str], name: str, dois: Container[str], pubmed_ids: Container[str]) -> Matches:
    names, delimiter, header_line = _header(text, name)
    doi_column = names.index(_DOI) if _DOI in names else None
    pubmed_column = names.index(_PUBMED_ID) if _PUBMED_ID in names else None
    fewest_cells = max(names.index(column) for column in (_DOI, _PUBMED_ID, _NATURE) if column in names) + 1
    width = len(names)
    csv.field_size_limit(limits.SOURCE_BYTES)
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=delimiter != "\t")
    rows: list[Row] = []
    skipped_lines: list[str] = []
    total = 0
    try:
        for cells in reader:
            if len(cells) != width and (len(cells) < fewest_cells or any(map(str.strip, cells[width:]))):
                if any(map(str.strip, cells)):
                    skipped_lines.append(str(header_line + reader.line_num))
                continue
            total += 1
            doi = "" if doi_column is None else bare_doi(cells[doi_column])
            # A spreadsheet or a data frame writes the id as 36035816.0.
            pubmed_id = "" if pubmed_column is None else cells[pubmed_column].strip().removesuffix(".0")
            if doi in dois or pubmed_id in pubmed_ids:
                rows.append(_row(doi, pubmed_id, dict(zip(names, cells, strict=False))))
    except csv.Error as error:
        place = f"{name}:{header_line + reader.line_num}"
        raise InputError(f"{place}: This is not valid CSV: {error}. Download the file again.") from None
    warnings = []
    if skipped_lines:
        warnings.append(
            f"{name}: {count(len(skipped_lines), 'row')} did not fit the header and could not be read "
            f"(line {some(skipped_lines, 5)}). If the file is cut short or was edited, download it again."
        )
    return Matches(rows, total, warnings)


def _row(doi: str, pubmed_id: str, cells: dict[str, str]) -> Row:
    nature = _NATURES.get(one_line(cells[_NATURE]).lower(), Nature.OTHER)
    reasons = (one_line(reason).lstrip("+") for reason in clean(cells.get("reason", "")).split(";"))
    notice_doi = re.search(addresses.DOI, unquote(clean(cells.get("retractiondoi", ""))))
    return Row(
        doi=doi,
        pubmed_id=pubmed_id,
        nature=nature,
        date=_date(cells.get("retractiondate", "")),
        notice_doi=notice_doi[0][:300] if notice_doi else "",
        reason=shorten("; ".join(filter(None, reasons)), 600),
    )


def _date(cell: str) -> str:
    """The list puts the month first. Empty for what is no date."""
    try:
        if found := re.match(r"\s*(0?[1-9]|1[0-2])/(\d\d?)/(\d{4})\b", cell):
            return date(int(found[3]), int(found[1]), int(found[2])).isoformat()
        return values.timestamp(cell)[:10]
    except ValueError:
        return ""
