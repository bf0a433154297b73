"""From an assessed study to the report model."""

from collections.abc import Sequence

from dr.analysis import checks, conflicts
from dr.analysis.coverage import Assessment
from dr.base.errors import StudyError
from dr.base.text import comparable, percent
from dr.model.study import SUMMARY
from dr.prose.document import Block, Heading, plain_text
from dr.report import findings
from dr.report.citations import Citations
from dr.report.methodology import methodology
from dr.report.model import Report, Section, SectionKey
from dr.report.omissions import omissions
from dr.report.summary import summary
from dr.report.wording import Wording


def build(assessment: Assessment, *, brief: bool = False, exact_dates: bool = False) -> Report:
    words, citations = Wording(assessment.plan.language), Citations(assessment)
    prose = _sound_prose(assessment, words)
    disputes = conflicts.declared(assessment)
    contested = conflicts.contested(disputes)
    disputes += conflicts.possible(assessment, disputes)
    topics = assessment.topics.values()
    # Built in reading order, which is what numbers the citations.
    parts: dict[str, Sequence[Block]] = {
        "summary": citations.resolve(prose.get(SUMMARY, ())) or summary(assessment, disputes, citations, words),
        "methodology": methodology(assessment, words),
        "findings": [
            findings.overview(assessment, contested, words),
            *(findings.finding(topic, prose.get(topic.id, ()), contested, citations, words) for topic in topics),
        ],
        **({"conflicts": findings.conflicts(disputes, citations, words)} if disputes else {}),
        "gaps": omissions(assessment, words),
    }
    covered, subquestions = sum(not topic.is_short for topic in topics), words.count("subquestion", len(topics))
    status = [
        words("status.done" if assessment.done else "status.partial"),
        words("status.coverage", coverage=percent(assessment.coverage)),
        words("status.targets", covered=covered, subquestions=subquestions),
        words.count("independent", assessment.independent_sources),
        *([words("status.contested", n=len(contested))] if contested else []),
    ]
    sections = [Section(SectionKey(key), words(f"heading.{key}"), blocks) for key, blocks in parts.items()]
    references = citations.references(words)
    return Report(assessment.plan.question, status, sections, references, disputes, contested, assessment, words)


def _sound_prose(assessment: Assessment, words: Wording) -> dict[str, Sequence[Block]]:
    """The host's prose. Raises if it, or a saved source, would make the report say what the files do not."""
    problems = list(checks.snapshot_errors(assessment.study))
    written: dict[str, Sequence[Block]] = {}
    if assessment.study.prose:
        from dr.analysis import prose_checks

        for name, prose in prose_checks.parse_all(assessment).items():
            problems += prose_checks.errors(assessment, name, prose)
            title = words("heading.summary") if name == SUMMARY else assessment.topics[name].subquestion.label
            written[name] = _without_title(prose.blocks, {comparable(title), name})
    if problems:
        raise StudyError("The report was not compiled. Mend these first:", [str(found) for found in problems[:100]])
    return written


def _without_title(blocks: list[Block], titles: set[str]) -> list[Block]:
    """The report gives the heading already."""
    first = blocks[0] if blocks else None
    return blocks[1:] if isinstance(first, Heading) and comparable(plain_text(first.content)) in titles else blocks
