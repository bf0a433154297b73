"""The last overview of a study, with proof of which files it came from.

Agents ask for it after every step. While no file has changed, listing the files is all the work there is.
"""

import os
from array import array

from dr.analysis.overview import Overview
from dr.base import limits
from dr.base.errors import Unreadable
from dr.store.layout import PENDING, Location
from dr.store.trees import UNSETTLED, Folder, digest
from dr.workspace.cache_file import FEWEST_FILES, CacheFile

_MOST_REREAD = 500


def remember(location: Location, stamps: dict[str, int], digests: dict[str, str], overview: Overview) -> None:
    """A file too new for its stamp to be trusted is remembered by its content. With no digest, it was not read."""
    recent = {path: digests.get(path, "") for path, stamp in stamps.items() if stamp == UNSETTLED}
    if len(stamps) >= FEWEST_FILES and len(recent) <= _MOST_REREAD:
        recent[location.plan] = digests[location.plan]
        CacheFile(location.plan_file, "overview").save((_fingerprint(stamps, recent, overview), recent, overview))


def recall(location: Location) -> Overview | None:
    remembered = CacheFile(location.plan_file, "overview").load(tuple[str, dict[str, str], Overview])
    if remembered is None:
        return None
    fingerprint, recent, overview = remembered
    folder = Folder(location)
    stamps, links = folder.listing()
    if links or _fingerprint(stamps, recent, overview) != fingerprint or os.path.lexists(location.root / PENDING):
        return None
    try:
        files = ((known, folder.read(path, limits.PLAN_BYTES)) for path, known in recent.items() if known)
        return overview if all(data is not None and digest(data) == known for known, data in files) else None
    except Unreadable:
        return None


def _fingerprint(stamps: dict[str, int], recent: dict[str, str], overview: Overview) -> str:
    # Warnings name files as seen from the working folder.
    paths = sorted(stamps)
    settled = array("q", [stamps[path] for path in paths if path not in recent])
    return digest(os.fsencode("\0".join([os.getcwd() if overview[0].warnings else "", *paths])) + settled.tobytes())
