"""Telling people's names from the affiliations, dates and user names that stand where they do."""

import re

from dr.documents.pdf.layout import RAISED_DIGITS, UNSPACED
from dr.documents.pdf.words import has_listed_word, listed

_MARKS = re.compile(rf"[{RAISED_DIGITS}*∗⋆†‡§¶✉♠♣♦♢♡♥\ufffd\ue000-\uf8ff]+|(?<=[^\W\d]{{2}})\d(?:,\d)*\b|\([^()]*\)")
_SEPARATOR = re.compile(r"[,;·•|&、，]|\b(?:and|AND|und|et)\b")
_NAME_PART = re.compile(r"[^\W\d_]+(?:(?:\.?[-‐'’]|\.)[^\W\d_]+)*\.?")


def is_person(name: str) -> bool:
    parts = name.split()
    if not 2 <= len(parts) <= 5 or has_listed_word(name, "not names") or len(parts[-1].rstrip(".")) < 2:
        return False
    capitalised = [part for part in parts if part not in listed("name particles")]
    return len(capitalised) >= 2 and all(part[0].isupper() and _NAME_PART.fullmatch(part) for part in capitalised)


def people(text: str) -> list[str]:
    """All the names in a byline, or none if it has anything else."""
    unmarked = _MARKS.sub(",", re.sub(r"^(?:[Bb]y|Authors?:) ", "", text))
    parts = [" ".join(part.split()) for part in _SEPARATOR.split(unmarked)]
    # A lone letter marks an affiliation.
    found = [part for part in parts if len(part) > 1 and part.replace(".", "").lower() not in listed("degrees")]
    if all(is_person(name) for name in found):
        return found
    return _before_employer(text)


def _before_employer(text: str) -> list[str]:
    """One name in "Ann Roe, Oslo University". What follows may be a place, so no more are looked for."""
    name, _, rest = (part.strip() for part in re.sub(r" [-–—|] ", ",", text).partition(","))
    employer, *others = re.split("[,;]| and ", rest)
    if not is_person(name) or not has_listed_word(employer, "employers") or any(map(people, others)):
        return []
    return [name]


def has_employer(text: str) -> bool:
    return bool(_before_employer(text))


def stated(creators: list[str], author: str) -> list[str]:
    """From XMP's list, or else from the one field that holds them all."""
    if len(creators) > 1:
        return [name for name in creators if _is_author(name)]
    field = creators[0] if creators and not author else author
    if found := people(field):
        return found
    # "And" parts "Roe, Ann and Doe, Jo", but not the name of a body.
    separator = ";| and " if "," in field else ";"
    return [name.strip() for name in re.split(separator, field) if _is_author(name.strip())]


def _is_author(name: str) -> bool:
    """A person or a body, as opposed to an account."""
    if has_listed_word(name, "accounts") or re.search(r"[@\\_\d]", name):
        return False
    return bool(UNSPACED.match(name)) or (" " in name and not name.islower())
