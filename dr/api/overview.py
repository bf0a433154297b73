"""Where a study stands, and what to fetch next. These write nothing."""

from dataclasses import dataclass

from dr import limits
from dr.analysis import conflicts
from dr.analysis.coverage import Assessment
from dr.analysis.fetches import Fetch, Suggestion, next_steps
from dr.api.opening import open_study
from dr.errors import InputError
from dr.model import DEPTHS, SUMMARY
from dr.resources import localised
from dr.store.layout import StudyPath
from dr.text import count, some

STALLED = (
    "The study has stalled: its last two rounds added no coverage. Re-scope what is short with `dr question`, "
    "or run `dr compile` for a partial report that shows the gaps."
)


@dataclass
class QuoteCounts:
    verified: int
    mismatch: int
    unchecked: int

    def __str__(self) -> str:
        return f"{self.verified} verified, {self.mismatch} mismatched, {self.unchecked} unchecked"


@dataclass
class SubquestionStatus:
    id: str
    question: str
    have: int
    target: int
    coverage: float
    contested: bool


@dataclass
class Status:
    question: str
    depth: str
    rounds: int
    done: bool
    stalled: bool
    overall_coverage: float
    evidence: int
    counting: int
    leads: int
    sources: int
    quotes: QuoteCounts
    subquestions: list[SubquestionStatus]
    next_step: str
    warnings: list[str]


@dataclass
class FetchList:
    round: int
    depth: str
    depth_targets: list[int]
    overall_coverage: float
    done: bool
    stalled: bool
    fetches: list[Fetch]
    suggestions: list[Suggestion]
    next_step: str
    warnings: list[str]


def status(study: StudyPath = None) -> Status:
    """Coverage and counts, recomputed from the files."""
    opened = open_study(study)
    assessment = opened.assessment
    topics, contested = assessment.topics.values(), conflicts.contested(conflicts.declared(assessment))
    return Status(
        question=assessment.plan.question,
        depth=assessment.plan.depth,
        rounds=assessment.rounds,
        done=assessment.done,
        stalled=assessment.stalled,
        overall_coverage=assessment.rounded_coverage,
        evidence=sum(item.status != "lead" for item in assessment.items),
        counting=len(assessment.counting),
        leads=sum(len(topic.leads) for topic in topics),
        sources=assessment.independent_sources,
        quotes=QuoteCounts(**assessment.quotes),
        subquestions=[
            SubquestionStatus(
                topic.id,
                topic.subquestion.question,
                topic.have,
                topic.target,
                round(topic.coverage, 4),
                topic.id in contested,
            )
            for topic in topics
        ],
        next_step=_next_step(assessment),
        warnings=opened.warnings,
    )


def fetches(study: StudyPath = None, *, round: int | None = None) -> FetchList:
    """The sub-questions below target, neediest first, with what is held, what was tried and what to try."""
    opened = open_study(study)
    assessment, plan = opened.assessment, opened.study.plan
    short, suggestions = next_steps(assessment, localised("starters", plan.language))
    return FetchList(
        round=check_round(round) or assessment.rounds + 1,
        depth=plan.depth,
        depth_targets=list(DEPTHS[plan.depth]),
        overall_coverage=assessment.rounded_coverage,
        done=assessment.done,
        stalled=assessment.stalled,
        fetches=short,
        suggestions=suggestions,
        next_step=_next_step(assessment, listed=True),
        warnings=opened.warnings + [STALLED] * assessment.stalled,
    )


def check_round(number: int | None) -> int | None:
    if number is not None and not 1 <= number <= limits.HIGHEST_ROUND:
        raise InputError(f"There can be no round {number}. Give a round from 1 to {limits.HIGHEST_ROUND}.")
    return number


def _next_step(assessment: Assessment, listed: bool = False) -> str:
    short = [topic.id for topic in assessment.topics.values() if topic.is_short]
    if not assessment.topics:
        return "Add sub-questions with `dr question add`."
    if assessment.quotes["mismatch"]:
        return f"Mend {count(assessment.quotes['mismatch'], 'mismatched quote')}: `dr check` says where."
    if assessment.stalled:
        return STALLED
    if short:
        command = (
            "record them with `dr iterate --record FILE`" if listed else "`dr iterate --print-fetches` says what for"
        )
        return f"Find sources for {some(short, 4)}; {command}."
    if unwritten := [name for name in (*assessment.topics, SUMMARY) if name not in assessment.study.prose]:
        return f"Write findings/{unwritten[0]}.md with `dr evidence` at hand, or go straight to `dr compile`."
    return "Run `dr check`, then `dr compile`."
