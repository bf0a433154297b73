"""Compare two versions of a study."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from dr.analysis.coverage import Assessment
from dr.base import limits
from dr.base.errors import InputError
from dr.git.repository import Repository, require_repository
from dr.model.evidence import Evidence, Study
from dr.model.problems import UNREADABLE
from dr.model.states import QuoteStatus
from dr.model.study import Plan
from dr.quotes.passages import Piece, closest, surroundings
from dr.review.callouts import Callout
from dr.review.changes import Changes, compare
from dr.store import layout, revisions
from dr.store.layout import Location, StudyPath
from dr.workspace.cache import Cache
from dr.workspace.opening import Opened, read_folder

_MOST_HINTS = 200


@dataclass
class Diff(Changes):
    question: str
    # The merge base, and the commit compared with it; None for the working folder.
    base: str
    head: str | None
    is_new_study: bool
    is_deleted_study: bool
    warnings: list[str]

    @property
    def is_empty(self) -> bool:
        lists = (self.subquestions, self.callouts, self.other_changes, self.added, self.changed, self.removed)
        return not (self.is_new_study or self.is_deleted_study or any(lists))


class _Range(NamedTuple):
    repository: Repository
    fork: str
    tip: str
    is_working_folder: bool


def diff(study: StudyPath, base: str, head: str | None = None) -> Diff:
    """What changed in the answer since the merge base of `base` and `head` (by default, the working folder)."""
    location = layout.locate(study)
    result, _ = _diff(location, _range(location.root, base, head))
    if not result.question:
        raise InputError(f"The study exists neither at {base} nor at {head}. Give revisions that have it.")
    return result


def diff_all(folder: StudyPath, base: str, head: str | None = None) -> list[Diff]:
    """The same for every study in the repository around `folder`, deleted ones included."""
    span = _range(Path(folder or ".").resolve(), base, head)
    present = layout.studies_under(span.repository.top) + revisions.studies_at(span.repository, span.tip)
    results, seen = [], set()
    for location in dict.fromkeys([*present, *revisions.studies_at(span.repository, span.fork)]):
        if location not in seen:
            result, earlier = _diff(location, span)
            results += [result] * bool(result.question)
            seen.add(earlier)
    return results


def _range(folder: Path, base: str, head: str | None) -> _Range:
    repository = require_repository(folder, "`dr diff`")
    if head is None and ".." in base:
        start, _, head = base.replace("...", "..").partition("..")
        base = start or "HEAD"
    tip = revisions.resolve(repository, head or "HEAD")
    return _Range(repository, revisions.merge_base(repository, revisions.resolve(repository, base), tip), tip, not head)


def _diff(location: Location, span: _Range) -> tuple[Diff, Location]:
    """Also gives where the study was at the base."""
    # Most files are the same on both sides, and one cache lets them be parsed once.
    cache, before, after = Cache(location), None, None
    if not span.is_working_folder:
        if (tree := revisions.Revision(span.repository, location, span.tip)).exists:
            after = Opened(location, tree, cache).require_readable(f" at {span.tip[:12]}")
    elif os.path.lexists(location.plan_file):
        after = read_folder(location, cache).require_readable()
        cache.save()
    warnings = after.warnings if after else []
    if earlier := revisions.study_at(span.repository, location, span.fork, span.tip):
        before = Opened(earlier.location, earlier, cache)
        # A change that mends a broken study must still be open to review.
        warnings += [f"At the base, {found}" for found in before.problems if found.code in UNREADABLE][:5]
    nothing = Assessment(Study(Plan("", "thorough", "en", ())))
    was, now = (side.assessment if side else nothing for side in (before, after))
    changes = compare(was, now, _passages(before), _passages(after))
    if (
        before
        and after
        and len({side.tree.read(layout.TEMPLATE, limits.TEXT_FILE_BYTES) for side in (before, after)}) > 1
    ):
        changes.callouts.append(Callout("template-changed", "", "The report's template changed: it can hide sections."))
    result = Diff(
        **vars(changes),
        question=now.plan.question or was.plan.question,
        base=span.fork,
        head=None if span.is_working_folder else span.tip,
        is_new_study=before is None,
        is_deleted_study=after is None,
        warnings=warnings,
    )
    return result, before.location if before else location


def _passages(opened: Opened | None) -> Callable[[Evidence], list[Piece]]:
    hints = 0

    def passage(item: Evidence) -> list[Piece]:
        nonlocal hints
        text = opened.source_text(item.snapshot) if opened and item.quote != QuoteStatus.UNCHECKED else None
        if text is None:
            return []
        if item.spans:
            return surroundings(text, item.spans)
        hints += 1
        return [Piece(closest(text, item.excerpt), False)] if hints <= _MOST_HINTS else []

    return passage
