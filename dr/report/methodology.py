"""How the study was done, as far as its files show."""

from collections import Counter

from dr.analysis.coverage import Assessment
from dr.document import Block, Paragraph, Table
from dr.report.model import Rounds
from dr.report.wording import Wording
from dr.text import percent


def methodology(assessment: Assessment, words: Wording) -> list[Block]:
    plan = assessment.plan
    scope = words(
        "method.scope",
        depth=words(f"depth.{plan.depth}"),
        subquestions=words.count("subquestion", len(plan.subquestions)),
        rounds=words.count("round", assessment.rounds),
        items=words.count("item", sum(item.status != "lead" for item in assessment.items)),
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
        *([_rounds(assessment, words)] if assessment.round_numbers else []),
        Paragraph([_ratings(assessment, words)]),
        Paragraph([quotes]),
    ]


def _rounds(assessment: Assessment, words: Wording) -> Rounds:
    added = Counter(item.round for item in assessment.items if item.status != "lead")
    searches: Counter[int] = Counter()
    refused: Counter[int] = Counter()
    for record in assessment.study.rounds:
        searches[record.number] += len(record.searches)
        refused[record.number] += len(record.refused)
    numbers = [number for number in assessment.round_numbers if number or added[number]]
    coverage = [(number, assessment.coverage_after(number)) for number in numbers]
    rows = [
        [number or words("round.zero"), searches[number], added[number], refused[number], percent(share)]
        for number, share in coverage
    ]
    head = [[words(f"column.{name}")] for name in ("round", "searches", "added", "refused", "coverage")]
    return Rounds([Table(head, [[[str(cell)] for cell in row] for row in rows])] if rows else [], coverage)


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
