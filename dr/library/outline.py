"""A source as search sees it: its sentences, their terms, and what kind of sentence each is."""

from msgspec import Struct

# A passage is at most this long, unless it is one sentence.
PASSAGE_CHARS = 600
PLAIN_WORTH = 100
HEADING_WORTH = 45


class SourceOutline(Struct, array_like=True, gc=False):
    language: str
    # A line for each sentence, in which every term has a space on both sides.
    terms: str
    # The lists have an entry for each sentence. Offsets are into the shown text.
    starts: list[int]
    ends: list[int]
    paragraphs: list[int]
    # In percent: how likely such a sentence is to be worth quoting, whatever the query.
    worths: list[int]
    # The terms of each abbreviation that the text defines, with those of what it stands for.
    abbreviations: list[tuple[str, str]]
    # The sentences that share no passage with the one before: a rule or the edge of a table's row lies between them.
    walls: set[int]


def needle(terms: list[str]) -> str:
    """What to look for in `SourceOutline.terms` to find these terms in a row."""
    return f" {' '.join(terms)} "
