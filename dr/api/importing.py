"""Turn another tool's references into leads."""

import os
from dataclasses import dataclass

from dr.base import limits
from dr.base.errors import Unreadable
from dr.base.text import count, one_line, shorten
from dr.intake import inputs
from dr.intake.admission import admit
from dr.intake.entries import Submission
from dr.references import reading
from dr.references.model import as_leads
from dr.store.layout import StudyPath
from dr.workspace.editing import Saved, editing


@dataclass
class Skipped:
    index: int
    # None where the format has no lines to go by.
    line: int | None
    title: str
    reason: str


@dataclass
class Imported(Saved):
    added: int
    duplicates: int
    skipped: list[Skipped]
    # Always added + duplicates + the number skipped.
    records: int
    format: str
    ids: list[str]


def import_leads(
    study: StudyPath, file: str | os.PathLike[str] | bytes, subquestion: str, *, commit: bool = True
) -> Imported:
    """Add each record of a bibliography, or each source that a Markdown report cites, as a lead."""
    try:
        format, records = reading.read(
            file if isinstance(file, bytes) else inputs.read_file(file, limits.RECORD_FILE_BYTES)
        )
    except Unreadable as error:
        raise error.in_file("the input" if isinstance(file, bytes) else file) from None
    with editing(study, commit) as editor:
        subquestion = editor.before.subquestion(subquestion)
        submissions, skipped = [], []
        for index, (record, lead) in enumerate(zip(records, as_leads(records, subquestion), strict=True)):
            if record.fault or not (lead.url or lead.title):
                reason = one_line(record.fault) or "It has neither a title nor an address."
                skipped.append(Skipped(index, record.line or None, shorten(record.title, 120), reason))
            else:
                submissions.append(Submission(index, lead, {}, None))
        result = admit(editor.before.study, submissions)
        editor.changes |= result.files
        if skipped:
            editor.warnings.append(f"{len(skipped)} of {count(len(records), 'record')} skipped: see `skipped`.")
        saved = editor.save(f"Import {count(len(result.added), 'lead')} for {subquestion}")
    ids = [lead.id for lead in result.added]
    return Imported(len(ids), len(result.duplicates), skipped, len(records), format, ids, **saved)
