"""Sentences reduced to what they are about, so that a lookup finds near-identical ones without comparing pairs."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dr.prose.figures import value_of
from dr.quotes import vocabulary

_FILLERS = frozenset(
    "a an the of in on at by to for from with as and that this these it its is are was were be been being has have had "
    "do does did will would can could there also about around roughly approximately nearly almost some any overall "
    "per cent percent we our their study studies trial report reported survey analysis research researchers authors "
    "data results evidence find finds found show shows showed shown says said according estimate estimated estimates "
    "significant significantly actually only just new recent 的 了 在 是 约 为 并 会 能 可 以 有 也 あ る".split()
)
# A number after one of these says which thing is meant, not how much of it there is.
_LABELS = frozenset(
    "version phase type stage grade level age aged week day month year quarter table figure section chapter group "
    "model number no round wave site arm cohort region district at under over below above after 第".split()
)
_TOKEN = r"[A-Za-zÀ-ԯ][A-Za-zÀ-ԯ0-9'-]*|(?<![A-Za-z0-9.-])-?\d+(?:[.,]\d+)*|\d+(?:[.,]\d+)*|\w"
_BEFORE_YEARS = frozenset("since until till during between before after through early late mid".split())
_NO_PART = r"\[\^?\d[\d,– -]{0,20}\]|\bnot only\b|^According to [^,]{1,60},"
_MOST_SENTENCES = 8


class Signature(NamedTuple):
    subject: str
    negated: bool
    figures: tuple[str, ...]


def signatures(excerpt: str) -> str:
    """The excerpt's statements in one string, which keeps the cache small."""
    text = unicodedata.normalize("NFKC", excerpt).replace("’", "'").replace("−", "-")
    sentences = re.split(r"(?<=[.!?])\s+(?=[A-Z])|。", text, maxsplit=_MOST_SENTENCES)[:_MOST_SENTENCES]
    return " ".join(filter(None, map(_signature, sentences)))


def read_signatures(signed: str) -> Iterator[Signature]:
    for signature in signed.split():
        subject, negated, *figures = signature.split("|")
        yield Signature(subject, negated == "1", tuple(figures))


def _signature(sentence: str) -> str:
    negations, sentence = 0, re.sub(_NO_PART, "", sentence)
    if not sentence.isascii():
        negations = vocabulary.count_unspaced_negations(sentence)
        sentence = vocabulary.without_unspaced_negations(sentence)
    tokens = re.findall(_TOKEN, sentence)
    words, figures, content = set(), [], 0
    for position, token in enumerate(tokens):
        if (token[-1].isdigit() and not token[0].isalpha()) or token in vocabulary.SMALL_NUMBERS:
            before, after = tokens[position - 1] if position else "", "".join(tokens[position + 1 : position + 2])
            if _names_something(token, before, after, position):
                words.add(token)
            else:
                figures.append(value_of(token, after if after in vocabulary.MAGNITUDES else ""))
        elif (stem := "A" if token == "A" and position else _stem(token)) is None:
            negations += 1
        elif stem:
            words.add(stem)
            content += 2 if token.isascii() or len(token) > 1 else 1
    if content < 4:
        return ""
    subject = " ".join(sorted(words)).encode()
    return "|".join([f"{zlib.crc32(subject):x}{zlib.adler32(subject):x}", str(negations % 2), *figures])


@lru_cache(maxsize=65536)
def _stem(word: str) -> str | None:
    """None for a negation, and empty for a word that does not tell one subject from another."""
    lowered = word.lower()
    if vocabulary.is_negation(lowered):
        return None
    return (
        ""
        if lowered in _FILLERS or lowered in vocabulary.MAGNITUDES
        else re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", lowered)
    )


def _names_something(number: str, before: str, after: str, position: int) -> bool:
    """Whether a number is a year, a version or the like, and no quantity. “Employs 2000 workers” has no year."""
    is_counted = after.islower() and _stem(after) and before.islower() and _stem(before) and before not in _BEFORE_YEARS
    if len(number) == 4 and "1500" <= number <= "2199" and not is_counted:
        return True
    is_name = before[:1].isupper() and before.lower() not in _FILLERS
    return (is_name or before.lower() in _LABELS) and (position > 1 or "." in number or len(number) < 3)


def disagree(one: Signature, other: Signature) -> bool:
    """Of two statements on one subject: whether just the negation, or just one figure, differs."""
    if len(one.figures) != len(other.figures):
        return False
    differing = sum(not _same_when_rounded(*pair) for pair in zip(one.figures, other.figures, strict=True))
    return differing + (one.negated != other.negated) == 1


def _same_when_rounded(one: str, other: str) -> bool:
    if one.count(".") > 1 or other.count(".") > 1:
        return one == other
    places = min(len(one.partition(".")[2]), len(other.partition(".")[2]))
    return abs(float(one) - float(other)) <= 0.5 * 10.0**-places
