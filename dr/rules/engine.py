"""Run every rule on a statement, and say how likely it is that the statement does not follow."""

from collections.abc import Sequence
from typing import NamedTuple

from dr.base.text import shorten
from dr.model.evidence import Evidence
from dr.prose.statements import Statement
from dr.rules import figures, polarity, quotations, relevance, strength, subjects, workings
from dr.rules.case import Case, Context
from dr.rules.flags import Flag, FlagCode

# The share of the remaining doubt that each flag adds.
_WARNING_WEIGHT = 0.25
_NOTE_WEIGHT = 0.1


class Outcome(NamedTuple):
    flags: list[Flag]
    risk: float


def apply_rules(statement: Statement, evidence: Sequence[Evidence], context: Context) -> Outcome:
    case = Case(statement, evidence, context)
    flags = list(workings.check(case))
    if not evidence:
        flags += _uncited(statement)
        return Outcome(flags, _with_flags(0, flags) if statement.is_own else 1.0)
    flags += quotations.check(case)
    found = [*figures.check(case), *polarity.check(case), *strength.check(case), *subjects.check(case)]
    if statement.is_own:
        flags += (flag._replace(is_note=True) for flag in found)
        return Outcome(flags, _with_flags(0, flags))
    flags = list(dict.fromkeys([*flags, *found, *relevance.check(case)]))
    return Outcome(flags, _with_flags(_unfamiliarity(case), flags))


def _uncited(statement: Statement) -> list[Flag]:
    """An unknown id and a paragraph that cites nothing are reported elsewhere."""
    if statement.is_own or statement.citations or statement.borrowed or statement.scope.needs_citation:
        return []
    message = f"This cites nothing: “{shorten(statement.text, 80)}”"
    return [Flag(FlagCode.STATEMENT_UNCITED, message, "Add [@id], or mark it as your judgement with {own}.")]


def _unfamiliarity(case: Case) -> float:
    """How much of the statement the evidence lacks. Each missing word counts, as well as their share."""
    terms = case.claim.terms
    if not case.comparable:
        return 0.5
    if not terms:
        return 0.2
    missing = len(terms - case.known_terms)
    return 0.05 + 0.5 * missing / len(terms) + 0.25 * missing / (missing + 4)


def _with_flags(risk: float, flags: list[Flag]) -> float:
    for flag in flags:
        risk += (1 - risk) * (_NOTE_WEIGHT if flag.is_note else _WARNING_WEIGHT)
    return round(risk, 3)
