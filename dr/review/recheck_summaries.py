"""Sum a recheck up, as an answer and as a commit message."""

from collections import Counter

from dr.analysis.rechecks import describe_notice
from dr.base.text import count, shorten
from dr.intake.recheck_looks import Inspection, Look
from dr.intake.retractions import Screening
from dr.model.evidence import Evidence
from dr.model.rechecks import RecheckOutcome
from dr.review.recheck_results import (
    ItemNotice,
    Rechecked,
    RecheckedQuote,
    RestingStatement,
    Screened,
    UncapturedQuote,
)
from dr.workspace.opening import Opened
from dr.workspace.saved import SavedFields

_MOST_COMMIT_LINES = 30


def of_quotes(opened: Opened, inspection: Inspection, file: str | None, saved: SavedFields) -> Rechecked:
    outcomes = Counter(look.outcome for look in inspection.looks)
    resting = _resting_statements(opened) if outcomes[RecheckOutcome.CHANGED] else {}
    result = Rechecked(
        found=outcomes[RecheckOutcome.FOUND],
        changed=outcomes[RecheckOutcome.CHANGED],
        unreachable=outcomes[RecheckOutcome.UNREACHABLE],
        items=[_quote(look, resting) for look in inspection.looks],
        not_captured=[UncapturedQuote(item.id, item.url) for item in inspection.not_captured],
        file=file,
        question=opened.study.plan.question,
        private_sources=opened.study.plan.policy.private_sources,
        **saved,
    )
    result.warnings += inspection.warnings
    return result


def _resting_statements(opened: Opened) -> dict[str, list[RestingStatement]]:
    resting: dict[str, list[RestingStatement]] = {}
    for statement in opened.appraisal.statements:
        for item in statement.evidence:
            place = RestingStatement(statement.id, statement.file, statement.line, statement.text)
            resting.setdefault(item.id, []).append(place)
    return resting


def _quote(look: Look, resting: dict[str, list[RestingStatement]]) -> RecheckedQuote:
    item = look.item
    statements = resting.get(item.id, []) if look.outcome is RecheckOutcome.CHANGED else []
    return RecheckedQuote(item.id, item.url, look.outcome, look.closest, statements, item.excerpt, look.reason)


def quotes_commit(inspection: Inspection, by: str) -> tuple[str, str]:
    """The subject and the details."""
    outcomes = Counter(look.outcome for look in inspection.looks)
    tally = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in RecheckOutcome if outcomes[outcome])
    changed = [f"Changed: {look.item.id}" for look in inspection.looks if look.outcome is RecheckOutcome.CHANGED]
    subject = f"Recheck {count(len(inspection.looks), 'quote')}"
    if tally:
        subject += f": {tally}"
    return subject, "\n".join([f"Captured by {by}.", *changed[:_MOST_COMMIT_LINES]])


def of_notices(opened: Opened, screening: Screening, file: str | None, saved: SavedFields) -> Screened:
    items: dict[str, list[Evidence]] = {}
    for item in opened.assessment.items:
        items.setdefault(item.source, []).append(item)
    question = opened.study.plan.question
    result = Screened([], [], [], screening.rows, screening.identified, file, question, **saved)
    for entry in screening.noticed:
        for item in items[entry.source]:
            for notice in entry.listed:
                is_new = notice in entry.new
                result.notices.append(
                    ItemNotice(item.id, notice.nature, notice.date, notice.notice_doi, item.url, notice.reason, is_new)
                )
            if entry.is_newly_retracted:
                result.retracted.append(item.id)
            elif entry.is_newly_reinstated:
                result.reinstated.append(item.id)
    result.warnings += screening.warnings
    return result


def notices_commit(screening: Screening) -> tuple[str, str]:
    """The subject and the details."""
    new = [notice for entry in screening.noticed for notice in entry.new]
    lines = [f"{shorten(notice.url, 80)}: {describe_notice(notice)}" for notice in new[:_MOST_COMMIT_LINES]]
    return f"Record {count(len(new), 'notice')} from the retraction list", "\n".join(lines)
