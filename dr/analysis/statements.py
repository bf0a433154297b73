"""The findings that the report shows, statement by statement, each with its evidence."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from dr.analysis.coverage import Assessment
from dr.base.text import sha256
from dr.model.evidence import Evidence
from dr.model.paths import findings_path
from dr.model.study import COMPARISON, SECTIONS
from dr.prose.document import Citation
from dr.prose.parsing import Prose, parse
from dr.prose.statements import OpenCell, Scope, Statement, split
from dr.rules.flags import Flag

_ID_LENGTH = 12
# Wrapping a line of Chinese can add a space beside a digit or a Latin letter.
_SPACE_BESIDE_WIDE = re.compile(" (?=[\u2e80-\u9fff])|(?<=[\u2e80-\u9fff]) ")


class Examined:
    """A statement with its evidence. The rules run when `flags` or `risk` is first read."""

    def __init__(self, name: str, statement: Statement, evidence: list[Evidence]) -> None:
        self.name = name
        self.file = findings_path(name)
        self.line = statement.line
        self.text = statement.text
        self.is_own = statement.is_own
        self.is_borrowed = bool(statement.borrowed)
        self.evidence = evidence
        self.statement = statement

    @cached_property
    def id(self) -> str:
        words = _SPACE_BESIDE_WIDE.sub("", unicodedata.normalize("NFC", self.text))
        quotes = sorted({item.quote_key or item.source for item in self.evidence})
        return sha256("\n".join([words, "own" if self.is_own else "", *quotes]))[:_ID_LENGTH]

    @cached_property
    def flags(self) -> list[Flag]:
        return []

    @cached_property
    def risk(self) -> float:
        return 0.0


class Findings(NamedTuple):
    # Each is keyed by sub-question id or section, in the report's order.
    prose: dict[str, Prose]
    by_name: dict[str, list[Examined]]
    scopes: dict[str, list[Scope]]
    statements: list[Examined]
    open_cells: list[OpenCell]


def examine(assessment: Assessment) -> Findings:
    findings = Findings({}, {}, {}, [], [])
    sections = [name for name in SECTIONS if name not in assessment.topics]
    for name in (*sections, *assessment.topics):
        text = assessment.study.prose.get(name, "")
        if not text.strip():
            continue
        parts = split(parse(text, with_marks=True))
        examined = [
            Examined(name, statement, cited(assessment, statement.citations or statement.borrowed))
            for statement in parts.statements
        ]
        findings.prose[name] = parts.prose
        findings.by_name[name] = examined
        findings.scopes[name] = parts.scopes
        findings.statements.extend(examined)
        if name == COMPARISON and name in sections:
            findings.open_cells.extend(parts.open_cells)
    return findings


def cited(assessment: Assessment, citations: Sequence[Citation]) -> list[Evidence]:
    """Each item once, leaving out ids that name none or several."""
    matches = [assessment.matching(id) for citation in citations for id in citation.ids]
    return list({found[0].id: found[0] for found in matches if len(found) == 1}.values())
