"""A statement that copies a sentence of its evidence, but for one word: "ibuprofen" in the place of "aspirin"."""

from collections.abc import Iterator

from dr.rules.case import Case, contrast
from dr.rules.clauses import Word
from dr.rules.flags import Flag, FlagCode
from dr.rules.lexicon import everyday_words
from dr.rules.reading import Reading
from dr.rules.tokens import lower_at

_FEWEST_SHARED = 3
_NO_NOUN_ENDINGS = ("ed", "ly", "ing")


def check(case: Case) -> Iterator[Flag]:
    """The new word may be a synonym, so this is sure only when the old one is what the source's title is about."""
    new = [word for word in case.claim.words if word.term and word.term not in case.known_terms]
    if len(new) != 1 or len(case.claim.terms) <= _FEWEST_SHARED or not _is_particular(new[0]):
        return
    place = _surroundings(case.claim, new[0])
    for clause in case.nearest_clauses:
        for old in clause.words:
            if old.term not in case.claim.terms and _is_particular(old) and _surroundings(clause.reading, old) == place:
                is_sure = any(old.term in passage.title.terms for passage in case.passages)
                message = contrast(new[0].written, old.written)
                yield Flag(FlagCode.NAME_UNSUPPORTED, message, "Check that they are the same thing.", not is_sure)
                return


def _is_particular(word: Word) -> bool:
    lower = word.written.lower()
    if not word.term or word.pole or word.roles or len(lower) < 5 or lower.endswith(_NO_NOUN_ENDINGS):
        return False
    return lower.startswith(word.term[:4]) and lower.removesuffix("s") not in everyday_words()


def _surroundings(reading: Reading, word: Word) -> list[str]:
    return [lower_at(reading.tokens, index) for index in (word.start - 1, word.end, word.end + 1)]
