"""The parts that the short version of the report has in a form of its own."""

from dr.analysis.conflicts import Conflict
from dr.analysis.coverage import strongest_first
from dr.model.evidence import Evidence
from dr.prose.document import Block, Bullets, Inline, Paragraph, Styled
from dr.report import answers, methodology, omissions, sides
from dr.report.draft import Draft

_MOST_CONFLICTS = 10
_MOST_SOURCES_ON_A_SIDE = 3


def findings(draft: Draft) -> list[Block]:
    blocks: list[Block] = [answers.table(draft)]
    if statements := [assessed.answer for assessed in draft.appraisal.confidence.values() if assessed.answer]:
        from dr.report import verdicts

        blocks += verdicts.disputes(draft, statements)
    return blocks


def conflicts(draft: Draft) -> list[Block]:
    lines = [_conflict(conflict, draft) for conflict in draft.conflicts[:_MOST_CONFLICTS]]
    if len(draft.conflicts) > _MOST_CONFLICTS:
        lines.append([draft.words("brief.more", n=len(draft.conflicts) - _MOST_CONFLICTS)])
    return [Bullets([[Paragraph(line)] for line in lines])] if lines else []


def _conflict(conflict: Conflict, draft: Draft) -> list[Inline]:
    words = draft.words
    first, second = sides.headings(conflict, words)
    return words.inlines(
        "brief.conflict",
        subject=[Styled("strong", [words.as_sentence(sides.subject(conflict, words))])],
        first=[first],
        one=_side(conflict.one, draft),
        second=[second],
        other=_side(conflict.other, draft),
    )


def _side(items: list[Evidence], draft: Draft) -> list[Inline]:
    strongest: dict[str, Evidence] = {}
    for item in sorted(items, key=strongest_first):
        strongest.setdefault(item.source, item)
    cited = list(strongest.values())[:_MOST_SOURCES_ON_A_SIDE]
    return [draft.words.count("source", len(strongest)), *draft.citations.notes(cited)]


def gaps(draft: Draft) -> list[Block]:
    words = draft.words
    closing = words.sentences(words("brief.closing"), methodology.readers(draft), words("brief.rest"))
    return [*omissions.in_short(draft), Paragraph([Styled("em", [closing])])]
