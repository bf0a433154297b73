"""Record evidence."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dr.base import limits
from dr.base.errors import Unreadable
from dr.intake import inputs, record_file
from dr.intake.entries import Validator
from dr.intake.rounds import Recorded, record_round
from dr.store.layout import StudyPath
from dr.workspace.editing import editing


def record(
    study: StudyPath,
    entries: Sequence[Mapping[str, Any]] | bytes | str | os.PathLike[str],
    *,
    round: int | None = None,
    folder: StudyPath = None,
    commit: bool = True,
) -> Recorded:
    """Record one round from a list of entries, a record file's path, or its bytes.

    Any invalid entry raises InputError and nothing is written. An entry whose quote is not in its source is listed in
    `refused`, and the rest are recorded. A `source_file` must be inside `folder`: by default the record file's own,
    or the working folder.
    """
    name: object = "the input"
    if isinstance(entries, str | os.PathLike):
        name = entries
        folder = folder or Path(entries).parent
        entries = inputs.read_file(entries, limits.RECORD_FILE_BYTES)
    try:
        given = record_file.parse(entries) if isinstance(entries, bytes) else record_file.Entries(list(entries), [], [])
    except Unreadable as error:
        raise error.in_file(name) from None
    del entries

    def place(index: int) -> str:
        return f"entry {index} (line {given.lines[index]})" if given.lines else f"entry {index}"

    with editing(study, commit) as editor:
        editor.warnings += given.warnings
        batch = Validator(editor.before.reader, Path(folder or "."), place).validate(given.entries)
        return record_round(editor, batch, place, round, joins_latest=False)


def add(study: StudyPath, entry: Mapping[str, Any], *, round: int | None = None, commit: bool = True) -> Recorded:
    """Record one item in the latest round. Its `source_file` may be anywhere."""

    def place(_: int) -> str:
        return "the item"

    with editing(study, commit) as editor:
        batch = Validator(editor.before.reader, None, place).validate([entry])
        return record_round(editor, batch, place, round, joins_latest=True)
