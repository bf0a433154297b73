"""A statement that says the opposite of its evidence: by a word's opposite, or by a negation gained or lost."""

from collections.abc import Iterator

from dr.rules import comparisons, direction, negation
from dr.rules.case import Case, contrast
from dr.rules.flags import Flag, FlagCode

_REMEDY = "Say what the source says, or cite the passage that says this."


def check(case: Case) -> Iterator[Flag]:
    for claimed, counterparts in case.counterparts.items():
        # A derived figure may well be what is left over, or the difference seen from the other side.
        if not counterparts or (case.statement.workings and claimed.amounts):
            continue
        message = contrast(claimed.written, counterparts[0].clause.written)
        if all(direction.is_reversed(claimed, counterpart) for counterpart in counterparts):
            yield Flag(FlagCode.DIRECTION_REVERSED, message, _REMEDY, case.is_loose)
        elif all(negation.is_negated(case, claimed, counterpart) for counterpart in counterparts):
            yield Flag(FlagCode.NEGATION_REVERSED, message, _REMEDY, case.is_loose)
        elif comparisons.ranks_equals(claimed, counterparts[0].clause):
            yield Flag(FlagCode.DIRECTION_REVERSED, message, _REMEDY, case.is_loose)
        elif found := direction.turned_figure(case, claimed):
            yield Flag(FlagCode.DIRECTION_REVERSED, contrast(claimed.written, found.written), _REMEDY, case.is_loose)
        elif clauses := comparisons.misordered(case, claimed):
            message = contrast(claimed.written, " … ".join(clause.written for clause in clauses))
            yield Flag(FlagCode.DIRECTION_REVERSED, message, _REMEDY, case.is_loose)
