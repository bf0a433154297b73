"""The plainest check: figures and quotations that none of a whole paragraph's evidence has, letter for letter.

A statement's flag warns in every study when this check agrees with it, and otherwise only by the study's policy.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from dr.prose import figures
from dr.quotes.matching import Source

_QUOTED = re.compile(r"""“([^“”]+)”|"([^"]+)"|「([^「」]+)」|(?<!\w)['‘](\w[^'‘’]*)['’](?!\w)""")

KnownFigures = frozenset[tuple[str, bool]]


@lru_cache(maxsize=4096)
def figures_in(text: str) -> KnownFigures:
    return frozenset(figures.supported(text))


def missing_figures(text: str, known: Sequence[KnownFigures]) -> list[str]:
    claimed = figures.claimed(re.sub(r"https?://\S+", " ", text))
    return [
        figure.written for figure in claimed if not any((figure.value, figure.is_percent) in some for some in known)
    ]


def quotations_in(text: str) -> list[str]:
    return [quotation for groups in _QUOTED.findall(text) if is_phrase(quotation := "".join(groups))]


def is_phrase(quotation: str) -> bool:
    """One word in quotation marks is more often a term than a quotation."""
    return len(quotation.split()) >= 2 or (len(quotation) >= 4 and not quotation.isascii())


def is_quoted(quotation: str, texts: Sequence[str]) -> bool:
    return any(Source(text).verify(quotation).spans for text in texts if text)
