"""What each file of a study parsed to, kept outside the study so that a large one opens quickly.

An entry is used only while the file's stamp or its content is unchanged, so the cache cannot change a result.
"""

import os
import sys
import time
import zlib
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

import msgspec
from msgspec import Struct

from dr.model import Evidence, Round
from dr.problems import Problem

# Set by a server that must keep to its own folder. An empty string turns the cache off.
folder_override: ContextVar[str | None] = ContextVar("folder_override", default=None)

_FEWEST_FILES = 32
_UNUSED_SECONDS = 30 * 24 * 3600


class Entry(Struct, gc=False, array_like=True):
    stamp: int
    digest: str
    evidence: Evidence | None = None
    round: Round | None = None
    snapshot_state: str = ""
    problems: tuple[Problem, ...] = ()


class Cache:
    """With no root, it lives in memory only."""

    def __init__(self, root: Path | None = None) -> None:
        self.entries: dict[str, Entry] = {}
        self.is_stale = False
        self._file: Path | None = None
        folder = _folder() if root else ""
        if root and folder:
            place = os.fsencode(root)
            self._file = Path(folder, f"{zlib.crc32(place):08x}{zlib.adler32(place):08x}.msgpack")
            self._seed = zlib.crc32(place + _code_signature())
            self._load(self._file)

    def _checksum(self, payload: bytes | memoryview) -> bytes:
        return zlib.crc32(payload, self._seed).to_bytes(4)

    def _load(self, file: Path) -> None:
        with suppress(OSError, msgspec.MsgspecError):
            data = memoryview(file.read_bytes())
            if data[:4] == self._checksum(data[4:]):
                self.entries = msgspec.msgpack.decode(data[4:], type=dict[str, Entry])

    def save(self) -> None:
        if self._file is None or not self.is_stale or len(self.entries) < _FEWEST_FILES:
            return
        temporary = self._file.with_suffix(f".{os.getpid()}.{id(self)}")
        try:
            payload = msgspec.msgpack.encode(self.entries)
            if not self._file.exists():
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                _prune(self._file.parent)
            with temporary.open("wb") as file:
                file.writelines([self._checksum(payload), payload])
            temporary.replace(self._file)
            self.is_stale = False
        except (OSError, ValueError, OverflowError):
            with suppress(OSError):
                temporary.unlink()


def _folder() -> str:
    chosen = folder_override.get()
    if chosen is None:
        chosen = os.environ.get("DR_CACHE_DIR")
    if chosen is not None:
        return chosen
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return os.path.join(base, "git-deep-research") if os.path.isabs(base) else ""


def _code_signature() -> bytes:
    """Another release, or an edit to this one, may parse the same file differently."""
    package = os.path.dirname(os.path.dirname(__file__))
    stamps = [
        (entry.name, entry.stat().st_size, entry.stat().st_mtime_ns)
        for folder in ("", "quotes", "store", "analysis")
        for entry in os.scandir(os.path.join(package, folder))
        if entry.name.endswith(".py")
    ]
    return repr((sys.version, sorted(stamps))).encode()


def _prune(folder: Path) -> None:
    for file in folder.glob("[0-9a-f]" * 16 + ".*"):
        is_ours = file.suffix == ".msgpack" or file.suffix[1:].isdigit()
        if is_ours and time.time() - file.stat().st_mtime > _UNUSED_SECONDS:
            file.unlink(missing_ok=True)
