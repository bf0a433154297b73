"""The table of findings: each sub-question's answer, confidence and reservations."""

from dr.analysis.coverage import Topic
from dr.prose.document import Inlines
from dr.report import confidence
from dr.report.draft import Draft
from dr.report.findings import tally
from dr.report.model import FindingRow, FindingsTable, SizedTable

_NOTHING = "–"
_WIDTHS = {"subquestion": 26, "answer": 36, "sources": 12, "confidence": 15, "reservations": 23}


def table(draft: Draft) -> FindingsTable:
    """A column of which the author has written nothing is left out."""
    words = draft.words
    rows = [_row(topic, draft) for topic in draft.assessment.topics.values()]
    columns: dict[str, list[Inlines]] = {"subquestion": [[row.topic.subquestion.label] for row in rows]}
    if any(row.answer for row in rows):
        columns["answer"] = [row.answer or [_NOTHING] for row in rows]
    else:
        columns["sources"] = [[tally(row.topic, words)] for row in rows]
    if any(row.confidence for row in rows):
        columns["confidence"] = [[row.confidence or _NOTHING] for row in rows]
    columns["reservations"] = [[words("semicolon").join(row.reservations) or words("reservation.none")] for row in rows]
    head = [[words(f"column.{name}")] for name in columns]
    cells = list(zip(*columns.values(), strict=True))
    sized = SizedTable(head, cells, widths=[_WIDTHS[name] for name in columns])
    return FindingsTable([sized] if rows else [], rows)


def _row(topic: Topic, draft: Draft) -> FindingRow:
    answer: Inlines = ()
    if statement := draft.appraisal.confidence[topic.id].answer:
        from dr.report.authored import Authored

        answer = Authored(draft, topic.id).alone(statement)
    return FindingRow(topic, answer, confidence.level(topic, draft), confidence.reservations(topic, draft))
