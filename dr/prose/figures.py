"""The figures in a text by value, so that `$4 million` is `4,000,000` and is not `$4 billion`."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from dr.quotes.vocabulary import MAGNITUDES, SMALL_NUMBERS

_NUMBER = r"\d+(?:[.,]\d+)*"
_SCALE = rf"(?:[ -]?(?P<scale>{'|'.join(sorted(MAGNITUDES, key=len, reverse=True))})(?![a-z]))?"
_PERCENT = r"(?P<percent>\s?(?:%|per ?cent))?"


class Figure(NamedTuple):
    written: str
    value: str
    is_percent: bool


def value_of(number: str, scale: str = "") -> str:
    """A version such as 3.14.7 is its own value."""
    digits = str(SMALL_NUMBERS.get(number, re.sub(r",(?=\d{3}(?!\d))", "", number))).replace(",", ".")
    if scale and len(digits) < 25:
        try:
            digits = f"{Decimal(digits) * MAGNITUDES[scale]:f}"
        except InvalidOperation:
            return digits
    return digits.rstrip("0").rstrip(".") if digits.count(".") == 1 else digits


def claimed(text: str) -> Iterator[Figure]:
    """Digits in a name are no figure, and nor is a bare word such as “two”."""
    for found in _find(rf"(?<![a-z\d.])(?<![a-z]-)(?P<number>{_NUMBER}|{_words()}){_SCALE}{_PERCENT}", text):
        if found["number"][0].isdigit() or found["scale"] or found["percent"]:
            yield Figure(found[0], value_of(found["number"], found["scale"] or ""), bool(found["percent"]))


def supported(text: str) -> set[tuple[str, bool]]:
    """Each value, with whether it is a percentage. In “15 to 20%”, both are."""
    known = set()
    range_end = rf"(?=(?:\s?(?:-|–|to|and|or|至|到)\s?\W?{_NUMBER})?{_SCALE}{_PERCENT})"
    for found in _find(rf"(?P<number>{_NUMBER}|{_words()}){range_end}", text):
        for value in (value_of(found["number"]), value_of(found["number"], found["scale"] or "")):
            known |= {(value, False), (value, bool(found["percent"]))}
    return known


def _words() -> str:
    return rf"\b(?:{'|'.join(SMALL_NUMBERS)})\b"


def _find(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(pattern, unicodedata.normalize("NFKC", text).lower())
