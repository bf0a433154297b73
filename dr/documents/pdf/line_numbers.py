"""The numbers beside the lines of a manuscript or a bill, which are no part of its sentences."""

import re
from itertools import pairwise

from dr.documents.pdf.layout import Line

_LEADING = re.compile(r"(?P<number>[0-9]{1,4})(?: +(?P<words>.+))?")
_TRAILING = re.compile(r"(?:(?P<words>.+?) +|(?P<broken>.+-))?(?P<number>[0-9]{1,4})")
_FEWEST = 6


def without_line_numbers(lines: list[Line]) -> list[Line]:
    leading = [(line, _LEADING.fullmatch(line.text)) for line in lines if line.text[0].isdecimal()]
    trailing = [(line, _TRAILING.fullmatch(line.text)) for line in lines if line.text[-1].isdecimal()]
    for matches in (leading, trailing):
        numbered = _counting([(line, found) for line, found in matches if found])
        if len(numbered) >= max(_FEWEST, len(lines) / 7) and _is_beside_prose(numbered, lines):
            for line, found in numbered:
                line.text = (line.text[: found.start("number")] + line.text[found.end("number") :]).strip()
                line.cells = (line.text,)
            return [line for line in lines if line.text]
    return lines


def _counting(numbered: list[tuple[Line, re.Match[str]]]) -> list[tuple[Line, re.Match[str]]]:
    """Those that are one of three in a row, counting in ones or in fives."""
    values = {int(found["number"]) for _, found in numbered}
    counting: set[int] = set()
    for value in values:
        for step in (1, 5):
            if value % step == 0 and value + step in values and value + 2 * step in values:
                counting |= {value, value + step, value + 2 * step}
    return [(line, found) for line, found in numbered if int(found["number"]) in counting]


def _is_beside_prose(numbered: list[tuple[Line, re.Match[str]]], lines: list[Line]) -> bool:
    """A table may count its rows too, but its rows do not run on into each other."""
    worded = [found["words"] for _, found in numbered if found["words"]]
    if len(worded) >= len(numbered) / 3:
        running_on = [words for words in worded if words[0].islower() and _is_wordy(words)]
        return len(running_on) >= len(worded) / 3
    prose = [line for line in lines if _is_wordy(line.text)]
    if len(prose) < _FEWEST:
        return False
    left = min(line.left for line in prose)
    right = max(line.right for line in prose)
    outside = [line for line, _ in numbered if line.right < left or line.left > right]
    is_descending = sum(above.baseline < below.baseline for above, below in pairwise(outside)) > len(outside) / 2
    return len(outside) > 0.8 * len(numbered) and is_descending


def _is_wordy(text: str) -> bool:
    return sum(word.isalpha() for word in text.split()) >= 5
