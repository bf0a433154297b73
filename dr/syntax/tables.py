"""CSV as spreadsheets save it: any usual delimiter, with title rows above the header and empty rows anywhere."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from dr.base import limits
from dr.base.errors import Unreadable

FORMULA_OPENERS = "=+-@\t\r＝＋－＠"
_ROWS_ABOVE_HEADER = 40


class Row(NamedTuple):
    line: int
    cells: dict[str, str]


def guard_formula(cell: str) -> str:
    """A leading apostrophe makes a spreadsheet show the cell as text."""
    return "'" + cell if cell.lstrip("' ")[:1] in tuple(FORMULA_OPENERS) else cell


def _unguard(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and guard_formula(cell[1:]) == cell else cell


def read_table(text: str, is_header: Callable[[list[str]], bool]) -> list[Row] | None:
    """The rows under the first row that `is_header` accepts. None when there is no such row."""
    csv.field_size_limit(limits.SOURCE_BYTES)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t")
        try:
            header = next((row for row in islice(reader, _ROWS_ABOVE_HEADER) if is_header(row)), None)
        except csv.Error:
            continue
        if header is not None:
            return _rows(text, delimiter, [name.strip() for name in header], reader.line_num)
    return None


def _rows(text: str, delimiter: str, header: list[str], skip: int) -> list[Row]:
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)[skip:]
    reader = csv.reader((line.rstrip(" \n") + "\n" if line.rstrip().endswith('"') else line for line in lines),
                        delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)  # fmt: skip
    rows, line = [], skip + 1
    quoting = f'Put quotes around a cell that holds {delimiter!r} or a line break, and double any " inside it.'
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and not _repeats(header, cells):
                if any(cell.strip() for cell in cells[len(header) :]):
                    raise Unreadable(f"This row has {len(cells)} cells, and the header {len(header)}.", quoting, line)
                rows.append(Row(line, _named(header, cells, line)))
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"This is not valid CSV: {error}.", quoting, line) from None
    return rows


def _repeats(header: list[str], cells: list[str]) -> bool:
    """Joined files and printed pages repeat the header. Any other row is data, whatever words it holds."""

    def names(row: list[str]) -> list[str]:
        return [cell.strip('\ufeff" ').casefold() for cell in row if cell.strip()]

    return names(cells) == names(header)


def _named(header: list[str], cells: list[str], line: int) -> dict[str, str]:
    named: dict[str, str] = {}
    for column, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
        if cell.strip() and named.setdefault(name or f"column_{column}", _unguard(cell)) != _unguard(cell):
            raise Unreadable(f"Two columns are called {name!r}, and differ here.", "Rename or remove one.", line)
    return named
