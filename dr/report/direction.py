"""Text that is written from right to left."""

import re

from dr.base.text import visible

# Embeddings, overrides and isolates. An override can make text read as it is not stored, so none is passed on.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_WORD = re.compile(r"[^\W\d_]\S*")


def printable(text: str) -> str:
    """Text for a report: without direction controls, and with a picture of any other control character."""
    if text.isprintable():
        return text
    return visible(_DIRECTION_CONTROLS.sub("", text))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and _RIGHT_TO_LEFT.search(text) is not None


def is_right_to_left(text: str) -> bool:
    """Whether at least half of its words are, so that a Latin name at its start does not decide."""
    if not has_right_to_left(text):
        return False
    words = _WORD.findall(text)
    return 2 * sum(map(has_right_to_left, words)) >= max(len(words), 1)
