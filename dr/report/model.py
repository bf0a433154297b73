"""The report, ready for any format."""

from collections.abc import Sequence

from msgspec import Struct

from dr.analysis.conflicts import Conflict
from dr.analysis.coverage import Assessment, Topic
from dr.base.text import is_unspaced
from dr.model.evidence import Evidence
from dr.prose.document import Block, Composite, Inlines, Note, Table, plain_text
from dr.report.wording import Wording


class Card(Composite, gc=False):
    """One item of evidence under its sub-question."""

    item: Evidence
    note: Note
    labels: Sequence[str]


class Sides(Composite):
    headings: tuple[str, str]
    # Each entry is an excerpt and where it is from.
    columns: tuple[Sequence[tuple[Inlines, str]], Sequence[tuple[Inlines, str]]]


class FindingsTable(Composite):
    """The coverage of every sub-question."""


class Rounds(Composite):
    coverage: Sequence[tuple[int, float]]


class Finding(Composite):
    """All that the report says under one sub-question."""

    topic: Topic
    standing: str
    prose: Sequence[Block]
    cards: Sequence[Card]


class Section(Struct):
    # "summary", "methodology", "findings", "conflicts" or "gaps"
    key: str
    heading: str
    blocks: Sequence[Block]


class Reference(Struct, gc=False):
    number: int
    source: str
    content: Inlines


class Report(Struct):
    title: str
    status: Sequence[str]
    sections: list[Section]
    references: list[Reference]
    conflicts: list[Conflict]
    contested: set[str]
    assessment: Assessment
    words: Wording

    @property
    def status_line(self) -> str:
        return " · ".join(self.status)


def bar(share: float, width: int = 10) -> str:
    """Full only at 100%, and empty only at none."""
    filled = min(max(round(share * width), share > 0), width - (share < 1))
    return "■" * filled + "□" * (width - filled)


def column_widths(table: Table) -> list[float]:
    """Shares of the page's width, for formats that cannot fit columns to their content."""
    columns = zip(table.head, *table.rows[:50], strict=True)
    lengths = [min(max(16, *(_width(plain_text(cell)) for cell in column)), 50) for column in columns]
    return [length / sum(lengths) for length in lengths]


def _width(text: str) -> int:
    return len(text) + sum(map(is_unspaced, text[:50]))
