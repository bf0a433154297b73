"""How the study was done, as far as its files show."""

from collections import Counter

from dr.analysis.coverage import Assessment
from dr.analysis.rounds import tallies
from dr.base.text import percent
from dr.model.states import ItemStatus
from dr.prose.document import Block, Paragraph, Table
from dr.report.model import Rounds
from dr.report.wording import Wording


def methodology(assessment: Assessment, words: Wording) -> list[Block]:
    plan = assessment.plan
    scope = words(
        "method.scope",
        depth=words(f"depth.{plan.depth}"),
        subquestions=words.count("subquestion", len(plan.subquestions)),
        rounds=words.count("round", assessment.rounds),
        items=words.count("item", sum(item.status != ItemStatus.LEAD for item in assessment.items)),
        counting=f"{len(assessment.counting):,}",
        sources=words.count("independent", assessment.independent_sources),
    )
    has_reprints = any(topic.reprints for topic in assessment.topics.values())
    quotes = words.sentences(
        words("quotes", **assessment.quotes),
        words("method.verified"),
        words("method.require-verified") if plan.policy.require_verified else "",
        words("method.private") if plan.policy.private_sources else "",
    )
    return [
        Paragraph([words.sentences(scope, words("method.coverage"), words("method.reprints") * has_reprints)]),
        *([Paragraph([plan.method_note])] if plan.method_note else []),
        _rounds(assessment, words),
        Paragraph([_ratings(assessment, words)]),
        Paragraph([quotes]),
    ]


def _rounds(assessment: Assessment, words: Wording) -> Rounds:
    rounds = tallies(assessment)
    head = [[words(f"column.{name}")] for name in ("round", "searches", "added", "refused", "coverage")]
    rows = [
        [
            [str(cell)]
            for cell in (row.number or words("round.zero"), row.searches, row.added, row.refused, percent(row.coverage))
        ]
        for row in rounds
    ]
    return Rounds([Table(head, rows)] if rows else [], [(row.number, row.coverage) for row in rounds])


def _ratings(assessment: Assessment, words: Wording) -> str:
    ways = Counter(
        "unrated" if item.rating is None else "axes" if item.relevance is None else "direct"
        for item in assessment.counting
    )
    return words.sentences(
        words("method.ratings"),
        *(
            words(f"method.{way}", items=words.count("item", ways[way]))
            for way in ("axes", "direct", "unrated")
            if ways[way]
        ),
        words("method.bands", minimum=assessment.plan.policy.min_relevance),
    )
