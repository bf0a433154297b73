"""Whether one clause has the opposite of a word in another, or compares two things the other way round."""

from collections import Counter

from dr.rules.case import Case, Counterpart
from dr.rules.clauses import Clause, Word, terms_of
from dr.rules.lexicon import BETTER, FASTER, MORE, Pole, Role
from dr.rules.quantities import Quantity
from dr.rules.units import CURRENCIES, TIME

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
    if _reverses_across_axes(claimed, found) or _reverses_across_axes(found, claimed):
        return True
    mirrored = Counter(pole.opposite for pole in (theirs - ours).elements())
    reversed_poles = list(((ours - theirs) & mirrored).elements())
    # "Lower doses lower the risk" agrees with "higher doses raise it", so only an odd number of reversals counts.
    if len(reversed_poles) % 2 == 0:
        return False
    pole = reversed_poles[0]
    if pole.axis == MORE.axis:
        return _measures_the_same(claimed, found, pole)
    is_elsewhere = any(pole in poles(clause) for clause in found.sentence if not clause.follows_contrast)
    return len(claimed.terms) > 1 and (not is_elsewhere or found.follows_contrast)


def _reverses_across_axes(one: Clause, other: Clause) -> bool:
    """Whether one says "slower" where the other's time fell, or "worse" where the other's score rose."""
    ours, theirs = _main_poles(one), _main_poles(other)
    if len(ours) != 1 or len(theirs) != 1:
        return False
    judged, amount = ours[0], theirs[0]
    if amount.axis != MORE.axis:
        return False
    if judged.axis == FASTER.axis:
        is_time = other.having(Role.DURATION) or any(figure.unit.dimension == TIME for figure in other.quantities)
        return bool(is_time) and judged.side == amount.side
    return judged.axis == BETTER.axis and bool(other.having(Role.GOOD)) and judged.side != amount.side


def _main_poles(clause: Clause) -> list[Pole]:
    return [word.pole for word in clause.words if word.pole and Role.SUBORDINATOR not in word.roles]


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


def _sides(clause: Clause) -> tuple[set[str | Pole], set[str | Pole]]:
    """What stands only before "than", and what stands only after it."""
    joints = clause.having(Role.THAN)
    if not joints:
        return set(), set()
    places: list[tuple[str | Pole, int]] = [(term, 0) for term in clause.implied_subject]
    places += [(word.pole or word.term, word.start) for word in clause.words if word.term and word is not joints[0]]
    places += [(figure.digits, figure.start) for figure in clause.quantities if figure.is_version or figure.is_date]
    places += [(word.written.lower(), word.start) for word in clause.words if word in clause.reading.periods]
    before = {thing for thing, start in places if start < joints[0].start}
    after = {thing for thing, start in places if start > joints[0].start}
    return before - after, after - before


def _is_swapped(claimed: Clause, found: Clause) -> bool:
    our_first, our_second = _sides(claimed)
    their_first, their_second = _sides(found)
    crossings = bool(our_first & their_second) + bool(our_second & their_first)
    return crossings == 2 or (crossings == 1 and our_second.isdisjoint(their_second))


def _compared_pole(clause: Clause) -> Pole | None:
    """The last before "than", leaving out any that names one of the two things, as in "on night shifts"."""
    joint = clause.having(Role.THAN)[0]
    later = [word.pole for word in clause.words if word.pole and word.start > joint.start]
    earlier = [word.pole for word in clause.words if word.pole and word.start <= joint.start]
    comparing = [pole for pole in earlier if pole.opposite not in later]
    return comparing[-1] if comparing else next(iter(later), None)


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
