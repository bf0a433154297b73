"""Find everything that is wrong with a study."""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from dr.analysis import checks
from dr.analysis.coverage import Assessment
from dr.analysis.overview import QuoteCounts
from dr.base.errors import InputError
from dr.base.text import some
from dr.git.repository import find_repository
from dr.model.problems import Problem, problem
from dr.store import layout
from dr.store.layout import StudyPath
from dr.syntax import addresses
from dr.workspace.cache import Cache
from dr.workspace.opening import Opened, read_folder


@dataclass
class Checked:
    ok: bool
    quotes: QuoteCounts
    # Each `file` is relative to the study's folder, which is `study`.
    problems: list[Problem]
    study: str
    done: bool


def check(study: StudyPath = None, *, strict: bool = False, require_done: bool = False) -> Checked:
    """Read every file afresh and verify every quote. Never writes, and never uses the cache."""
    opened = read_folder(layout.locate(study), Cache())
    assessment, plan_path = opened.assessment, opened.location.plan
    problems = list(opened.study.problems)
    # With no plan to go by, every item would be reported as an orphan.
    if opened.study.plan.question:
        problems += checks.all_problems(assessment, plan_path, _missing_files(opened))
    if require_done and not assessment.done:
        message = f"The study is not done: {some(assessment.shortfalls) or 'it has no sub-questions'}."
        problems.append(problem("not-done", plan_path, message, "`dr iterate --print-fetches` says what to fetch."))
    problems.sort(key=lambda found: (found.severity, found.file, found.line))
    ok = not any(strict or found.severity == "error" for found in problems)
    return Checked(ok, _quotes(opened), problems, opened.location.shown("."), assessment.done)


def _quotes(opened: Opened) -> QuoteCounts:
    """With private sources the report calls every quote unchecked, but a check says what it saw."""
    if not opened.study.plan.policy.private_sources:
        return QuoteCounts(**opened.assessment.quotes)
    plan = opened.study.plan
    as_public = replace(opened.study, plan=replace(plan, policy=replace(plan.policy, private_sources=False)))
    return QuoteCounts(**Assessment(as_public).quotes)


def _missing_files(opened: Opened) -> set[str]:
    location = opened.location
    cited = {addresses.local_file(item.url) for item in opened.study.evidence} - {""}
    return {path for path in cited if not location.is_plain_file(path)}


def find_studies(folder: StudyPath = None) -> list[Path]:
    """The plan file of every study in the repository around `folder`, or under `folder` if it is in none."""
    start = Path(folder or ".").resolve()
    repository = find_repository(start)
    top = repository.top if repository else start
    if not top.is_dir():
        raise InputError(f"{folder} is not a folder. Give one that holds studies.")
    return [location.plan_file for location in layout.studies_under(top)]
