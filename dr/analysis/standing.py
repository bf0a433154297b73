"""Sum a study up."""

from typing import Any

from dr.analysis import conflicts
from dr.analysis.coverage import Assessment
from dr.analysis.fetches import next_steps
from dr.analysis.overview import FetchList, Overview, QuoteCounts, Status, SubquestionStatus, Suggestion
from dr.base.text import count, some
from dr.model.states import ItemStatus
from dr.model.study import DEPTHS, SUMMARY

STALLED = (
    "The study has stalled: its last two rounds added no coverage. Re-scope what is short with `dr question`, "
    "or run `dr compile` for a partial report that shows the gaps."
)


def overview(assessment: Assessment, phrases: dict[str, Any], warnings: list[str]) -> Overview:
    plan, topics = assessment.plan, assessment.topics.values()
    contested = conflicts.contested(conflicts.declared(assessment))
    fetches, suggestions = next_steps(assessment, contested, phrases)
    shared: dict[str, Any] = {
        "depth": plan.depth,
        "done": assessment.done,
        "stalled": assessment.stalled,
        "overall_coverage": assessment.rounded_coverage,
    }
    status = Status(
        question=plan.question,
        rounds=assessment.rounds,
        evidence=sum(item.status != ItemStatus.LEAD for item in assessment.items),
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
        next_step=_next_step(assessment, suggestions),
        warnings=warnings,
        **shared,
    )
    return status, FetchList(
        round=assessment.rounds + 1,
        depth_targets=list(DEPTHS[plan.depth]),
        fetches=fetches,
        suggestions=suggestions,
        next_step=_next_step(assessment, suggestions, listed=True),
        warnings=warnings + [STALLED] * assessment.stalled,
        **shared,
    )


def _next_step(assessment: Assessment, suggestions: list[Suggestion], listed: bool = False) -> str:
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
        write = f"write findings/{unwritten[0]}.md with `dr evidence` at hand, and run `dr compile`."
        if suggestions and not assessment.study.prose:
            where = "`suggestions`" if listed else "the suggestions of `dr iterate --print-fetches`"
            return f"Follow up {where}, if you have not. Then {write}"
        return f"Every target is met: {write}"
    return "Nothing is missing. After any change, run `dr check` and `dr compile`."
