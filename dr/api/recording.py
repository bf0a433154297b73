"""Record evidence."""

import json
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dr.analysis.coverage import CAUSES
from dr.analysis.standing import STALLED
from dr.base import limits
from dr.base.errors import Unreadable
from dr.base.text import count, percent, sha256
from dr.intake import inputs, record_file
from dr.intake.admission import Admission, Duplicate, Refusal, admit
from dr.intake.entries import Batch, Validator
from dr.model.states import ItemStatus
from dr.model.study import Round
from dr.store import round_file
from dr.store.layout import StudyPath
from dr.syntax import values
from dr.workspace.editing import Editor, Saved, editing

Entries = Sequence[Mapping[str, Any]]


@dataclass
class Recorded(Saved):
    round: int
    added: int
    duplicates: int
    ids: list[str]
    refused: list[Refusal]
    already_recorded: list[Duplicate]
    searches: int
    # The saved source of each added item that has one. A later entry may give it as `snapshot`.
    snapshots: dict[str, str]
    stalled: bool


def record(
    study: StudyPath,
    entries: Entries | bytes | str | os.PathLike[str],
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
        name, folder = entries, folder or Path(entries).parent
        entries = inputs.read_file(entries, limits.RECORD_FILE_BYTES)
    try:
        given = record_file.parse(entries) if isinstance(entries, bytes) else record_file.Entries(list(entries), [], [])
    except Unreadable as error:
        raise error.in_file(name) from None
    del entries

    def place(index: int) -> str:
        return f"entry {index}" + (f" (line {given.lines[index]})" if given.lines else "")

    with editing(study, commit) as editor:
        editor.warnings += given.warnings
        return _record(editor, given.entries, place, Path(folder or "."), limits.check_round(round), joins_latest=False)


def add(study: StudyPath, entry: Mapping[str, Any], *, round: int | None = None, commit: bool = True) -> Recorded:
    """Record one item in the latest round. Its `source_file` may be anywhere."""
    with editing(study, commit) as editor:
        return _record(editor, [entry], lambda _: "the item", None, limits.check_round(round), joins_latest=True)


def _record(
    editor: Editor,
    entries: Entries,
    place: Callable[[int], str],
    folder: Path | None,
    asked: int | None,
    joins_latest: bool,
) -> Recorded:
    before = editor.before.study
    latest = max(before.round_numbers(), default=0)
    batch = Validator(editor.before.reader, folder, place).validate(entries)
    number = asked or limits.check_round(max(latest + (not joins_latest), 1)) or 1
    fingerprint, now = _fingerprint(batch), values.now()
    for entry in batch.submissions:
        entry.item.round = entry.item.round if "round" in entry.given else number
        entry.item.fetched_at = entry.item.fetched_at if "fetched_at" in entry.given else now
    result = admit(before, batch.submissions)
    # An empty recording with no round named is a new round that found nothing, however often it comes.
    last = asked or (latest if entries else None)
    is_repeat = any(old.number == last and old.input == fingerprint for old in before.rounds)
    if not result.added and last and (is_repeat or (joins_latest and not result.refused and not batch.searches)):
        number = last
    else:
        path, text = round_file.render(
            Round(
                number=number,
                recorded_at=now,
                added=tuple(item.id for item in result.added),
                duplicates=tuple(duplicate.id for duplicate in result.duplicates),
                searches=tuple(batch.searches),
                refused=tuple(result.refused_entries),
                input=fingerprint,
            )
        )
        editor.changes |= result.files | {path: text.encode("utf-8", "replace")}
    after = editor.after.assessment
    editor.warnings += batch.warnings + _remarks(editor, result, place) + [STALLED] * after.stalled
    subject = f"Round {number}: add {count(len(result.added), 'item')}, coverage {percent(after.coverage)}"
    return Recorded(
        round=number,
        added=len(result.added),
        duplicates=len(result.duplicates),
        ids=[item.id for item in result.added],
        refused=result.refused,
        already_recorded=result.duplicates,
        searches=len(batch.searches),
        snapshots={item.id: item.snapshot for item in result.added if item.snapshot},
        stalled=after.stalled,
        **editor.save(subject, _details(result, batch)),
    )


def _fingerprint(batch: Batch) -> str:
    given = [
        [entry.item.snapshot, {name: value for name, value in entry.given.items() if not name.startswith("source_")}]
        for entry in batch.submissions
    ]
    searches = [[search.subquestion_id, search.query] for search in batch.searches]
    return sha256(json.dumps([given, searches], sort_keys=True, default=str))[:12]


def _remarks(editor: Editor, result: Admission, place: Callable[[int], str]) -> list[str]:
    remarks = [
        f"{place(refusal.index)}, from {refusal.url}, was refused. {refusal.reason}" for refusal in result.refused
    ]
    noteworthy = (duplicate for duplicate in result.duplicates if duplicate.differs or duplicate.stays_rejected)
    remarks += (f"{place(duplicate.index)}: {duplicate.message}" for duplicate in noteworthy)
    after = editor.after.assessment
    for item in result.added:
        if item.status == ItemStatus.ACCEPTED and (cause := after.cause(item)):
            remarks.append(f"{item.id} is recorded but does not count: {CAUSES[cause]}.")
    return remarks[:50] + [f"{count(len(remarks) - 50, 'more remark')} left out."] * (len(remarks) > 50)


def _details(result: Admission, batch: Batch) -> str:
    added = Counter(item.subquestion_id for item in result.added)
    others = [
        count(len(batch.searches), "search", "searches") + " logged" if batch.searches else "",
        count(len(result.duplicates), "duplicate") if result.duplicates else "",
        count(len(result.refused), "quote") + " refused" if result.refused else "",
    ]
    lines = [f"{id}: {count(number, 'item')}" for id, number in sorted(added.items())] + others
    return "\n".join(f"- {line}" for line in lines if line)
