"""A statement that says the opposite of its evidence: by a word's opposite, or by a negation gained or lost."""

import re
from collections import Counter
from collections.abc import Iterator

from dr.rules.case import Case, Counterpart, contrast
from dr.rules.flags import Flag, FlagCode
from dr.rules.lexicon import LESS, MORE, OFFERS, Pole, Role, stem
from dr.rules.reading import Clause, Word
from dr.rules.tokens import lower_at
from dr.rules.units import CURRENCIES

_NEGATING_PREFIX = re.compile(r"(?:un|non)(\w{4,})|(?:in|im|il|ir|dis)(\w{2,}(?:ble|ive|ent|ant|al|ate|ure|ete|ied))")
# A negation reaches past these to what it denies: "no evidence that it works".
_PASSED_OVER = frozenset(
    map(stem, "evidence significant significantly statistically true clear meaningful yet".split())
)
_PRICE_WORDS = re.compile(r"(?i)cheap|expensive|dearer|pricier|costlier|便宜|贵")
_REMEDY = "Say what the source says, or cite the passage that says this."


def check(case: Case) -> Iterator[Flag]:
    for claimed, counterparts in case.counterparts.items():
        if not counterparts:
            continue
        message = contrast(claimed.written, counterparts[0].clause.written)
        if all(_is_reversed(claimed, counterpart) for counterpart in counterparts):
            yield Flag(FlagCode.DIRECTION_REVERSED, message, _REMEDY)
        elif all(_is_negated(case, claimed, counterpart) for counterpart in counterparts):
            yield Flag(FlagCode.NEGATION_REVERSED, message, _REMEDY)
        else:
            yield from _wrong_price_order(case, claimed)


def _is_reversed(claimed: Clause, counterpart: Counterpart) -> bool:
    found = counterpart.clause
    if counterpart.closeness < 0.6 or bool(claimed.having(Role.NEGATION)) != bool(found.having(Role.NEGATION)):
        return False
    ours, theirs = _poles(claimed), _poles(found)
    if _is_swapped(claimed, found):
        compared = _compared_pole(claimed)
        return compared is not None and compared == _compared_pole(found)
    # "Lower doses lower the risk" agrees with "higher doses raise it", so only an odd number of reversals counts.
    reversed_poles = [pole for pole in (ours - theirs).elements() if pole.opposite in theirs - ours]
    if len(reversed_poles) % 2 == 0:
        return False
    pole = reversed_poles[0]
    if pole.axis == MORE.axis:
        return _measures_the_same(claimed, found, pole)
    is_elsewhere = any(pole in _poles(clause) for clause in found.whole_sentence if not clause.follows_contrast)
    return len(claimed.terms) > 1 and (not is_elsewhere or found.follows_contrast)


def _measures_the_same(claimed: Clause, found: Clause, pole: Pole) -> bool:
    """ "Less sleep" does not reverse "more waking"."""
    ours = {term for word in claimed.words if word.pole == pole for term in _neighbours(claimed, word)}
    theirs = {term for word in found.words if word.pole == pole.opposite for term in _neighbours(found, word)}
    digits = {figure.digits for figure in claimed.quantities if not figure.is_faint and not figure.is_date}
    same_figure = any(figure.digits in digits for figure in found.quantities)
    return same_figure or not theirs or theirs <= claimed.terms or (bool(ours) and ours <= found.terms)


def _neighbours(clause: Clause, word: Word) -> list[str]:
    """What rises or falls: the term just after the word, or else the one before it."""
    after = [other.term for other in clause.words if other.term and 0 <= other.start - word.end < 1]
    if not after:
        article = [other for other in clause.words if other.start == word.end and other.written in ("the", "of", "in")]
        if article and not word.written.endswith(("ed", "ell", "ose", "ew")):
            after = [other.term for other in clause.words if other.term and other.start > word.start]
    before = [other.term for other in clause.words if other.term and other.start < word.start]
    return after[:1] or before[-1:]


def _poles(clause: Clause) -> Counter[Pole]:
    return Counter(word.pole for word in clause.words if word.pole)


def _sides(clause: Clause) -> tuple[set[str], set[str]]:
    """The terms before and after "than"."""
    joints = clause.having(Role.THAN) or [word for word in clause.words if _compares(word)]
    if not joints:
        return set(), set()
    words = [word for word in clause.words if word.term and word is not joints[0]]
    before = {word.term for word in words if word.start < joints[0].start}
    after = {word.term for word in words if word.start > joints[0].start}
    return before - after, after - before


def _compares(word: Word) -> bool:
    return bool(word.pole) and (word.written.endswith("于") or word.written.startswith(("outperform", "beat")))


def _is_swapped(claimed: Clause, found: Clause) -> bool:
    our_first, our_second = _sides(claimed)
    their_first, their_second = _sides(found)
    return bool(our_first & their_second and our_second & their_first)


def _compared_pole(clause: Clause) -> Pole | None:
    joints = clause.having(Role.THAN)
    poles = [word.pole for word in clause.words if word.pole and (not joints or word.start < joints[0].start)]
    return poles[-1] if poles else next(iter(_poles(clause)), None)


def _is_negated(case: Case, claimed: Clause, counterpart: Counterpart) -> bool:
    found = counterpart.clause
    ours, theirs = _negations(claimed, found), _negations(found, claimed)
    if len(ours) + len(theirs) != 1 or counterpart.closeness < 0.6 or not _are_alike(case, claimed, found):
        return False
    negated, plain = (claimed, found) if ours else (found, claimed)
    (negation,) = ours + theirs
    if _may_imply_negation(plain, negated):
        return False
    if Role.NEGATION not in negation.roles:
        return True
    denied = _denied(negated, negation)
    if not denied:
        is_last = negated.words[-1] is negation and lower_at(negated.reading.tokens, negation.start - 1) != "or"
        return case.is_cell or (is_last and claimed.terms - {OFFERS} <= found.terms)
    subject = {word.term for word in negated.words if word.term and word.start < negation.start}
    if subject and _has_subject_before(plain, denied) and subject.isdisjoint(_sentence_terms(plain)):
        return False
    if _has(plain, denied[0]):
        return True
    # The statement has no word of its own that could carry the negation.
    adds_nothing = counterpart.closeness == 1 and set(_poles(claimed)) <= set(_poles(found))
    return adds_nothing and negated is found and any(_has(plain, word) for word in denied[:3])


def _are_alike(case: Case, claimed: Clause, found: Clause) -> bool:
    """A few words that turn up in a long clause do not make it say the same."""
    shared = claimed.terms & found.terms
    if len(shared) < len(found.terms) / 4:
        return False
    return len(shared) > 1 or len(case.claim.terms) <= 4


def _may_imply_negation(plain: Clause, negated: Clause) -> bool:
    excepted = {word.term for each in plain.having(Role.EXCEPTION) for word in _denied(plain, each)[:2]}
    if excepted & negated.terms or _continues_negation(plain):
        return True
    if plain.having(Role.RESTRICTION) and not negated.having(Role.RESTRICTION):
        return True
    return any(pole.opposite in _poles(negated) and pole not in _poles(negated) for pole in _poles(plain))


def _has_subject_before(plain: Clause, denied: list[Word]) -> bool:
    first = next((word for word in plain.words if word.term), None)
    return first is not None and first.term not in {word.term for word in denied}


def _sentence_terms(clause: Clause) -> frozenset[str]:
    return frozenset().union(*(each.terms for each in clause.whole_sentence))


def _negations(clause: Clause, other: Clause) -> list[Word]:
    """Its negating words, including such as "unsafe" where the other clause has "safe"."""
    other_stems = {stem(word.written.lower()) for word in other.words}
    found = []
    for word in clause.words:
        prefixed = _NEGATING_PREFIX.fullmatch(word.written.lower())
        is_prefixed = prefixed and stem(prefixed[1] or prefixed[2]) in other_stems and word.term not in other.terms
        if Role.NEGATION in word.roles or is_prefixed:
            found.append(word)
    # "Not prohibited" allows.
    return [] if len(found) == 2 and found[1].start == found[0].end else found


def _continues_negation(clause: Clause) -> bool:
    """Whether it may be the tail of a negated list, as in "no fees, limits and adverts"."""
    sentence = clause.whole_sentence
    position = sentence.index(clause)
    if clause.follows_contrast or not position or len(clause.terms) > 2 or clause.quantities:
        return False
    return bool(sentence[position - 1].having(Role.NEGATION))


def _denied(clause: Clause, negation: Word) -> list[Word]:
    following = [word for word in clause.words if word.start >= negation.start]
    return [word for word in following if (word.term and word.term not in _PASSED_OVER) or _is_telling(word)]


def _is_telling(word: Word) -> bool:
    return bool(word.pole) or Role.ASSOCIATION in word.roles or Role.CAUSE in word.roles


def _has(clause: Clause, word: Word) -> bool:
    if word.pole:
        return word.pole in _poles(clause)
    if word.term:
        return word.term in clause.terms
    return bool(clause.having(*(word.roles & {Role.ASSOCIATION, Role.CAUSE})))


def _wrong_price_order(case: Case, claimed: Clause) -> Iterator[Flag]:
    """ "A is cheaper than B", where the evidence has one price for each."""
    words = [word for word in claimed.words if word.pole in (MORE, LESS) and _PRICE_WORDS.search(word.written)]
    if len(words) != 1 or claimed.having(Role.NEGATION) or claimed.quantities:
        return
    priced = [
        (figure, passage.body.clause_of[figure])
        for passage in case.comparable
        for figure in passage.body.quantities
        if figure.unit.dimension in CURRENCIES
    ]
    if len(priced) != 2:
        return
    (one, one_clause), (other, other_clause) = priced
    if one.unit != other.unit or one.periods != other.periods:
        return
    subject = {word.term for word in claimed.words if word.start < words[0].start}
    is_one = bool(subject & (one_clause.terms - other_clause.terms))
    is_other = bool(subject & (other_clause.terms - one_clause.terms))
    one_is_less = one.measures[0].value < other.measures[0].value
    if is_one != is_other and (is_one == one_is_less) != (words[0].pole == LESS):
        message = contrast(claimed.written, f"{one_clause.written}” and “{other_clause.written}")
        yield Flag(FlagCode.DIRECTION_REVERSED, message, _REMEDY)
