"""Everything that `dr check` has to say about a study that can be read."""

from collections.abc import Container, Iterator

from dr.analysis import checks, confidence, notes
from dr.analysis.appraisal import Appraisal
from dr.base.text import count, some
from dr.model.problems import Problem, problem


def all_problems(appraisal: Appraisal, plan_path: str, missing_files: Container[str]) -> Iterator[Problem]:
    """Errors, warnings and notes."""
    yield from checks.of_files(appraisal.assessment, plan_path, missing_files)
    yield from appraisal.citation_errors
    yield from prose_problems(appraisal)
    yield from appraisal.rechecks.problems()
    yield from notes.all_notes(appraisal)


def prose_problems(appraisal: Appraisal) -> Iterator[Problem]:
    """Those that do not stop a report."""
    if not appraisal.study.findings:
        return
    yield from paragraph_problems(appraisal)
    for standing in appraisal.audit.standings:
        yield from standing.problems()


def paragraph_problems(appraisal: Appraisal) -> Iterator[Problem]:
    """Those that are about more than one statement."""
    from dr.analysis import prose_checks

    for name in appraisal.findings.prose:
        yield from prose_checks.paragraph_warnings(appraisal.assessment, appraisal.findings, name, appraisal.conflicts)
    for id, assurance in appraisal.confidence.items():
        if assurance.is_above_ceiling:
            yield confidence.overreach(id, assurance)


def not_done(appraisal: Appraisal, plan_path: str) -> Iterator[Problem]:
    assessment = appraisal.assessment
    if not assessment.done:
        message = f"The study is not done: {some(assessment.shortfalls) or 'it has no sub-questions'}."
        yield problem("not-done", plan_path, message, "`dr iterate --print-fetches` says what to fetch.")


def not_audited(appraisal: Appraisal) -> Iterator[Problem]:
    """One for each file, at its first statement with no verdict."""
    lines: dict[str, list[int]] = {}
    for standing in appraisal.audit.standings:
        if standing.is_unaudited:
            lines.setdefault(standing.statement.file, []).append(standing.statement.line)
    for file, numbers in lines.items():
        message = f"No reader has given a verdict on {count(len(numbers), 'statement')} in this file."
        yield problem("not-audited", file, message, "`dr audit --print-statements` lists them.", numbers[0])
