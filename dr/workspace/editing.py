"""Change a study: lock, read, collect the changes, write them all or none, commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypedDict

from dr.analysis.coverage import Assessment
from dr.base import limits
from dr.base.text import count, one_line, percent, visible
from dr.git.repository import Repository, find_repository
from dr.model.evidence import Study
from dr.store import committing, journal, layout, locking, plan_file
from dr.store.layout import Location, StudyPath, locate
from dr.store.trees import Overlay, digest
from dr.syntax import addresses, markdown_file
from dr.syntax.decoding import decode
from dr.workspace.cache import Cache
from dr.workspace.opening import Opened, read_folder

_PRIVATE = b"# The plan's policy.private_sources keeps saved sources out of git.\n*\n!.gitignore\n"

_LATER = "The next dr command that writes will commit them, as will `dr commit`."
_AGAIN = "Run this command again to commit them."


@dataclass(kw_only=True)
class Saved:
    """What every change reports. With `commit_error` set, the files are saved and a later change commits them."""

    overall_coverage: float
    done: bool
    commit: str | None
    commit_error: str | None
    warnings: list[str] = field(default_factory=list)


class SavedFields(TypedDict):
    overall_coverage: float
    done: bool
    commit: str | None
    commit_error: str | None
    warnings: list[str]


class Editor:
    def __init__(self, opened: Opened, repository: Repository | None, commit: bool) -> None:
        self.location, self._repository, self._commit = opened.location, repository, commit
        self.warnings: list[str] = []
        self.changes: dict[str, bytes | None] = dict(opened.reader.migration)
        self.before = Opened(self.location, opened.tree, opened.cache) if self.changes else opened
        self._after: tuple[dict[str, bytes | None], Opened] = (dict(self.changes), self.before)
        if self.changes:
            self.warnings += opened.warnings
            self.warnings.append(
                f"The single-file plan is now a study in {self.location.root}: the folder, not the plan alone, holds "
                "the evidence. `dr export --format plan` gives the single file back."
            )

    def read(self, path: str) -> bytes | None:
        return Overlay(self.before.tree, self.changes).read(path, limits.PLAN_BYTES)

    def write(self, path: str, data: bytes | None) -> None:
        if data != self.read(path):
            self.changes[path] = data

    def set_fields(self, path: str, **fields: Any) -> None:
        self.write(path, markdown_file.with_fields(decode(self.read(path) or b""), fields).encode())

    @contextmanager
    def plan_document(self) -> Iterator[dict[str, Any]]:
        document = plan_file.PlanFile(self.location.plan, self.read(self.location.plan) or b"").document
        yield document
        self.write(self.location.plan, plan_file.render(document))

    @property
    def after(self) -> Opened:
        """The study as the changes so far would leave it."""
        if self._after[0] != self.changes:
            opened = Opened(self.location, Overlay(self.before.tree, dict(self.changes)), self.before.cache)
            self._after = dict(self.changes), opened.require_readable(" with this change, so nothing was written")
        return self._after[1]

    def save(self, subject: str, details: str = "", also: tuple[str, ...] = ()) -> SavedFields:
        """Write the changes and commit. `also` names files, such as a report, that only this commit takes."""
        after = self.after
        assessment, plan = after.assessment, self.location.plan
        self.write(plan, plan_file.with_done(self.read(plan) or b"", assessment.done))
        self._keep_sources_private(assessment.plan.policy.private_sources)
        journal.apply(self.location, self.changes)
        after.cache.save()
        # `done` has no bearing on what was read, so an agent's next question can be answered from memory.
        after.reader.digests[plan] = digest(self.read(plan) or b"")
        after.remember()
        message = "\n\n".join(filter(None, [one_line(subject), details, _standing(assessment)]))
        outcome = self._committed(after.study, message, also) if self._commit else committing.Outcome()
        unmended = [line for line in self.before.warnings if line in after.warnings]
        return SavedFields(
            overall_coverage=assessment.rounded_coverage,
            done=assessment.done,
            commit=outcome.commit,
            commit_error=outcome.error and f"{outcome.error} The files are saved. {_AGAIN if also else _LATER}",
            warnings=[*unmended, *self.warnings, *filter(None, [outcome.warning])],
        )

    def _keep_sources_private(self, private: bool) -> None:
        marker = self.read(layout.PRIVATE_MARKER)
        if private and marker is None:
            self.write(layout.PRIVATE_MARKER, _PRIVATE)
        elif not private and marker and marker.replace(b"\r", b"") == _PRIVATE:
            self.write(layout.PRIVATE_MARKER, None)

    def _committed(self, study: Study, message: str, also: tuple[str, ...]) -> committing.Outcome:
        cited = {addresses.local_file(item.url) for item in study.evidence if item.url[:5] == "file:"}
        files = [*also, *(path for path in sorted(cited) if path and self.location.is_plain_file(path))]
        private, written = study.plan.policy.private_sources, {*self.changes, *also}
        return committing.commit(self.location, self._repository, visible(message), written, files, private)


def _standing(assessment: Assessment) -> str:
    short = assessment.shortfalls
    sources = count(assessment.independent_sources, "independent source")
    rest = "Below target:\n" + "\n".join(f"- {line}" for line in short[:30]) if short else "Nothing is below target."
    return f"Coverage is {percent(assessment.coverage)}, from {sources}. {rest}"


@contextmanager
def locked(location: Location) -> Iterator[Repository | None]:
    repository = find_repository(location.root)
    with locking.writing(location, repository):
        journal.recover(location)
        yield repository


@contextmanager
def editing(study: StudyPath, commit: bool) -> Iterator[Editor]:
    location = locate(study)
    with locked(location) as repository:
        yield Editor(read_folder(location, Cache(location)).require_readable(), repository, commit)


def commit(study: StudyPath = None, message: str = "Update the study") -> Saved:
    """Commit hand edits to the study's own files, and anything that an earlier command could not commit."""
    with editing(study, commit=True) as editor:
        return Saved(**editor.save(message))
