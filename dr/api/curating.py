"""Attach a saved source to evidence, correct evidence, withdraw it, and restore it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dr.base import limits
from dr.base.errors import InputError
from dr.base.text import count, some
from dr.intake import inputs, withdrawing
from dr.intake.withdrawing import Reviewed
from dr.model.states import QuoteStatus
from dr.store.layout import StudyPath
from dr.workspace.editing import editing
from dr.workspace.saved import Saved


@dataclass
class Attached(Saved):
    id: str
    # The saved source that the item has now.
    snapshot: str
    # As the given text shows it.
    quote: QuoteStatus
    # For a mismatch, the passage most like the quote.
    closest: str
    # False where the item keeps a better copy.
    saved: bool


@dataclass
class EditedItem:
    id: str
    subquestion_id: str
    path: str
    quote: QuoteStatus
    relevance: float | None
    counts: bool


@dataclass
class Edited(Saved):
    ids: list[str]
    items: list[EditedItem]


def snapshot(study: StudyPath, id: str, file: str | os.PathLike[str] | bytes, *, commit: bool = True) -> Attached:
    """Save a source for an item and check its quote.

    A mismatch is kept, and stops the item from counting, unless the item has a copy that verifies its quote.
    """
    from dr.documents import reading
    from dr.intake.attaching import attach

    name = "The source" if isinstance(file, bytes) else os.fspath(file)
    data = file if isinstance(file, bytes) else inputs.read_file(file, limits.DOCUMENT_BYTES)
    with editing(study, commit) as editor:
        item = editor.before.item(id)
        try:
            document = reading.from_file(data, name, item.url)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        tried, closest, is_saved = attach(editor, item, document)
        saved = editor.save(f"Save the source of {item.id}", f"Its quote is {tried.quote}.")
        return Attached(item.id, editor.after.item(item.id).snapshot, tried.quote, closest, is_saved, **saved)


def edit(study: StudyPath, ids: str | Sequence[str], fields: Mapping[str, Any], *, commit: bool = True) -> Edited:
    """Correct, rate or, with `subquestion_id`, move items. Ids stay.

    `fields` are those of a record file; None or "" removes one, and `scores` join those that an item has. A quote that
    would not match its saved source raises StudyError, and nothing is written.
    """
    from dr.intake import correcting

    correction = correcting.read_correction(fields)
    ids = [ids] if isinstance(ids, str) else list(ids)
    if not ids:
        raise InputError("Give the id of an item. `dr evidence` lists them.")
    with editing(study, commit) as editor:
        items = correcting.correct(editor, ids, correction)
        if not editor.changes:
            editor.warnings.append("That is what is recorded already, so nothing changed.")
        after = editor.after.assessment
        edited = [
            EditedItem(item.id, item.subquestion_id, item.path, item.quote, item.rating, not after.cause(item))
            for item in items
        ]
        what = items[0].id if len(items) == 1 else count(len(items), "item")
        saved = editor.save(f"Edit {what}", f"Fields: {some([*correction.fields, *correction.source], 20)}.")
        return Edited([item.id for item in items], edited, **saved)


def reject(study: StudyPath, target: str, reason: str, *, source: bool = False, commit: bool = True) -> Reviewed:
    """Withdraw an item by its id, or a whole source by its address or with `source`. The files are kept."""
    with editing(study, commit) as editor:
        return withdrawing.reject(editor, target, reason, source)


def accept(study: StudyPath, target: str, *, source: bool = False, commit: bool = True) -> Reviewed:
    """Restore a rejected item or source. Given the id of a lead with an excerpt or a rating, accept it as evidence."""
    with editing(study, commit) as editor:
        return withdrawing.accept(editor, target, source)
