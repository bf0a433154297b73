"""Whether one clause has the opposite of a word in another, or compares two things the other way round."""

from collections import Counter

from dr.rules.case import Case, Counterpart
from dr.rules.clauses import Clause, Word, terms_of
from dr.rules.lexicon import MORE, Pole, Role
from dr.rules.quantities import Quantity
from dr.rules.units import CURRENCIES

_PAST_ENDINGS = ("ed", "ell", "ose", "ew")


def poles(clause: Clause) -> Counter[Pole]:
    return Counter(word.pole for word in clause.words if word.pole)


def is_reversed(claimed: Clause, counterpart: Counterpart) -> bool:
    found = counterpart.clause
    if counterpart.closeness < 0.6 or bool(claimed.having(Role.NEGATION)) != bool(found.having(Role.NEGATION)):
        return False
    if _is_swapped(claimed, found):
        compared = _compared_pole(claimed)
        return compared is not None and compared == _compared_pole(found)
    ours, theirs = poles(claimed), poles(found)
    reversed_poles = [pole for pole in (ours - theirs).elements() if pole.opposite in theirs - ours]
    # "Lower doses lower the risk" agrees with "higher doses raise it", so only an odd number of reversals counts.
    if len(reversed_poles) % 2 == 0:
        return False
    pole = reversed_poles[0]
    if pole.axis == MORE.axis:
        return _measures_the_same(claimed, found, pole)
    is_elsewhere = any(pole in poles(clause) for clause in found.sentence if not clause.follows_contrast)
    return len(claimed.terms) > 1 and (not is_elsewhere or found.follows_contrast)


def _measures_the_same(claimed: Clause, found: Clause, pole: Pole) -> bool:
    """Less sleep is not the opposite of more waking."""
    ours = terms_of(_measured(claimed, word) for word in claimed.words if word.pole == pole)
    theirs = terms_of(_measured(found, word) for word in found.words if word.pole == pole.opposite)
    if claimed.amounts & found.amounts or theirs <= claimed.terms:
        return True
    return bool(ours) and ours <= found.terms | found.implied_subject


def _measured(clause: Clause, change: Word) -> Word:
    """What rises or falls: the term after the word, as in "cuts the cost", or else the one before it."""
    after = [word for word in clause.words if word.start >= change.end]
    if after and after[0].start == change.end:
        is_object = after[0].written in ("the", "of", "in") and not change.written.endswith(_PAST_ENDINGS)
        if after[0].term or is_object:
            return next((word for word in after if word.term), change)
    return next((word for word in reversed(clause.words) if word.term and word.start < change.start), change)


def _sides(clause: Clause) -> tuple[set[str], set[str]]:
    """What stands only before "than", and what stands only after it."""
    joints = clause.having(Role.THAN)
    if not joints:
        return set(), set()
    places = [(word.term, word.start) for word in clause.words if word.term and word is not joints[0]]
    places += [(figure.digits, figure.start) for figure in clause.quantities if figure.is_version or figure.is_date]
    before = {term for term, start in places if start < joints[0].start} | clause.implied_subject
    after = {term for term, start in places if start > joints[0].start}
    return before - after, after - before


def _is_swapped(claimed: Clause, found: Clause) -> bool:
    our_first, our_second = _sides(claimed)
    their_first, their_second = _sides(found)
    return bool(our_first & their_second) and (bool(our_second & their_first) or our_second.isdisjoint(their_second))


def _compared_pole(clause: Clause) -> Pole | None:
    joint = clause.having(Role.THAN)[0]
    earlier = [word.pole for word in clause.words if word.pole and word.start <= joint.start]
    return earlier[-1] if earlier else next(iter(poles(clause)), None)


def misordered(case: Case, claimed: Clause) -> list[Clause]:
    """For "A is cheaper than B", where the evidence gives two prices and A's is the higher: their two clauses."""
    words = claimed.having(Role.PRICE, Role.WEIGHT)
    if len(words) != 1 or not words[0].pole or claimed.having(Role.NEGATION):
        return []
    dimensions = CURRENCIES if Role.PRICE in words[0].roles else {"mass"}
    found: list[tuple[Quantity, Clause, frozenset[str]]] = []
    for passage in case.comparable:
        for figure in passage.body.quantities:
            if figure.unit.dimension in dimensions:
                clause = passage.body.clause_of[figure]
                found.append((figure, clause, clause.terms | clause.implied_subject | passage.title.terms))
    if len(found) != 2:
        return []
    (one, one_clause, one_terms), (other, other_clause, other_terms) = found
    other_value = other.measures[0].value_in(one.unit)
    if other_value is None or one.periods != other.periods:
        return []
    subject = terms_of(word for word in claimed.words if word.start < words[0].start)
    is_one, is_other = bool(subject & (one_terms - other_terms)), bool(subject & (other_terms - one_terms))
    if is_one == is_other:
        return []
    subject_is_more = (one.measures[0].value > other_value) == is_one
    return [] if subject_is_more == words[0].pole.side else [one_clause, other_clause]
