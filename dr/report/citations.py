"""One number for each source, in the order of first use."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import structs

from dr.analysis.coverage import Assessment, strongest_first
from dr.base.text import decimal
from dr.model.evidence import Evidence
from dr.prose.document import (
    Block,
    Bullets,
    Citation,
    Heading,
    Inline,
    Inlines,
    Link,
    Note,
    Paragraph,
    Quotation,
    Styled,
    Table,
)
from dr.report.model import Reference
from dr.report.wording import Wording
from dr.syntax import addresses


def address(url: str) -> Inline:
    target = addresses.link(url)
    return Link((url,), target) if target else url


class Citations:
    """Ask for notes in the order that the reader meets them."""

    def __init__(self, assessment: Assessment) -> None:
        self._assessment = assessment
        self._numbers: dict[str, int] = {}

    def note(self, item: Evidence) -> Note:
        return Note(self._numbers.setdefault(item.source, len(self._numbers) + 1), (item,))

    def notes(self, items: Iterable[Evidence]) -> list[Note]:
        by_number: dict[int, dict[str, Evidence]] = defaultdict(dict)
        for item in items:
            by_number[self.note(item).number][item.id] = item
        return [Note(number, tuple(cited.values())) for number, cited in sorted(by_number.items())]

    def resolve(self, blocks: Sequence[Block]) -> list[Block]:
        """A host's prose, with each `[@id]` turned into its note."""
        return [self._block(block) for block in blocks]

    def _block(self, block: Block) -> Block:
        if isinstance(block, Paragraph | Heading):
            return structs.replace(block, content=self._inlines(block.content))
        if isinstance(block, Quotation):
            return Quotation(self.resolve(block.blocks))
        if isinstance(block, Bullets):
            return Bullets([self.resolve(item) for item in block.items], block.start)
        if isinstance(block, Table):
            head, *rows = ([self._inlines(cell) for cell in row] for row in (block.head, *block.rows))
            return Table(head, rows)
        return block

    def _inlines(self, content: Inlines) -> list[Inline]:
        resolved: list[Inline] = []
        for inline in content:
            if isinstance(inline, Citation):
                resolved += self.notes(self._assessment.matching(id)[0] for id in inline.ids)
            elif isinstance(inline, Link | Styled):
                resolved.append(structs.replace(inline, content=self._inlines(inline.content)))
            else:
                resolved.append(inline)
        return resolved

    def references(self, words: Wording) -> list[Reference]:
        by_source = defaultdict(list)
        for item in self._assessment.counting:
            by_source[item.source].append(item)
        return [
            Reference(number, source, _describe(by_source[source], words), source_details(by_source[source]))
            for source, number in self._numbers.items()
        ]


def source_details(items: list[Evidence]) -> Evidence:
    """The strongest of a source's items, with the details that only the others give."""
    if len(items) == 1:
        return items[0]
    items = sorted(items, key=strongest_first)
    details = {
        name: next(filter(None, (getattr(item, name) for item in items)), getattr(items[0], name))
        for name in ("title", "authors", "published", "doi", "abstract")
    }
    fetched_at = min(filter(None, (item.fetched_at for item in items)), default="")
    return structs.replace(items[0], fetched_at=fetched_at, **details)


def _describe(items: list[Evidence], words: Wording) -> list[Inline]:
    source = source_details(items)
    ratings = sorted({item.rating for item in items if item.rating is not None})
    relevance = "–".join(map(decimal, ratings[:: max(len(ratings) - 1, 1)])) or words("band.unrated")
    authors = "; ".join(source.authors[:3]) + (" et al." if len(source.authors) > 3 else "")
    after = [
        words("reference.published", date=source.published) if source.published else "",
        words("reference.fetched", date=source.fetched_at) if source.fetched_at else words("reference.undated"),
        words("reference.relevance", relevance=relevance),
    ]
    before = "".join(part + " · " for part in (source.title, authors) if part)
    return [before, address(source.url), "".join(" · " + part for part in after if part)]
