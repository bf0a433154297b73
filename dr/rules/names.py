"""A name that the evidence lacks: the wrong product, place or person."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from dr.prose.statements import Form
from dr.rules.case import Case, Passage
from dr.rules.flags import Flag, FlagCode
from dr.rules.lexicon import Role, everyday_words, stem, unaccented
from dr.rules.reading import Reading, Word
from dr.rules.tokens import is_unspaced, lower_at

_OPENERS = frozenset([*".!?:|“\"‘'(—–•*#;。", ""])
_EVERYDAY_ENDING = re.compile(r"(?:[^su]s|ing|ly|ed|tion|sion|ment|ness|ity|ance|ence|ive|ous|ful|able|ical|ial|age|ism|ship)\Z")


class Name(NamedTuple):
    word: Word
    # It opens a sentence or a cell, where any word has a capital.
    is_uncertain: bool

    @property
    def key(self) -> str:
        return unaccented(self.word.written.lower()).removesuffix("'s").removesuffix("’s")


@lru_cache(maxsize=2048)
def names_in(reading: Reading) -> list[Name]:
    lettered = [word for word in reading.words if word.term and word.written[0].isalpha()]
    all_capitals = len(lettered) > 3 and all(word.written[0].isupper() for word in lettered)
    capitals_tell = not all_capitals and not reading.language.capitalises_nouns
    names = []
    for word in lettered:
        written = word.written
        opens = lower_at(reading.tokens, word.start - 1) in _OPENERS
        is_marked = bool(re.search(r"(?<=.)[A-Z\d]", written)) and " " not in written
        if Role.PLACE in word.roles:
            names.append(Name(word, False))
        elif is_unspaced(written) or written.lower().removesuffix("s") in everyday_words() and (opens or is_marked):
            continue
        elif is_marked:
            names.append(Name(word, False))
        elif written[0].isupper() and capitals_tell and not opens:
            names.append(Name(word, False))
        elif written[0].isupper() and not _is_everyday(word) and not reading.language.capitalises_nouns:
            names.append(Name(word, True))
    return names


def _is_everyday(word: Word) -> bool:
    lower = word.written.lower().removesuffix("'s").removesuffix("’s")
    is_listed = word.roles or word.pole or word.term != stem(lower) or lower in everyday_words()
    return bool(is_listed or _EVERYDAY_ENDING.search(lower))


def check(case: Case) -> Iterator[Flag]:
    if not case.is_all_comparable:
        return
    names = names_in(case.claim)
    missing = [name for name in names if not any(_is_in(name, case, passage) for passage in case.passages)]
    if not missing:
        return
    rivals = _rivals(case)
    for name in missing:
        swapped = [rival for reading, rival in rivals if _same_place(case.claim, name, reading, rival)]
        is_asked = any(name.word.term in question.terms for question in case.questions)
        is_named = not name.is_uncertain or _is_asked_name(case, name)
        if _is_part_of_known_name(name, names, missing) and not swapped:
            continue
        if not is_named and not (swapped and _closeness(case, missing) >= 0.6):
            continue
        if is_asked and not rivals:
            continue
        message = f"This names “{name.word.written}”, which the evidence cited here does not."
        if rivals:
            message += f" It names “{(swapped or [rivals[0][1]])[0].word.written}”."
        is_note = not swapped and _closeness(case, missing) < (0.6 if rivals else 0.8)
        if is_asked and not swapped:
            is_note = not any(_is_asked_name(case, rival) for _, rival in rivals)
        remedy = "Check the name, or cite a passage that has it."
        yield Flag(FlagCode.NAME_UNSUPPORTED, message, remedy, is_note or case.statement.form == Form.HEADING and not swapped)
        if not is_note:
            return


def _is_asked_name(case: Case, name: Name) -> bool:
    asked = (other for question in case.questions for other in names_in(question))
    return any(other.key == name.key and not other.is_uncertain for other in asked)


def _closeness(case: Case, missing: list[Name]) -> float:
    """How closely the rest of the statement follows the evidence."""
    rest = case.claim.terms - {name.word.term for name in missing}
    return len(rest & case.known_terms) / len(rest) if rest else 1


def _is_in(name: Name, case: Case, passage: Passage) -> bool:
    item, key = passage.item, name.key
    readings = (passage.body, passage.title)
    if len(key) > 1 and key.isalpha() and name.word.term in passage.body.terms | passage.title.terms:
        return True
    words = _lower_words(passage.body) | _lower_words(passage.title)
    if key in words or key.removesuffix("s") in words:
        return True
    if len(key) == 1:
        return False
    squeezed = re.sub(r"\W", "", key)
    everything = unaccented(" ".join([passage.body.text, item.title, item.url, *item.authors]).lower())
    if (len(key) > 3 or not key.isascii()) and re.search(rf"{re.escape(squeezed)}(?!\d)", re.sub(r"\W", "", everything)):
        return True
    if re.search(rf"\b{re.escape(key)}\b", everything):
        return True
    # "Italy" and "Italian", or "Postgres" and "PostgreSQL".
    root = key[: max(4, len(key) - 3)]
    if key.isalpha() and len(key) > 3 and any(other.key.startswith(root) for each in readings for other in names_in(each)):
        return True
    if name.word.written.removesuffix("s").isupper():
        return any(squeezed.removesuffix("s") in _initials(reading) for reading in readings)
    return _is_spelt_out(name, case, passage)


@lru_cache(maxsize=2048)
def _lower_words(reading: Reading) -> frozenset[str]:
    return frozenset(unaccented(token.lower) for token in reading.tokens)


@lru_cache(maxsize=2048)
def _initials(reading: Reading) -> str:
    return "".join(token.lower[0] for token in reading.tokens if token.lower not in ("of", "and", "for", "the", "on"))


def _is_spelt_out(name: Name, case: Case, passage: Passage) -> bool:
    """Whether the statement writes out what the evidence abbreviates."""
    run = [other for other in names_in(case.claim) if abs(other.word.start - name.word.start) <= 5]
    initials = "".join(other.key[0] for other in run)
    abbreviations = [other.key for other in names_in(passage.body) + names_in(passage.title) if other.word.written.isupper()]
    return any(len(short) > 1 and short in initials and name.key[0] in short for short in abbreviations)


def _rivals(case: Case) -> list[tuple[Reading, Name]]:
    """The evidence's names that the statement does not have."""
    claimed = _lower_words(case.claim)
    return [
        (reading, name)
        for passage in case.passages
        for reading in (passage.body, passage.title)
        for name in names_in(reading)
        if name.key not in claimed and name.word.term not in case.claim.terms
        if not name.is_uncertain or reading is passage.body or name.word.term in passage.body.terms
    ]


def _same_place(claim: Reading, name: Name, reading: Reading, rival: Name) -> bool:
    if name.is_uncertain and lower_at(reading.tokens, rival.word.start - 1) in _OPENERS:
        return True
    before = lower_at(claim.tokens, name.word.start - 1), lower_at(reading.tokens, rival.word.start - 1)
    after = lower_at(claim.tokens, name.word.end), lower_at(reading.tokens, rival.word.end)
    same_before = before[0] == before[1] and before[0].isalpha()
    same_after = after[0] == after[1] and after[0].isalnum()
    if same_before and (same_after or before[0] not in ("the", "and", "of", "a")):
        return True
    return same_after and after[0] not in ("and", "in", "of", "the")


def _is_part_of_known_name(name: Name, names: list[Name], missing: list[Name]) -> bool:
    """The evidence may give only a surname."""
    known = [other.word for other in names if other not in missing]
    return any(word.start == name.word.end or word.end == name.word.start for word in known)
