"""Whether a sentence may speak against others on the same matter. It points; a reader judges."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from dr.library.outline import needle
from dr.library.terms import listed, words_of
from dr.rules.lexicon import Pole, Role, lexicon
from dr.rules.tokens import tokenize


class _Leaning(NamedTuple):
    is_negated: bool
    takes_issue: bool
    poles: frozenset[Pole]


@lru_cache(maxsize=1024)
def _leaning(sentence: str) -> _Leaning:
    tokens = tokenize(sentence)
    meanings = set()
    position = 0
    while position < len(tokens):
        length, found = lexicon().starting(tokens, position)
        meanings.update(found)
        position += max(length, 1)
    words = needle(words_of(sentence))
    return _Leaning(
        is_negated=Role.NEGATION in meanings,
        takes_issue=any(needle([entry]) in words for entry in listed("objections")),
        poles=frozenset(meaning for meaning in meanings if isinstance(meaning, Pole)),
    )


def reverses(sentence: str, quote: str) -> bool:
    """Whether just one of the two is negated, or they use opposite words."""
    one, other = _leaning(sentence), _leaning(quote)
    is_opposite = any(pole.opposite in other.poles - one.poles for pole in one.poles - other.poles)
    return is_opposite != (one.is_negated != other.is_negated)


def objects(sentence: str, quotes: Sequence[str]) -> bool:
    """Whether it denies or takes issue, where none of the quotes does."""
    return _is_negative(sentence) and not any(map(_is_negative, quotes))


def _is_negative(sentence: str) -> bool:
    leaning = _leaning(sentence)
    return leaning.is_negated or leaning.takes_issue
