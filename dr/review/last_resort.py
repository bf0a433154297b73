"""When files differ and no rule has named anything, the two reports themselves are compared."""

from collections.abc import Iterator

from dr.base.errors import DrError
from dr.report import rendering
from dr.report.formats import Format
from dr.review import words
from dr.review.changes import OtherChange
from dr.review.states import OtherCode
from dr.workspace.opening import Opened

_MOST_LINES = 20


def report_changes(before: Opened, after: Opened) -> Iterator[OtherChange]:
    old, new = _report(before), _report(after)
    if old == new:
        return
    what = words.in_brief(_only_in(old, new), _only_in(new, old))
    if sorted(old) == sorted(new):
        what = "its lines are in another order"
    yield OtherChange(OtherCode.REPORT_CHANGED, "", f"The report changes in a way that dr has no name for: {what}.")


def _report(opened: Opened) -> list[str]:
    try:
        return rendering.render(opened, Format.MARKDOWN).decode().splitlines()
    except DrError:
        return ["(It cannot be compiled.)"]


def _only_in(lines: list[str], others: list[str]) -> str:
    known = set(others)
    return "\n".join([line for line in lines if line not in known][:_MOST_LINES])
