"""What each file of a study parsed to, kept outside the study so that a large one opens quickly.

An entry is used only while the file's stamp or its content is unchanged, so the cache cannot change a result.
"""

from msgspec import Struct

from dr.model.evidence import Evidence
from dr.model.problems import Problem
from dr.model.states import SnapshotState
from dr.model.study import Round
from dr.store.layout import Location
from dr.workspace.cache_file import FEWEST_FILES, CacheFile


class Entry(Struct, gc=False, array_like=True):
    stamp: int
    digest: str
    evidence: Evidence | None = None
    round: Round | None = None
    snapshot_state: SnapshotState = SnapshotState.NONE
    problems: tuple[Problem, ...] = ()


class Cache:
    """With no location, it lives in memory only."""

    def __init__(self, location: Location | None = None) -> None:
        self._file = CacheFile(location.plan_file, "files") if location else None
        self.entries: dict[str, Entry] = (self._file and self._file.load(dict[str, Entry])) or {}
        self.is_stale = False

    def save(self) -> None:
        if self._file and self.is_stale and len(self.entries) >= FEWEST_FILES:
            self._file.save(self.entries)
            self.is_stale = False
