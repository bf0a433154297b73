"""Open a study for reading."""

import os
from functools import cached_property, lru_cache

from dr.analysis import checks, standing
from dr.analysis.coverage import Assessment
from dr.analysis.overview import Overview
from dr.base.errors import InputError
from dr.base.resources import localised
from dr.base.text import count, some
from dr.model.evidence import Evidence
from dr.model.problems import UNREADABLE, Problem
from dr.store.layout import PENDING, Location, StudyPath, locate
from dr.store.trees import Folder, Overlay, Tree
from dr.syntax.saved_text import SavedText
from dr.workspace import memo
from dr.workspace.cache import Cache
from dr.workspace.reader import Reader

_READ_ATTEMPTS = 8
_MOST_WARNINGS = 5


class Opened:
    def __init__(self, location: Location, tree: Tree, cache: Cache) -> None:
        self.location, self.cache = location, cache
        self.reader = Reader(tree, location.plan, cache)
        self.study, self.tree = self.reader.study, self.reader.tree
        self.saved_text = lru_cache(maxsize=8)(self._saved_text)

    def _saved_text(self, name: str) -> SavedText | None:
        stored = self.reader.source_text(name)
        return None if stored is None else SavedText(stored)

    def source_text(self, name: str) -> str | None:
        """The words of a saved source that is there and unedited. An item's `spans` are offsets into them."""
        saved = self.saved_text(name)
        return None if saved is None else saved.text

    @cached_property
    def assessment(self) -> Assessment:
        return Assessment(self.study)

    @cached_property
    def problems(self) -> list[Problem]:
        return [*self.study.problems, *checks.structural(self.study, self.location.plan)]

    @property
    def warnings(self) -> list[str]:
        lines = [self.describe(found) for found in self.problems[:_MOST_WARNINGS]]
        rest = len(self.problems) - len(lines)
        return lines + [f"`dr check` lists {count(rest, 'more problem')}."] * bool(rest)

    @cached_property
    def overview(self) -> Overview:
        return standing.overview(self.assessment, localised("starters", self.study.plan.language), self.warnings)

    def remember(self) -> None:
        if not self.reader.migration:
            memo.remember(self.location, self.tree.listing().stamps, self.reader.digests, self.overview)

    def describe(self, found: Problem) -> str:
        return f"{self.location.shown(found.file)}:{found.line}: {found.message} {found.remedy}"

    def require_readable(self, where: str = "") -> "Opened":
        if broken := [found for found in self.problems if found.code in UNREADABLE]:
            raise InputError(f"The study cannot be read{where}:", [self.describe(found) for found in broken[:100]])
        return self

    def item(self, id: str) -> Evidence:
        """The item with this id or unambiguous prefix."""
        found = self.assessment.matching(id.removeprefix("@"))
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{id!r} could mean {some([item.id for item in found], 5)}. Give more of the id.")
        raise InputError(f"No evidence has the id {id!r}. `dr evidence` lists the ids.")

    def subquestion(self, id: str) -> str:
        from dr.syntax import values

        try:
            return values.subquestion_id(id, [subquestion.id for subquestion in self.study.plan.subquestions])
        except ValueError as error:
            raise InputError(str(error)) from None


def read_folder(location: Location, cache: Cache) -> Opened:
    """Readers take no lock. If a change began or ended meanwhile, they read again."""
    for _ in range(_READ_ATTEMPTS):
        before = _generation(location)
        tree: Tree = Folder(location)
        if before[1]:
            from dr.store.journal import pending_changes

            tree = Overlay(tree, pending_changes(location))
        opened = Opened(location, tree, cache)
        if _generation(location) == before:
            break
    return opened


def _generation(location: Location) -> tuple[int, bool]:
    try:
        return location.root.stat().st_mtime_ns, os.path.lexists(location.root / PENDING)
    except OSError:
        return 0, False


def open_study(study: StudyPath, at: str | None = None) -> Opened:
    location = locate(study)
    if at is not None:
        from dr.git.repository import require_repository
        from dr.store import revisions

        repository = require_repository(location.root, "--at")
        tree = revisions.study_at(repository, location, revisions.resolve(repository, at))
        if tree is None:
            raise InputError(f"The study did not exist at {at}. `dr log` lists its commits.")
        return Opened(tree.location, tree, Cache()).require_readable(f" at {at}")
    opened = read_folder(location, Cache(location))
    opened.cache.save()
    return opened.require_readable()
