"""What a study knows about its saved sources, in a form that loads faster than the study does."""

from msgspec import Struct

from dr.model.states import Doubt


class Quoting(Struct, array_like=True, gc=False):
    id: str
    # From the start of its first part to the end of its last, as offsets into `SavedText.text`.
    start: int
    end: int


class Holding(Struct, array_like=True, gc=False):
    """One intact saved text of one source."""

    snapshot: str
    source: str
    url: str
    title: str
    # When it was first fetched.
    fetched_at: str
    # The reason, for a source that is rejected.
    rejected: str | None
    doubt: Doubt
    quotes: list[Quoting]

    @property
    def is_suspect(self) -> bool:
        """A text that is only too short may still be the source's own words."""
        return self.rejected is not None or self.doubt not in (Doubt.NONE, Doubt.TRUNCATED, Doubt.ONLY_THE_QUOTE)


class Catalogue(Struct):
    # A source's latest text comes first.
    holdings: list[Holding]
    # The source of each item, by its id in lower case.
    sources_by_id: dict[str, str]
    # The source that stands for each address which is known to be the same document.
    documents: dict[str, str]
    warnings: list[str]

    @property
    def snapshots(self) -> set[str]:
        return {holding.snapshot for holding in self.holdings}
