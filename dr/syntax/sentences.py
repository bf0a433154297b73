"""Where sentences end. This is the one splitter, for sources, quotes and findings alike."""

import re
from collections.abc import Iterator

_ABBREVIATIONS = frozenset(
    "mr mrs ms dr prof sr jr st mt vs v cf e.g i.e al fig figs eq eqs ref refs approx ca vol pp p ch sec dept gov sen "
    "rep gen rev u.s u.k u.n z.b bzw".split()
)
_BEFORE_A_NUMBER = frozenset("no nos art nr jan feb mar apr jun jul aug sep sept oct nov dec".split())
_CLOSERS = r"[\"'”’»)\]」』）*_]*"
_END = re.compile(
    rf"(?P<spaced>[.?!؟۔।॥։።။។]+){_CLOSERS}(?:\[\d[\d,– -]{{0,20}}\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+)*(?=\s|\Z)"
    rf"|[。？！｡]+{_CLOSERS}"
    r"|\n[ \t]*\n"
)
_LAST_WORD = re.compile(r"[^\W\d_]+(?:\.[^\W\d_]+)*\Z")
_NEXT = re.compile(r"\s*(\S?)")


def ends(text: str, start: int = 0, stop: int | None = None) -> Iterator[int]:
    """The offset just past each sentence that ends between two offsets. A blank line ends one too."""
    limit = len(text) if stop is None else min(stop, len(text))
    # One more character shows whether a full stop at the limit is followed by a space.
    for found in _END.finditer(text, start, limit + 1):
        if found.end() <= limit and (not found["spaced"] or _is_end(text, found)):
            yield found.end()


def _is_end(text: str, found: re.Match[str]) -> bool:
    following = _NEXT.match(text, found.end())
    upcoming = following[1] if following else ""
    if not upcoming:
        return True
    if upcoming.islower():
        return False
    if found["spaced"] != ".":
        return True
    before = text[max(found.start() - 16, 0) : found.start()]
    word = _LAST_WORD.search(before)
    if word is None:
        return True
    if word[0].lower() in _BEFORE_A_NUMBER:
        return not upcoming.isdigit()
    stands_alone = not before[: word.start()][-1:].strip()
    is_initial = len(word[0]) == 1 and word[0].isupper() and stands_alone
    return not is_initial and word[0].lower() not in _ABBREVIATIONS


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    start = 0
    for end in (*ends(text), len(text)):
        piece = text[start:end]
        if piece.strip():
            yield end - len(piece.lstrip()), start + len(piece.rstrip())
        start = end


def split(text: str) -> list[str]:
    return [text[start:end] for start, end in spans(text)]
