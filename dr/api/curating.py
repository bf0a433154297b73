"""Attach a saved source to evidence, withdraw evidence, and restore it."""

import os
from dataclasses import dataclass

from dr.analysis import facts
from dr.base import limits
from dr.base.errors import InputError
from dr.base.text import count, shorten
from dr.documents import reading as documents
from dr.intake import inputs
from dr.model import paths
from dr.model.evidence import Evidence
from dr.model.states import ItemStatus, QuoteStatus, Scope
from dr.quotes.passages import closest
from dr.store.layout import StudyPath
from dr.syntax import values
from dr.syntax.saved_text import SavedText
from dr.workspace.editing import Editor, Saved, editing


@dataclass
class Attached(Saved):
    id: str
    snapshot: str
    quote: str
    # For a mismatch, the passage most like the quote.
    closest: str


@dataclass
class Reviewed(Saved):
    ids: list[str]
    # "item" or "source"
    scope: str
    reopened: list[str]
    covered: list[str]


def snapshot(study: StudyPath, id: str, file: str | os.PathLike[str] | bytes, *, commit: bool = True) -> Attached:
    """Save a source's text, HTML or PDF for an item and check its quote. A mismatch is kept, and stops counting."""
    name = "The source" if isinstance(file, bytes) else os.fspath(file)
    data = file if isinstance(file, bytes) else inputs.read_file(file, limits.DOCUMENT_BYTES)
    try:
        document = documents.from_file(data, name)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    with editing(study, commit) as editor:
        item = editor.before.item(id)
        if editor.before.study.snapshots.get(document.name) != "intact":
            editor.changes[paths.snapshot_path(document.name)] = document.text.encode()
        for twin in item.files:
            details = {key: list(value) if key == "authors" else value for key, value in document.fill_in(twin).items()}
            editor.set_fields(twin.path, snapshot=document.name, **details)
        still_used = {other.snapshot for other in editor.after.study.evidence}
        for replaced in {twin.snapshot for twin in item.files} & editor.after.study.snapshots.keys() - still_used:
            editor.warnings.append(f"No item uses {paths.snapshot_path(replaced)} now; you may delete it.")
        judged = facts.SavedSource(SavedText(document.text)).checked(item)
        hint = closest(SavedText(document.text).text, item.excerpt) if judged.quote == QuoteStatus.MISMATCH else ""
        if judged.quote == QuoteStatus.MISMATCH:
            editor.warnings.append(f"The quote does not match: {judged.quote_remark}. The closest passage: “{hint}”")
        saved = editor.save(f"Save the source of {item.id}", f"Its quote is {judged.quote}.")
        return Attached(item.id, document.name, judged.quote, hint, **saved)


def reject(study: StudyPath, target: str, reason: str, *, source: bool = False, commit: bool = True) -> Reviewed:
    """Withdraw an item by its id, or a whole source by its address or with `source`. The files are kept."""
    try:
        reason = values.text(reason)
    except ValueError as error:
        raise InputError(f"reason: {error}") from None
    if not reason:
        raise InputError("The reason is empty. Say why: the report shows it.")
    with editing(study, commit) as editor:
        files, scope = _named(editor, target, source)
        # An item rejected for reasons of its own stays so when its source is restored.
        open_files = [
            file for file in files if file.status != ItemStatus.REJECTED or file.rejected_scope == Scope.SOURCE
        ]
        for file in (open_files or files) if scope == "source" else files:
            was_lead = {"was_lead": True} if file.status == ItemStatus.LEAD else {}
            whole = scope == "source" or file.rejected_scope == Scope.SOURCE
            editor.set_fields(
                file.path, status="rejected", reason=reason, rejected_scope="source" if whole else None, **was_lead
            )
        return _reviewed(editor, files, scope, "Reject", f"Reason: {shorten(reason, 2000)}")


def accept(study: StudyPath, target: str, *, source: bool = False, commit: bool = True) -> Reviewed:
    """Restore a rejected item or source. Given the id of a lead with an excerpt or a rating, accept it as evidence."""
    with editing(study, commit) as editor:
        files, scope = _named(editor, target, source)
        if files[0].source in editor.before.assessment.rejected_sources:
            if scope == "item":
                raise InputError(f"Its whole source is rejected. `dr accept {files[0].id} --source` restores that.")
            files = [file for file in files if file.rejected_scope == Scope.SOURCE]
        elif (
            scope == "item" and files[0].status == ItemStatus.LEAD and not files[0].excerpt and files[0].rating is None
        ):
            raise InputError(f"{files[0].id} is a lead with no excerpt or rating. Read it, and record what it says.")
        for file in files:
            if file.status == ItemStatus.REJECTED or (scope == "item" and file.status == ItemStatus.LEAD):
                status = "lead" if (file.extra or {}).get("was_lead") else None
                editor.set_fields(file.path, status=status, reason=None, rejected_scope=None, was_lead=None)
        if not editor.changes:
            editor.warnings.append(f"{target} was not rejected, so nothing changed.")
        return _reviewed(editor, files, scope, "Accept", "")


def _named(editor: Editor, target: str, whole_source: bool) -> tuple[list[Evidence], str]:
    assessment = editor.before.assessment
    try:
        source = "" if target.strip().lower() in assessment.by_id else assessment.source_at(target)
    except ValueError:
        source = ""
    if not source:
        item = editor.before.item(target)
        if not whole_source:
            return list(item.files), "item"
        source = item.source
    files = [file for file in assessment.files if file.source == source]
    if not files:
        raise InputError(f"Nothing is recorded from {target}. `dr evidence --all` lists what is.")
    return files, "source"


def _reviewed(editor: Editor, files: list[Evidence], scope: str, verb: str, details: str) -> Reviewed:
    before, after = editor.before.assessment, editor.after.assessment
    moved = [topic for id, topic in after.topics.items() if topic.is_short != before.topics[id].is_short]
    what = (
        files[0].id
        if scope == "item"
        else f"{shorten(files[0].url or files[0].title, 48)} ({count(len(files), 'item')})"
    )
    return Reviewed(
        ids=[file.id for file in files],
        scope=scope,
        reopened=[topic.id for topic in moved if topic.is_short],
        covered=[topic.id for topic in moved if not topic.is_short],
        **editor.save(f"{verb} {what}", details),
    )
