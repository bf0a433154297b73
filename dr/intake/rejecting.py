"""Mark evidence files as rejected, and take the mark off."""

from collections.abc import Iterable

from dr.model.evidence import Evidence
from dr.model.states import ItemStatus, Scope
from dr.workspace.editing import Editor


def reject_files(editor: Editor, files: Iterable[Evidence], reason: str, scope: Scope = Scope.SOURCE) -> None:
    """A file that already rejects its whole source goes on doing so."""
    for file in files:
        fields: dict[str, object] = {"status": ItemStatus.REJECTED, "reason": reason, "rejected_scope": None}
        if Scope.SOURCE in (scope, file.rejected_scope):
            fields["rejected_scope"] = Scope.SOURCE
        if file.status is ItemStatus.LEAD:
            fields["was_lead"] = True
        editor.set_fields(file.path, **fields)


def restore_files(editor: Editor, files: Iterable[Evidence]) -> None:
    """What was a lead when it was rejected becomes a lead again."""
    for file in files:
        was_lead = file.extra is not None and file.extra.get("was_lead")
        status = ItemStatus.LEAD if was_lead else None
        editor.set_fields(file.path, status=status, reason=None, rejected_scope=None, was_lead=None)
