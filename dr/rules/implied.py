"""Figures that no quote states, and that still need no working."""

from collections.abc import Iterator
from itertools import permutations

from dr.rules import workings
from dr.rules.attachment import Found
from dr.rules.case import Case
from dr.rules.lexicon import Role
from dr.rules.quantities import Quantity
from dr.rules.reading import read
from dr.rules.tokens import lower_at
from dr.rules.units import NO_UNIT, PERCENT, RATIO
from dr.rules.values import Fit, fit

_MOST_PAIRED = 12


def follows(case: Case, figure: Quantity, found: list[Found], has_rival: bool) -> bool:
    """`has_rival` tells that the evidence has another figure of the same kind, which this one may misreport."""
    if any(workings.gives(result, figure) for result in workings.outcomes(case, case.context.earlier_workings)):
        return True
    if _is_given(case, figure, has_rival) or any(
        workings.gives(share, figure) for share in _shares(case, figure, found)
    ):
        return True
    return (figure.unit == RATIO or not has_rival) and _compares_two(figure, found)


def _is_given(case: Case, figure: Quantity, has_rival: bool) -> bool:
    """Whether it is the date of a source, or from the study's questions."""
    readings = [read(passage.item.published) for passage in case.passages if figure.is_date or figure.unit == NO_UNIT]
    if figure.unit == NO_UNIT or figure.is_date or not has_rival:
        readings += case.questions
    return any(fit(figure, other) == Fit.SAME for reading in readings for other in reading.quantities)


def _shares(case: Case, figure: Quantity, found: list[Found]) -> Iterator[float]:
    """The share in "Of the 61 firms, 56 went on", and the rest of a share: "a third were late"."""
    if figure.unit != PERCENT:
        return
    clause = case.claim.clause_of[figure]
    is_negated = bool(clause.having(Role.NEGATION))
    is_part = lower_at(case.claim.tokens, figure.end) in ("of", "as")
    has_new_word = not clause.terms <= case.known_terms
    for each in found[:_MOST_PAIRED]:
        is_other_side = is_negated != bool(each.clause.having(Role.NEGATION))
        if each.figure.unit == PERCENT and (is_other_side or (figure.is_spelt and is_part and has_new_word)):
            yield 1 - each.figure.measures[0].value / 100
    counts = [each for each in found[:_MOST_PAIRED] if each.figure.measures and each.figure.unit == NO_UNIT]
    for part, whole in permutations(counts, 2):
        before = [lower_at(whole.reading.tokens, whole.figure.start - distance) for distance in (1, 2)]
        values = part.figure.measures[0].value, whole.figure.measures[0].value
        if "of" in before and part.clause in whole.clause.sentence and 0 < values[0] < values[1]:
            yield values[0] / values[1]


def _compares_two(figure: Quantity, found: list[Found]) -> bool:
    """Words such as "twice" or "a third" may compare two figures."""
    if not figure.is_spelt or figure.unit not in (RATIO, PERCENT):
        return False
    amounts = [each.figure.measures[0] for each in found if each.figure.measures and not each.figure.is_date]
    for one, other in permutations(amounts[:_MOST_PAIRED], 2):
        value = one.value_in(other.unit)
        if value and other.value:
            ratio = value / other.value
            values = [ratio] if figure.unit == RATIO else [ratio * 100, abs(ratio - 1) * 100]
            if any(workings.gives(each, figure) or figure.measures[0].rounds(each, True) for each in values):
                return True
    return False
