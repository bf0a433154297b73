"""One reader for the working folder, a git revision, and a change that is not yet made."""

from collections import defaultdict
from operator import attrgetter

from msgspec import structs

from dr.base import limits, progress
from dr.base.errors import Unreadable
from dr.model import paths
from dr.model.evidence import Evidence, Study
from dr.model.problems import Problem, problem
from dr.model.states import SnapshotState
from dr.model.study import Plan, Policy
from dr.store import layout
from dr.store.plan_file import PlanFile
from dr.store.trees import UNSETTLED, Overlay, Tree, digest, refuse_link
from dr.syntax import snapshots
from dr.syntax.decoding import decode, refuse_conflict_markers
from dr.syntax.saved_text import SavedText
from dr.workspace.cache import Cache, Entry

_LIMITS = {"evidence": limits.TEXT_FILE_BYTES, "rounds": limits.ROUND_FILE_BYTES, "sources": limits.SOURCE_BYTES}
# Rewriting the cache costs about as much as hashing this many files again.
_WORTH_RESTAMPING = 50


def unreadable(path: str, error: Unreadable) -> Problem:
    return problem(error.code, path, error.message, error.remedy, error.line)


class Reader:
    """Reads once, on creation. `tree` is the study in format 1, even if it is stored as a single-file plan."""

    def __init__(self, tree: Tree, plan_path: str, cache: Cache) -> None:
        self.tree, self.plan_path, self._cache = tree, plan_path, cache
        self.migration: dict[str, bytes] = {}
        # Of each file that was read rather than taken from the cache.
        self.digests: dict[str, str] = {}
        self._problems: list[Problem] = []
        self._prose: dict[str, str] = {}
        self._restamped = 0
        plan = self._read_plan()
        entries = self._read_files()
        states = {paths.stem(path): entry.snapshot_state for path, entry in entries.items() if entry.snapshot_state}
        evidence = self._verified(entries, states)
        rounds = sorted((entry.round for entry in entries.values() if entry.round), key=attrgetter("number", "path"))
        self._problems += [found for entry in entries.values() if entry.problems for found in entry.problems]
        if self.migration:
            evidence = [self._in_plan(item) if item.path in self.migration else item for item in evidence]
        problems = sorted(set(self._problems), key=attrgetter("file", "line", "message"))
        self.study = Study(plan, evidence, rounds, self._prose, states, problems)

    def source_text(self, name: str) -> str | None:
        """A saved source, if it is there and unedited."""
        try:
            data = self.tree.read(paths.snapshot_path(name), limits.SOURCE_BYTES)
        except Unreadable:
            return None
        return None if data is None else snapshots.intact_text(name, data)

    def _read_plan(self) -> Plan:
        try:
            data = self.tree.read(self.plan_path, limits.PLAN_BYTES)
            if data is None:
                raise Unreadable("The study's plan is missing.", "Restore it from git, or delete the study's folders.")
            file, self.digests[self.plan_path] = PlanFile(self.plan_path, data), digest(data)
        except Unreadable as error:
            self._problems.append(unreadable(self.plan_path, error))
            return Plan("", "thorough", "en", (), Policy())
        self._problems += file.problems
        if file.is_single_file:
            from dr.store.migration import migrate

            files, problems = migrate(file)
            present = self.tree.listing().stamps
            self.migration = {path: data for path, data in files.items() if path not in present}
            self.tree = Overlay(self.tree, self.migration)
            self._problems += problems
        return file.plan

    def _in_plan(self, item: Evidence) -> Evidence:
        return structs.replace(item, path=self.plan_path, excerpt_line=1)

    def _read_files(self) -> dict[str, Entry]:
        stamps, links = self.tree.listing()
        self._problems += [unreadable(link, refuse_link(link)) for link in links]
        cached, entries, changed = self._cache.entries, {}, []
        for path, stamp in stamps.items():
            entry = cached.get(path)
            if entry is not None and entry.stamp == stamp != UNSETTLED:
                entries[path] = entry
            else:
                changed.append(path)
        for path in progress.track(changed, "Reading files"):
            try:
                if entry := self._read_file(path, stamps[path]):
                    entries[path] = entry
            except Unreadable as error:
                self._problems.append(unreadable(path, error))
        self._cache.entries = entries
        self._cache.is_stale |= self._restamped >= _WORTH_RESTAMPING
        return entries

    def _read_file(self, path: str, stamp: int) -> Entry | None:
        kind = layout.kind_of(path)
        if kind == "stray":
            remedy = "Move it out, or give it a name and place that dr reads, such as evidence/sq-001/NAME.md."
            self._problems.append(problem("stray-file", path, "This is no part of the study, and is not read.", remedy))
        if kind not in layout.FOLDERS:
            return None
        data = self.tree.read(path, _LIMITS.get(kind, limits.TEXT_FILE_BYTES))
        if data is None:
            return None
        self.digests[path] = digest(data)
        if kind == "findings":
            text = decode(data)
            refuse_conflict_markers(text)
            self._prose[paths.stem(path)] = text
            return None
        known = self._cache.entries.get(path)
        if known is not None and known.digest == self.digests[path]:
            self._restamped += known.stamp != stamp
            return structs.replace(known, stamp=stamp)
        self._cache.is_stale = True
        return _parse(kind, path, data, Entry(stamp, self.digests[path]))

    def _verified(self, entries: dict[str, Entry], states: dict[str, SnapshotState]) -> list[Evidence]:
        """All evidence, in the order of its paths, with quotes checked wherever a file or its saved source changed."""
        waiting = defaultdict(list)
        for entry in entries.values():
            item = entry.evidence
            if item is not None and item.snapshot and item.snapshot_state != states.get(item.snapshot, "missing"):
                waiting[item.snapshot].append((entry, item))
        if waiting:
            from dr.analysis import facts

            self._cache.is_stale = True
            for name in progress.track(waiting, "Checking quotes"):
                text = self.source_text(name) if states.get(name) == "intact" else None
                source = None if text is None else facts.SavedSource(SavedText(text))
                state = SnapshotState.EDITED if states.get(name) == "edited" else SnapshotState.MISSING
                for entry, item in waiting[name]:
                    entry.evidence = source.checked(item) if source else facts.without_source(item, state)
        return sorted((entry.evidence for entry in entries.values() if entry.evidence), key=attrgetter("path"))


def _parse(kind: str, path: str, data: bytes, entry: Entry) -> Entry:
    if kind == "sources":
        entry.snapshot_state = (
            SnapshotState.EDITED if snapshots.intact_text(paths.stem(path), data) is None else SnapshotState.INTACT
        )
    elif kind == "rounds":
        from dr.store import round_file

        entry.round = round_file.parse(path, decode(data))
    else:
        from dr.analysis import facts
        from dr.store import evidence_file

        item, line, problems = evidence_file.parse(path, decode(data))
        entry.evidence, entry.problems = facts.describe(item, path, line), tuple(problems)
    return entry
