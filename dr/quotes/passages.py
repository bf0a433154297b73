"""Pieces of a source to show to people: a quote in its surroundings, or what comes closest to a refused one."""

import re
from typing import NamedTuple

from dr.base.text import one_line

_SENTENCE_END = re.compile(r"[.?!][\"”’)\]]*\s+|[。？！]|\n\s*\n")


class Piece(NamedTuple):
    text: str
    quoted: bool


def surroundings(source: str, spans: tuple[tuple[int, int], ...], reach: int = 240) -> list[Piece]:
    """The quoted spans with up to `reach` characters of whole sentences on each side."""
    start, end = spans[0][0], spans[-1][1]
    first, last = max(start - reach, 0), end + reach
    lead = tail = ""
    if first > 0:
        found = _SENTENCE_END.search(source, first, start)
        first, lead = (found.end(), "") if found else (source.find(" ", first, start) + 1 or first, "…")
    if last < len(source):
        ends = [found.end() for found in _SENTENCE_END.finditer(source, max(end - 1, 0), last)]
        last, tail = (ends[-1], "") if ends else (space if (space := source.rfind(" ", end, last)) > 0 else last, "…")
    pieces, position = [Piece(lead, False)], first
    for span_start, span_end in spans:
        pieces += [Piece(source[position:span_start], False), Piece(source[span_start:span_end], True)]
        position = span_end
    pieces[:2] = [Piece(lead + pieces[1].text.lstrip(), False)]
    pieces.append(Piece(source[position:last].rstrip() + tail, False))
    return [Piece(re.sub(r"\s+", _space, piece.text), piece.quoted) for piece in pieces if piece.text]


def _space(found: re.Match[str]) -> str:
    """A line end is kept only between paragraphs."""
    return "\n" if found[0].count("\n") > 1 else " "


def first_difference(excerpt: str, passage: str) -> str:
    """Where a refused quote departs from the passage closest to it, if the two are much alike."""
    from difflib import SequenceMatcher

    quoted, found = (
        re.findall(r"[A-Za-zÀ-ԯ0-9]+(?:[.,]\d+)*|[^\s*_`\"'“”‘’.…]", text[:3000]) for text in (excerpt, passage)
    )
    matcher = SequenceMatcher(None, [word.lower() for word in quoted], [word.lower() for word in found], False)
    if sum(block.size for block in matcher.get_matching_blocks()) < len(quoted) * 0.6:
        return ""
    for kind, start, end, other_start, other_end in matcher.get_opcodes():
        said, written = " ".join(quoted[start:end]), " ".join(found[other_start:other_end][:12])
        if kind == "replace":
            return f"It has “{said}” where the source has “{written}”."
        if kind == "delete":
            return f"It adds “{said}”."
        if kind == "insert" and 0 < start < len(quoted) and not re.search(r"\.\.\.|…", excerpt):
            return f"It leaves out “{written}”."
    return ""


def closest(source: str, excerpt: str) -> str:
    """The passage most like the excerpt. It is a hint for repairing the quote, and no part of the verdict."""
    from rapidfuzz import fuzz

    if len(source) > 200_000:
        from dr.quotes.matching import Source

        start = Source(source).locate(excerpt)
        source = source[start : start + 200_000]
    source, excerpt = one_line(source), one_line(excerpt)
    probe = excerpt[:400]
    found = fuzz.partial_ratio_alignment(probe, source) if len(source) > len(probe) else None
    if found is None:
        return source
    span = (found.dest_start, min(found.dest_end + min(len(excerpt), 2000) - len(probe), len(source)))
    first = max((end.end() for end in _SENTENCE_END.finditer(source, max(span[0] - 200, 0), span[0] + 4)), default=-1)
    if first < 0:
        first = 0 if span[0] < 200 else source.rfind(" ", span[0] - 30, span[0]) + 1 or span[0]
    ending = _SENTENCE_END.search(source + " ", max(span[1] - 4, first), span[1] + 200)
    return source[first : ending.end() if ending else max(source.find(" ", span[1], span[1] + 30), span[1])].strip()
