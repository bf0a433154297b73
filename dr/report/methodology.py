"""How the study was done, as far as its files show."""

from collections import Counter

from dr.analysis.coverage import Assessment
from dr.analysis.rounds import tallies
from dr.base.text import percent
from dr.model.evidence import Evidence
from dr.model.states import ItemStatus
from dr.prose.document import Block, Bullets, Paragraph, Styled, Table
from dr.report.draft import Draft
from dr.report.model import Rounds
from dr.report.wording import Wording

_WAYS_OF_RATING = ("method.axes", "method.direct", "method.unrated")


def methodology(draft: Draft) -> list[Block]:
    assessment, words = draft.assessment, draft.words
    blocks: list[Block] = [Paragraph([_scope(draft)])]
    if assessment.plan.method_note:
        blocks.append(Paragraph([assessment.plan.method_note]))
    links = {"rechecked": _rechecked(draft), "verified": _verified(draft), "audited": _audited(draft)}
    lines = [Paragraph([Styled("strong", [words(f"link.{name}")]), " " + text]) for name, text in links.items()]
    blocks += [
        _rounds(assessment, words),
        Paragraph([_ratings(assessment, words)]),
        Paragraph([words("method.links")]),
        Bullets([[line] for line in lines]),
    ]
    if any(assessed.level for assessed in draft.appraisal.confidence.values()):
        blocks.append(Paragraph([words("method.confidence")]))
    return blocks


def _scope(draft: Draft) -> str:
    assessment, words = draft.assessment, draft.words
    plan = assessment.plan
    scope = words(
        "method.scope",
        depth=words(f"depth.{plan.depth}"),
        subquestions=words.count("subquestion", len(plan.subquestions)),
        rounds=words.count("round", assessment.rounds),
        items=words.count("item", sum(item.status != ItemStatus.LEAD for item in assessment.items)),
        counting=f"{len(assessment.counting):,}",
        sources=words.count("independent", draft.independent_sources),
    )
    has_reprints = any(topic.reprints for topic in assessment.topics.values())
    return words.sentences(scope, words("method.coverage"), words("method.reprints") if has_reprints else "")


def _rechecked(draft: Draft) -> str:
    words, rechecks = draft.words, draft.rechecks
    results = list(filter(None, map(rechecks.of, rechecks.quotes))) if rechecks.has_results else []
    if not results:
        return words("method.unrechecked")
    counts = rechecks.counts
    return words(
        "method.rechecked",
        by=words("list-comma").join(sorted({result.by for result in results})),
        quotes=words.count("quote", counts.total),
        found=counts.found,
        changed=counts.changed,
        unreachable=counts.unreachable,
        never=counts.never,
    )


def _verified(draft: Draft) -> str:
    assessment, words = draft.assessment, draft.words
    policy = assessment.plan.policy
    has_uncounted = sum(assessment.quotes.values()) > len(assessment.counting)
    return words.sentences(
        words("quotes", **assessment.quotes),
        words("method.with-set-aside") if has_uncounted else "",
        words("method.verified"),
        words("method.require-verified") if policy.require_verified else "",
        words("method.private") if policy.private_sources else "",
    )


def _audited(draft: Draft) -> str:
    words, headline = draft.words, draft.appraisal.headline
    statements = draft.appraisal.statements
    if not statements:
        return words("method.no-statements")
    own = sum(statement.is_own for statement in statements)
    counts = words(
        "method.audited",
        n=headline.statements_audited,
        total=headline.statements,
        disputed=headline.statements_disputed,
    )
    return words.sentences(
        counts if headline.statements_audited else "",
        readers(draft),
        words("method.own", statements=words.count("statement", own)) if own else "",
        words("method.marks"),
    )


def readers(draft: Draft) -> str:
    words = draft.words
    if not draft.appraisal.audit.readers:
        return words("method.unaudited")
    return words("method.readers", readers=words("list-comma").join(draft.appraisal.audit.readers))


def _rounds(assessment: Assessment, words: Wording) -> Rounds:
    rounds = tallies(assessment)
    head = [[words(f"column.{name}")] for name in ("round", "searches", "added", "refused", "coverage")]
    rows = []
    for row in rounds:
        cells = (row.number or words("round.zero"), row.searches, row.added, row.refused, percent(row.coverage))
        rows.append([[str(cell)] for cell in cells])
    return Rounds([Table(head, rows)] if rows else [], [(row.number, row.coverage) for row in rounds])


def _ratings(assessment: Assessment, words: Wording) -> str:
    ways = Counter(map(_way_of_rating, assessment.counting))
    return words.sentences(
        words("method.ratings"),
        *(words(way, items=words.count("item", ways[way])) for way in _WAYS_OF_RATING if ways[way]),
        words("method.bands", minimum=assessment.plan.policy.min_relevance),
    )


def _way_of_rating(item: Evidence) -> str:
    by_axes, directly, not_at_all = _WAYS_OF_RATING
    if item.rating is None:
        return not_at_all
    return by_axes if item.relevance is None else directly
