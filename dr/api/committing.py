"""Commit what was edited by hand."""

from dr.store.layout import StudyPath
from dr.workspace.editing import editing
from dr.workspace.saved import Saved


def commit(study: StudyPath = None, message: str = "Update the study") -> Saved:
    """Commit hand edits to the study's own files, and anything that an earlier command could not commit."""
    with editing(study, commit=True) as editor:
        return Saved(**editor.save(message))
