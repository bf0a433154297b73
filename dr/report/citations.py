"""One number for each source, in the order of first use."""

from collections import defaultdict
from collections.abc import Iterable

from dr.model.evidence import Evidence
from dr.prose.document import Inline, Link, Note
from dr.syntax import addresses


def address(url: str) -> Inline:
    target = addresses.link(url)
    return Link((url,), target) if target else url


class Citations:
    """Ask for notes in the order that the reader meets them."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.cited: dict[str, Evidence] = {}

    def note(self, item: Evidence) -> Note:
        self.cited[item.id] = item
        return Note(self.numbers.setdefault(item.source, len(self.numbers) + 1), (item,))

    def notes(self, items: Iterable[Evidence]) -> list[Note]:
        by_number: dict[int, dict[str, Evidence]] = defaultdict(dict)
        for item in items:
            by_number[self.note(item).number][item.id] = item
        return [Note(number, tuple(cited.values())) for number, cited in sorted(by_number.items())]
