"""The executive summary of a study whose host has written none."""

import re

from dr.analysis.conflicts import Conflict
from dr.analysis.coverage import Assessment, Topic, strongest_first
from dr.base.text import one_line, percent, shorten
from dr.model.evidence import Evidence
from dr.prose.document import Block, Bullets, Inline, Paragraph, Styled
from dr.report.citations import Citations
from dr.report.wording import Wording

_MOST_FINDINGS = 4
_EXCERPT_CHARS = 320


def summary(assessment: Assessment, conflicts: list[Conflict], citations: Citations, words: Wording) -> list[Block]:
    answered = [topic for topic in assessment.topics.values() if topic.counting]
    strongest = sorted(answered, key=lambda topic: strongest_first(topic.ranked[0])[:2])[:_MOST_FINDINGS]
    lines = [_finding(topic, conflicts, citations, words) for topic in answered if topic in strongest]
    topics = assessment.topics.values()
    sources, rounds = (
        words.count("independent", assessment.independent_sources),
        words.count("round", assessment.rounds),
    )
    short, subquestions = sum(topic.is_short for topic in topics), words.count("subquestion", len(topics))
    possible = sum(conflict.kind == "possible" for conflict in conflicts)
    counts = [(len(conflicts) - possible, "conflict"), (possible, "possible")]
    disputes = words("comma").join(words.count(noun, number) for number, noun in counts if number)
    closing = [
        *([] if lines else [words("summary.nothing")]),
        words("summary.coverage", coverage=percent(assessment.coverage), sources=sources, rounds=rounds),
        words("summary.done") if assessment.done else words("summary.gaps", short=short, subquestions=subquestions),
        words("summary.conflicts", conflicts=disputes) if disputes else words("summary.no-conflicts"),
        words("quotes", **assessment.quotes),
    ]
    lines += ([line] for line in closing)
    return [Bullets([[Paragraph(line)] for line in lines])]


def _finding(topic: Topic, conflicts: list[Conflict], citations: Citations, words: Wording) -> list[Inline]:
    question = [Styled("strong", [topic.subquestion.label])]
    for conflict in conflicts:
        if conflict.kind != "possible" and any(
            item.subquestion_id == topic.id for item in conflict.one + conflict.other
        ):
            one, other = (min(side, key=strongest_first) for side in (conflict.one, conflict.other))
            first, second = _gist(one, citations, words), _gist(other, citations, words)
            return words.inlines("summary.contested", question=question, one=first, other=second)
    item = next((item for item in topic.ranked if item.excerpt), topic.ranked[0])
    line: list[Inline] = [*question, " ", *_gist(item, citations, words)]
    sides = (
        pair for conflict in conflicts for pair in ((conflict.one, conflict.other), (conflict.other, conflict.one))
    )
    if differing := [other[0] for own, other in sides if item in own]:
        line += words.inlines("summary.differs", notes=citations.notes(differing[:3]))
    return line


def _gist(item: Evidence, citations: Citations, words: Wording) -> list[Inline]:
    key = "summary.no-excerpt" if not item.excerpt else "summary.paraphrase" if item.paraphrase else "quoted"
    return [words(key, text=_opening(item.excerpt or item.label)), citations.note(item)]


def _opening(excerpt: str) -> str:
    """Cut at the end of a sentence where there is one, since half a sentence can mislead."""
    text = one_line(excerpt)
    if len(text) <= _EXCERPT_CHARS:
        return text
    ends = [found.end() for found in re.finditer(r"(?<=\w{3})[.?!](?= [A-Z])|[。？！]", text[: 2 * _EXCERPT_CHARS])]
    fitting = [end for end in ends if end <= _EXCERPT_CHARS][-1:] or ends[:1]
    return text[: fitting[0]] + " […]" if fitting else shorten(text, 2 * _EXCERPT_CHARS)
