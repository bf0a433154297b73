"""Compare two versions of a study."""

from collections.abc import Callable
from dataclasses import dataclass

from dr import limits
from dr.analysis.changes import Callout, Changes, compare
from dr.analysis.coverage import Assessment
from dr.api.opening import Opened, read_folder
from dr.errors import InputError
from dr.model import Evidence, Plan, Study
from dr.problems import UNREADABLE
from dr.quotes.passages import Piece, closest, surroundings
from dr.store import layout, revisions
from dr.store.cache import Cache
from dr.store.layout import StudyPath
from dr.store.repository import require_repository

_MOST_HINTS = 200


@dataclass
class Diff(Changes):
    question: str
    # The merge base, and the commit compared with it; None for the working folder.
    base: str
    head: str | None
    is_new_study: bool
    warnings: list[str]

    @property
    def is_empty(self) -> bool:
        lists = (self.subquestions, self.callouts, self.edited_prose, self.added, self.changed, self.removed)
        return not self.is_new_study and not any(lists) and self.coverage.before == self.coverage.after


def diff(study: StudyPath, base: str, head: str | None = None) -> Diff:
    """What changed in the answer since the merge base of `base` and `head` (by default, the working folder)."""
    location = layout.locate(study)
    repository = require_repository(location.root, "`dr diff`")
    if head is None and ".." in base:
        base, _, head = base.replace("...", "..").partition("..")
    tip = revisions.resolve(repository, head or "HEAD")
    fork = revisions.merge_base(repository, revisions.resolve(repository, base), tip)
    # Most files are the same on both sides, and one cache lets them be parsed once.
    cache = Cache(location)
    if head:
        tree = revisions.Revision(repository, location, tip)
        if not tree.has(location.plan):
            raise InputError(f"The study does not exist at {head}. Give a revision that has it.")
        after = Opened(location, tree, cache).require_readable(f" at {head}")
    else:
        after = read_folder(location, cache).require_readable()
        cache.save()
    warnings, before = after.warnings, None
    tree = revisions.Revision(repository, location, fork)
    if tree.has(location.plan):
        before = Opened(location, tree, cache)
        # A change that mends a broken study must still be open to review.
        warnings += [f"At the base, {found}" for found in before.problems if found.code in UNREADABLE][:5]
    nothing = Study(Plan("", "thorough", "en", ()), [], [], {}, {}, [])
    was = before.assessment if before else Assessment(nothing)
    changes = compare(was, after.assessment, _passages(before or after), _passages(after))
    if before and len({side.tree.read(layout.TEMPLATE, limits.TEXT_FILE_BYTES) for side in (before, after)}) > 1:
        changes.callouts.append(Callout("template-changed", "", "The report's template changed: it can hide sections."))
    question = after.study.plan.question
    return Diff(
        **vars(changes), question=question, base=fork, head=head and tip, is_new_study=not before, warnings=warnings
    )


def _passages(opened: Opened) -> Callable[[Evidence], list[Piece]]:
    hints = 0

    def passage(item: Evidence) -> list[Piece]:
        nonlocal hints
        text = opened.source_text(item.snapshot) if item.quote != "unchecked" else None
        if text is None:
            return []
        if item.spans:
            return surroundings(text, item.spans)
        hints += 1
        return [Piece(closest(text, item.excerpt), False)] if hints <= _MOST_HINTS else []

    return passage
