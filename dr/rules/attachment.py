"""A true figure on the wrong thing: the statement's words around it are those of another figure in the evidence."""

from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from dr.model.states import State
from dr.rules.case import Case, CitedText, contrast
from dr.rules.clauses import Clause, terms_of
from dr.rules.flags import Flag, FlagCode
from dr.rules.lexicon import MORE, Role
from dr.rules.quantities import Quantity
from dr.rules.reading import Reading
from dr.rules.tokens import grammar, lower_at
from dr.rules.units import MONTH, NO_UNIT, PERCENT
from dr.rules.values import Fit, fit, is_same_kind

_MOST_RIVALS = 12


class Step(State):
    """Rising from 4%, to 4% and by 4% are three things."""

    NONE = ""
    START = "start"
    END = "end"
    DIFFERENCE = "difference"


class Found(NamedTuple):
    """A figure of the evidence."""

    figure: Quantity
    reading: Reading
    passage: CitedText

    @property
    def clause(self) -> Clause:
        return self.reading.clause_of[self.figure]


def rivals(case: Case, figure: Quantity, found: list[Found]) -> list[Found]:
    """Figures of the same kind with another value, those in the most similar wording first."""
    claimed = case.claim.clause_of[figure].terms
    others = [each for each in found if is_same_kind(figure, each.figure) and fit(figure, each.figure) != Fit.SAME]
    if not figure.is_faint:
        others = [each for each in others if not each.figure.is_faint or each.figure.unit.dimension]
    return nsmallest(_MOST_RIVALS, others, key=lambda each: -len(claimed & each.clause.terms))


def check(case: Case, figure: Quantity, same: list[Found], found: list[Found]) -> Iterator[Flag]:
    if any(each.passage not in case.comparable or each.reading is each.passage.title for each in same):
        return
    if figure.unit == MONTH or figure.is_version or len(same) > _MOST_RIVALS:
        return
    if any(reading.having(Role.RESPECTIVELY) for reading in (case.claim, *(each.reading for each in same))):
        return
    others = [each for each in rivals(case, figure, found) if each.reading is each.passage.body]
    others = [each for each in others if not any(each.figure is own.figure.partner for own in same)]
    # A clause that has both figures has the words of both.
    beside = case.claim.clause_of[figure].amounts - {figure.digits}
    others = [each for each in others if each.figure.digits not in beside]
    if all(_is_misplaced(case, figure, each, others) for each in same):
        is_note = case.is_loose or (case.is_long and (figure.is_date or figure.unit == NO_UNIT))
        message = contrast(case.claim.clause_of[figure].written, same[0].clause.written)
        yield Flag(FlagCode.FIGURE_MISATTACHED, message, "Check what the figure belongs to.", is_note)


def _is_misplaced(case: Case, figure: Quantity, own: Found, others: list[Found]) -> bool:
    if _is_other_step(case, figure, own):
        return True
    claimed = _terms_around(case.claim, figure)
    ours = _terms_around(own.reading, own.figure)
    if claimed <= own.clause.terms:
        return False
    for other in others:
        theirs = _terms_around(other.reading, other.figure)
        if other.clause in own.clause.sentence:
            common = _said_once(own, other)
            is_preferred = _prefers(claimed, ours | common, theirs | common, least_share=0.25)
        elif figure.is_date:
            is_preferred = False
        elif other.passage is own.passage:
            is_preferred = _prefers(claimed, ours, theirs, least_share=0.25)
        else:
            is_preferred = _prefers(claimed, ours | own.passage.title.terms, theirs | other.passage.title.terms, 0)
        if is_preferred:
            return True
    return not figure.is_date and _has_other_subject(case, claimed, own)


def _said_once(one: Found, other: Found) -> frozenset[str]:
    """In "the job took 9 s here and 4 s there", what comes before the first figure holds for both."""
    first, second = sorted((one, other), key=lambda each: each.figure.start)
    if not second.clause.opens_with_amount or first.clause.opens_with_amount:
        return frozenset()
    has_own_label = any(word.term for word in first.clause.words if word.start > first.figure.start)
    return terms_of(word for word in first.clause.words if word.start < first.figure.start and has_own_label)


def _prefers(claimed: frozenset[str], own: frozenset[str], other: frozenset[str], least_share: float) -> bool:
    """Whether the statement has more of what sets the other figure apart than of what sets its own apart."""
    own_only, other_only = own - other, other - own
    if not own_only or not other_only or len(claimed & (own | other)) < len(claimed) * 0.6:
        return False
    if claimed.isdisjoint(own_only):
        return len(claimed & other_only) / len(other_only) > least_share
    return other_only <= claimed and not own_only <= claimed


def _has_other_subject(case: Case, claimed: frozenset[str], own: Found) -> bool:
    """As when "apples fell 23%, while pears held" becomes "pears fell 23%"."""
    own_subject = own.clause.subject
    if own.clause.implied_subject or not own_subject:
        return False
    for other in own.reading.clauses:
        ours, theirs = own_subject - other.subject, other.subject - own.clause.terms - own.passage.title.terms
        if not ours or not theirs & claimed or ours & case.claim.terms:
            continue
        # Otherwise the two subjects may be one thing: "Kestrel is new. The service costs $5."
        is_parallel = bool(own_subject & other.subject)
        is_beside = other in own.clause.sentence and own.clause.words[0].written.lower() not in grammar("articles")
        if is_parallel or (is_beside and claimed - theirs <= own.clause.terms | other.subject):
            return True
    return False


def _is_other_step(case: Case, figure: Quantity, own: Found) -> bool:
    steps = _step(case.claim, figure), _step(own.reading, own.figure)
    if not all(steps) or steps[0] == steps[1] or figure.is_date:
        return False
    clauses = case.claim.clause_of[figure], own.clause
    has_change = all(any(word.pole and word.pole.axis == MORE.axis for word in clause.words) for clause in clauses)
    return has_change or all(len(clause.quantities) > 1 for clause in clauses)


def _step(reading: Reading, figure: Quantity) -> Step:
    if figure.partner or lower_at(reading.tokens, figure.start - 2) in grammar("before-no-end"):
        return Step.NONE
    before = lower_at(reading.tokens, figure.start - 1)
    return next((step for step in Step if step and before in grammar(step)), Step.NONE)


def _terms_around(reading: Reading, figure: Quantity) -> frozenset[str]:
    """The terms of its clause, and of the clauses without a figure that lead up to it."""
    clause = reading.clause_of[figure]
    terms = set(clause.terms)
    for than in clause.having(Role.THAN):
        if than.start > figure.start:
            terms -= {word.term for word in clause.words if word.start > than.start}
    # Another figure may tell what this one is about: "43% of those under 25".
    labels = [each for each in clause.quantities if not each.is_faint and each.unit != PERCENT]
    terms.update(each.digits for each in labels if not is_same_kind(figure, each))
    for leading in clause.leading_clauses:
        if leading.amounts or any(is_same_kind(figure, other) for other in leading.quantities if other.is_date):
            break
        terms |= leading.terms
    terms.discard(figure.digits)
    return frozenset(terms)
