"""Sum a study up."""

from typing import Any

from dr.analysis.appraisal import Appraisal
from dr.analysis.coverage import Topic
from dr.analysis.fetches import next_steps
from dr.analysis.overview import FetchList, Overview, QuoteCounts, Status, SubquestionStatus, Suggestion
from dr.base.text import count, some
from dr.model.states import ItemStatus, QuoteStatus
from dr.model.study import DEPTHS, SUMMARY

STALLED = (
    "The study has stalled: its last two rounds added no coverage. Re-scope what is short with `dr question`, "
    "or run `dr compile` for a partial report that shows the gaps."
)


def overview(appraisal: Appraisal, phrases: dict[str, Any], warnings: list[str]) -> Overview:
    assessment = appraisal.assessment
    plan = assessment.plan
    fetches, suggestions = next_steps(appraisal, phrases)
    statuses = [item.status for item in assessment.items]
    status = Status(
        question=plan.question,
        depth=plan.depth,
        rounds=assessment.rounds,
        done=assessment.done,
        stalled=assessment.stalled,
        overall_coverage=assessment.rounded_coverage,
        evidence=len(statuses) - statuses.count(ItemStatus.LEAD),
        counting=len(assessment.counting),
        leads=sum(len(topic.leads) for topic in assessment.topics.values()),
        sources=assessment.independent_sources,
        quotes=QuoteCounts(**assessment.quotes),
        subquestions=[_subquestion(appraisal, topic) for topic in assessment.topics.values()],
        next_step=_next_step(appraisal, suggestions, is_listed=False),
        warnings=list(warnings),
        statements=appraisal.audit.counts,
        rechecks=appraisal.rechecks.counts,
        headline=appraisal.headline,
        oldest_unrechecked=appraisal.rechecks.oldest_unrechecked or None,
    )
    fetch_list = FetchList(
        round=assessment.rounds + 1,
        depth=plan.depth,
        depth_targets=list(DEPTHS[plan.depth]),
        overall_coverage=status.overall_coverage,
        done=status.done,
        stalled=status.stalled,
        fetches=fetches,
        suggestions=suggestions,
        next_step=_next_step(appraisal, suggestions, is_listed=True),
        warnings=list(warnings),
    )
    if status.stalled:
        fetch_list.warnings.append(STALLED)
    return Overview(status, fetch_list, plan.policy.private_sources)


def _subquestion(appraisal: Appraisal, topic: Topic) -> SubquestionStatus:
    assurance = appraisal.confidence[topic.id]
    return SubquestionStatus(
        id=topic.id,
        question=topic.subquestion.question,
        have=topic.have,
        target=topic.target,
        coverage=round(topic.coverage, 4),
        contested=topic.id in appraisal.contested,
        confidence=assurance.level,
        ceiling=assurance.ceiling,
        reservations=assurance.reservations,
    )


def _next_step(appraisal: Appraisal, suggestions: list[Suggestion], is_listed: bool) -> str:
    """`is_listed` is whether it stands in the fetch list, which then need not be recommended."""
    assessment = appraisal.assessment
    short = [topic.id for topic in assessment.topics.values() if topic.is_short]
    if not assessment.topics:
        return "Add sub-questions with `dr question add`."
    if mismatched := assessment.quotes[QuoteStatus.MISMATCH]:
        return f"Mend {count(mismatched, 'mismatched quote')}: `dr check` says where."
    if appraisal.blockers:
        return (
            f"Mend {count(len(appraisal.blockers), 'error')} before the report can be compiled: `dr check` says where."
        )
    if assessment.stalled:
        return STALLED
    if short and is_listed:
        return f"Find sources for {some(short, 4)}; record them with `dr iterate --record FILE`."
    if short:
        return f"Find sources for {some(short, 4)}; `dr iterate --print-fetches` says what for."
    unwritten = [name for name in (*assessment.topics, SUMMARY) if not appraisal.has_written(name)]
    if not unwritten:
        return _last_step(appraisal)
    write = f"write findings/{unwritten[0]}.md with `dr evidence` at hand, and run `dr compile`."
    if suggestions and not assessment.study.prose:
        where = "`suggestions`" if is_listed else "the suggestions of `dr iterate --print-fetches`"
        return f"Follow up {where}, if you have not. Then {write}"
    return f"Every target is met: {write}"


def _last_step(appraisal: Appraisal) -> str:
    statements = appraisal.audit.counts
    if statements.disputed:
        return f"Mend {count(statements.disputed, 'disputed statement')}: `dr check` says where."
    if changed := appraisal.rechecks.counts.changed:
        return f"Look at {count(changed, 'quote')} that a recheck did not find: `dr check` says where."
    if appraisal.findings.open_cells:
        return f"The comparison has {count(len(appraisal.findings.open_cells), 'open cell')}. Fill in what you can."
    if statements.unaudited:
        audit = f"a fresh reader can check {count(statements.unaudited, 'statement')} with `dr audit`"
        return f"The findings are written: run `dr check` and `dr compile`. Before you deliver, {audit}."
    return "Nothing is missing. After any change, run `dr check` and `dr compile`."
