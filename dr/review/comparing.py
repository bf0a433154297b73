"""Puts every rule to two versions of a study."""

from collections.abc import Iterator

from dr.analysis.support import lost_support
from dr.review import items, plans, second_captures, sources, stored_files, verdicts
from dr.review.callouts import item_callouts
from dr.review.changes import Callout, Diff, OtherChange
from dr.review.states import ItemChangeKind, OtherCode
from dr.review.stored_files import StoredChange
from dr.workspace.opening import Opened


def compare(before: Opened, after: Opened, changed_files: list[StoredChange], diff: Diff) -> None:
    """Fills in `diff`. A study that is not there has a plan with no question, and no files."""
    diff.files = [file.listed for file in changed_files]
    diff.subquestions = list(plans.shifts(before.appraisal, after.appraisal))
    _compare_items(before, after, diff)
    if diff.is_deleted_study:
        return
    if before.study.findings or after.study.findings:
        _compare_findings(before, after, diff)
    if before.study.plan.question:
        for found in _edits(before, after):
            diff.tell(found)
    for found in stored_files.explained(changed_files, before, after, diff):
        diff.tell(found)


def _compare_items(before: Opened, after: Opened, diff: Diff) -> None:
    for item in items.item_changes(before, after):
        if item.change is ItemChangeKind.ADDED:
            diff.added.append(item)
        elif item.change is ItemChangeKind.DELETED:
            diff.removed.append(item)
        else:
            diff.changed.append(item)
    diff.references = list(sources.reference_changes(before.assessment, after.assessment, diff.changed))


def _compare_findings(before: Opened, after: Opened, diff: Diff) -> None:
    from dr.review import statements

    was, now = before.appraisal, after.appraisal
    rewordings = statements.rewordings(was, now)
    diff.statements = list(map(statements.statement_change, rewordings))
    diff.confidence = list(statements.confidence_changes(was, now))
    diff.unsupported_prose = lost_support(was, now)
    diff.verdicts = list(verdicts.verdict_changes(was, now))
    diff.callouts += statements.made_own(rewordings)
    diff.callouts += verdicts.verdict_callouts(diff.verdicts, now)


def _edits(before: Opened, after: Opened) -> Iterator[Callout | OtherChange]:
    yield from plans.plan_changes(before.assessment, after.assessment)
    if bool(before.reader.migration) != bool(after.reader.migration):
        place = "into the plan" if after.reader.migration else "out of the plan, into files of its own"
        yield OtherChange(OtherCode.PLAN_EDITED, "", f"Evidence was moved {place}.")
    yield from item_callouts(before.appraisal, after.appraisal)
    yield from sources.regroupings(before.assessment, after.assessment)
    yield from second_captures.result_changes(before.appraisal, after.appraisal)
    yield from second_captures.notice_changes(before.appraisal, after.appraisal)
