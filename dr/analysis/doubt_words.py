"""The word lists under templates/doubts/, and how a text is compared with them."""

import re
from functools import cache

from dr.base.resources import template
from dr.base.text import is_unspaced


@cache
def phrases(name: str) -> tuple[str, ...]:
    lines = template(f"doubts/{name}.txt").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


@cache
def pattern(name: str) -> re.Pattern[str]:
    unspaced = "|".join(re.escape(word) for word in phrases(name) if word[0] >= "\u3000")
    spaced = "|".join(re.escape(word) for word in phrases(name) if word[0] < "\u3000")
    return re.compile(rf"\b(?:{spaced})\b|{unspaced}")


def says(text: str, name: str) -> bool:
    return any(phrase in text for phrase in phrases(name))


def folded(text: str) -> str:
    return text.lower().replace("’", "'").replace("\xa0", " ")


def weight_of(text: str) -> int:
    """The length, with a Chinese or Japanese character worth the three letters that it would take in English."""
    return len(text) + 2 * sum(map(is_unspaced, text))
