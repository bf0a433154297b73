"""Does the prose lead to evidence that says what the prose says?"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dr.analysis import conflicts
from dr.analysis.coverage import CAUSES, Assessment
from dr.analysis.statements import Findings
from dr.base.text import count, shorten, some
from dr.model.evidence import Evidence
from dr.model.paths import findings_path
from dr.model.problems import Problem, problem
from dr.model.states import ItemStatus
from dr.model.study import SUMMARY
from dr.prose import figures
from dr.prose.document import Block, Bullets, Citation, Inlines, Link, Paragraph, Quotation, Table, flatten, plain_text
from dr.prose.parsing import Prose, parse
from dr.prose.statements import Scope

_QUOTED = re.compile(r"""“([^“”]+)”|"([^"]+)"|「([^「」]+)」|(?<!\w)['‘](\w[^'‘’]*)['’](?!\w)""")


class _Unit(NamedTuple):
    """A paragraph or a table row: the scope of a citation."""

    content: Inlines
    line: int
    is_quotation: bool = False


def parse_all(assessment: Assessment) -> dict[str, Prose]:
    """The prose that the report shows."""
    return {
        name: parse(text)
        for name, text in sorted(assessment.study.prose.items())
        if text.strip() and (name == SUMMARY or name in assessment.topics)
    }


def errors(assessment: Assessment, name: str, prose: Prose) -> Iterator[Problem]:
    """What stops a report from being compiled."""
    path = findings_path(name)
    for fault in sorted(set(prose.faults)):
        yield problem(fault.code, path, fault.message, fault.remedy, fault.line)
    for citation in prose.citations:
        for id in citation.ids:
            found = assessment.matching(id)
            if len(found) != 1:
                what = f"could mean {some([item.id for item in found], 3)}" if found else "is not recorded"
                remedy = "Cite as [@id] or [@a; @b], with ids from `dr evidence`."
                yield problem("citation-unknown", path, f"@{shorten(id, 80)} {what}.", remedy, citation.line)
            elif cause := assessment.cause(found[0]):
                message = f"@{id} does not count: {CAUSES[cause]}."
                remedy = "Cite other evidence, or remove the claim."
                yield problem("citation-not-counting", path, message, remedy, citation.line)


def paragraph_warnings(
    assessment: Assessment, findings: Findings, name: str, disputes: list[conflicts.Conflict]
) -> Iterator[Problem]:
    """The warnings on one findings file that are not about a single statement."""
    if name not in findings.prose:
        return
    path = findings_path(name)
    for scope in findings.scopes[name]:
        if scope.needs_citation:
            message = f"This paragraph cites nothing: “{shorten(plain_text(scope.content), 60)}”"
            remedy = "Add [@id], mark it as your judgement with {own}, or remove it."
            yield problem("paragraph-uncited", path, message, remedy, scope.line)
    yield from _unrecorded_links(assessment, path, findings.scopes[name])
    yield from _one_sided(assessment, name, findings.prose[name], disputes)
    if name == SUMMARY:
        yield from _summary_length(assessment.study.prose[name])


def _unrecorded_links(assessment: Assessment, path: str, scopes: list[Scope]) -> Iterator[Problem]:
    links = [
        (inline.url, scope.line)
        for scope in scopes
        for inline in flatten(scope.content)
        if isinstance(inline, Link) and inline.url.startswith("http")
    ]
    if not links:
        return
    recorded = {item.source for item in assessment.items if item.status != ItemStatus.LEAD}
    for url, line in links:
        if _source(assessment, url) not in recorded:
            message = f"{shorten(url, 120)} is linked, but no evidence from it is recorded."
            yield problem("link-unrecorded", path, message, "Record it and cite it, or drop the link.", line)


def _summary_length(text: str) -> Iterator[Problem]:
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    if not 5 <= len(lines) <= 8:
        message = f"The summary has {count(len(lines), 'line')}."
        yield problem(
            "summary-length", findings_path(SUMMARY), message, "Write 5 to 8, each a sentence or a list item."
        )


def warnings(assessment: Assessment, name: str, prose: Prose, disputes: list[conflicts.Conflict]) -> Iterator[Problem]:
    path = findings_path(name)
    asked = [assessment.plan.question, *(topic.subquestion.question for topic in assessment.topics.values())]
    recorded = {item.source for item in assessment.items if item.status != ItemStatus.LEAD}
    details: dict[str, str] = defaultdict(str)
    sources = {item.source for item in cited(assessment, prose.citations)}
    for item in assessment.items:
        if item.source in sources:
            details[item.source] += f" {item.title} {item.published}"
    for unit in _units(prose.blocks):
        yield from _unsupported(assessment, path, unit, asked, details)
        for link in flatten(unit.content):
            if isinstance(link, Link) and link.url[:4] == "http" and _source(assessment, link.url) not in recorded:
                message = f"{shorten(link.url, 120)} is linked, but no evidence from it is recorded."
                yield problem("link-unrecorded", path, message, "Record it and cite it, or drop the link.", unit.line)
    yield from _one_sided(assessment, name, prose, disputes)
    lines = sum(bool(line.strip()) and line[0] != "#" for line in assessment.study.prose[name].split("\n"))
    if name == SUMMARY and not 5 <= lines <= 8:
        remedy = "Write 5 to 8, each a sentence or a list item."
        yield problem("summary-length", path, f"The summary has {count(lines, 'line')}.", remedy)


def cited(assessment: Assessment, citations: Sequence[object]) -> list[Evidence]:
    ids = (id for citation in citations if isinstance(citation, Citation) for id in citation.ids)
    return [found[0] for found in map(assessment.matching, ids) if len(found) == 1]


def _source(assessment: Assessment, url: str) -> str:
    try:
        return assessment.source_at(url)
    except ValueError:
        return ""


def _units(blocks: Sequence[Block], is_quotation: bool = False) -> Iterator[_Unit]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield _Unit(block.content, block.line, is_quotation)
        elif isinstance(block, Quotation):
            yield from _units(block.blocks, True)
        elif isinstance(block, Bullets):
            for item in block.items:
                yield from _units(item, is_quotation)
        elif isinstance(block, Table):
            for offset, row in enumerate(block.rows, 2):
                yield _Unit([inline for cell in row for inline in (*cell, " ")], block.line + offset)


def _unsupported(
    assessment: Assessment, path: str, unit: _Unit, asked: list[str], details: dict[str, str]
) -> Iterator[Problem]:
    from dr.quotes.matching import Source

    inlines = list(flatten(unit.content))
    text = re.sub(r"https?://\S+", " ", plain_text(unit.content, with_code=False)).strip()
    if not any(isinstance(inline, Citation) for inline in inlines):
        if text and not text.endswith((":", "：")):
            message = f"This paragraph cites nothing: “{shorten(text, 60)}”"
            yield problem("paragraph-uncited", path, message, "Add [@id], or remove it.", unit.line)
        return
    items = cited(assessment, inlines)
    known = figures.supported(" ; ".join([*asked, *(f"{item.excerpt} ; {details[item.source]}" for item in items)]))
    missing = [figure.written for figure in figures.claimed(text) if figure[1:] not in known]
    if items and missing:
        message = f"None of the evidence cited here has the figure {some(missing)}."
        remedy = "Correct it, or record and cite the passage that gives it."
        yield problem("figure-unsupported", path, message, remedy, unit.line)
    whole = plain_text(unit.content)
    quotations = [whole] if unit.is_quotation else ["".join(groups) for groups in _QUOTED.findall(whole)]
    texts = [*asked, *(item.title for item in items), *(item.excerpt for item in items if not item.paraphrase)]
    for quotation in quotations:
        is_phrase = len(quotation.split()) >= 2 or (len(quotation) >= 4 and not quotation.isascii())
        if items and is_phrase and not any(Source(known).verify(quotation).spans for known in texts):
            message = f"None of the quotes cited here says “{shorten(quotation, 80)}”."
            remedy = "Quote it exactly, or drop the quotation marks."
            yield problem("quotation-unsupported", path, message, remedy, unit.line)


def _one_sided(
    assessment: Assessment, name: str, prose: Prose, disputes: list[conflicts.Conflict]
) -> Iterator[Problem]:
    used = {item.id for item in cited(assessment, prose.citations)}
    for dispute in disputes:
        ignored = [side for side in (dispute.one, dispute.other) if not any(item.id in used for item in side)]
        if len(ignored) == 1 or (ignored and name in conflicts.contested([dispute])):
            ids = some([f"@{item.id}" for side in ignored for item in side], 4)
            message = f"Sources disagree on “{shorten(dispute.subject, 80)}”, and the prose leaves out {ids}."
            yield problem("counter-evidence-ignored", findings_path(name), message, "Cite both sides.")
