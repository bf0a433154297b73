"""A diff for a reviewer, as Markdown for a pull request or as text for a terminal."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from dr.analysis.coverage import CAUSES
from dr.base.text import count, decimal, one_line, out_of, percent, shorten
from dr.model.item import band
from dr.model.states import QuoteStatus
from dr.report.markdown import code_span, escape
from dr.review.changes import ItemChange

if TYPE_CHECKING:
    from dr.api.reviewing import Diff

# A GitHub comment holds 65,536 characters. Counting bytes, and leaving room, is safe however it counts.
COMMENT_BYTES = 60_000
_MOST_LINES = 40
_SHIFTS = {
    "covered": "Newly covered",
    "reopened": "Reopened",
    "contested": "Newly contested",
    "no-longer-contested": "No longer contested",
    "added": "New sub-question",
}


def inert(text: str) -> str:
    """Escaped, and with a zero-width space in whatever GitHub would turn into a mention, a link or an emoji."""
    broken = re.sub(r"(?i)[@#](?=\w)|:(?=//|[a-z_+-]+:)|\b(?:www(?=\.)|gh(?=-\d))", "\\g<0>\u200b", one_line(text))
    return re.sub(r"^(\d*)([#>+=.)-])(?!\d)", r"\1\\\2", escape(broken))


class _Style(NamedTuple):
    text: Callable[[str], str]
    code: Callable[[str], str]
    strong: str
    marked: str
    heading: str
    subheading: str
    quote: str
    gap: str


_MARKDOWN = _Style(inert, code_span, "**{}**", "⟦<b>{}</b>⟧", "## {}", "### {}", "> {}", "\n\n")
_TEXT = _Style(one_line, one_line, "{}", "⟦{}⟧", "{}", "{}:", "    {}", "\n")


def as_text(diff: "Diff") -> str:
    return "\n\n".join([*_conclusions(diff, _TEXT, None), *_items(diff, _TEXT)]) + "\n"


def as_markdown(diff: "Diff", budget: int = COMMENT_BYTES) -> str:
    """Conclusions come first, so they are the last to be left out."""
    conclusions = list(_conclusions(diff, _MARKDOWN, _MOST_LINES))
    kept: list[str] = []
    size = 200
    for part in (*conclusions, *_items(diff, _MARKDOWN)):
        size += len(part.encode()) + 2
        if size > budget:
            total = len(diff.added) + len(diff.changed) + len(diff.removed)
            left_out = f"{total - max(len(kept) - len(conclusions), 0):,} of {count(total, 'item')}"
            if len(kept) < len(conclusions):
                left_out += " and some of the conclusions"
            kept.append(f"*Left out to fit a comment: {left_out}. Run `dr diff {diff.base[:12]}` to see all.*")
            break
        kept.append(part)
    return "\n\n".join(kept) + "\n"


def _conclusions(diff: "Diff", style: _Style, most: int | None) -> Iterator[str]:
    def listed(heading: str, lines: list[str]) -> Iterator[str]:
        shown = [f"- {line}" for line in lines[:most]]
        shown += [f"- and {len(lines) - len(shown)} more, left out"] * (len(lines) > len(shown))
        if lines:
            yield (style.subheading.format(heading) + style.gap if heading else "") + "\n".join(shown)

    def said(text: str) -> str:
        return style.text(shorten(text, 400))

    yield style.heading.format(said(diff.question))
    if diff.is_empty:
        yield f"Nothing changed in the answer. Coverage is {percent(diff.coverage.after)}."
        return
    coverage = style.strong.format(f"Coverage {percent(diff.coverage.before)} → {percent(diff.coverage.after)}")
    tally = f"{len(diff.added)} added, {len(diff.changed)} changed, {len(diff.removed)} deleted"
    yield " · ".join(
        [
            *["New study"] * diff.is_new_study,
            *["Study deleted"] * diff.is_deleted_study,
            coverage,
            *["done"] * diff.done,
            tally,
        ]
    )
    shifts = [
        f"{style.strong.format(label + ':')} {style.code(shift.id)} {said(shift.question)} "
        f"({out_of(shift.have, shift.target)})"
        for change, label in _SHIFTS.items()
        for shift in diff.subquestions
        if shift.change == change
    ]
    yield from listed("", shifts + [said(change) for change in diff.other_changes])
    lost = [f"{style.code(f'{found.file}:{found.line}')} {said(found.message)}" for found in diff.unsupported_prose]
    yield from listed("Prose that lost its support", lost)
    yield from listed(
        "Look closely: changes without new evidence", [said(callout.message) for callout in diff.callouts]
    )


def _items(diff: "Diff", style: _Style) -> Iterator[str]:
    for heading, items in (("Changed", diff.changed), ("Deleted", diff.removed), ("Added", diff.added)):
        opening = style.subheading.format(heading) + style.gap
        # What needs a reviewer most comes first, in case the list is cut.
        for item in sorted(items, key=lambda item: item.quote != QuoteStatus.MISMATCH):
            yield opening + style.gap.join(_item(item, style))
            opening = ""


def _item(item: ItemChange, style: _Style) -> Iterator[str]:
    rating = band(item.relevance) + ("" if item.relevance is None else f" {decimal(item.relevance)}")
    quote = "paraphrase, unchecked" if item.paraphrase else f"quote {item.quote}"
    labels = [item.change, style.code(item.subquestion_id), rating, quote, item.stance]
    yield f"{style.strong.format(style.code(item.id))} · " + " · ".join(filter(None, labels))
    indent = "  " if style is _TEXT else ""
    address = style.code(shorten(item.url, 300)) if item.url else ""
    yield indent + " · ".join(filter(None, [style.text(shorten(item.title, 200)), address]))
    if item.set_aside:
        reason = f" Reason: {style.text(shorten(item.reason, 400))}" if item.reason else ""
        yield f"{indent}Does not count: {CAUSES[item.set_aside]}.{reason}"
    edits = [
        f"{indent}- {style.text(edit.field[:60])}: "
        + " → ".join(style.text(shorten(value, 300)) or "(none)" for value in (edit.before, edit.after))
        for edit in item.fields[:20]
    ]
    if edits:
        yield "\n".join(edits)
    if item.quote != QuoteStatus.VERIFIED and item.excerpt:
        yield style.quote.format(style.text(shorten(item.excerpt, 1500)))
    if item.context:
        if item.quote == QuoteStatus.MISMATCH:
            yield indent + "The closest passage in the saved source:"
        passage = ""
        for piece in item.context:
            text = style.text(shorten(piece.text, 1500))
            passage += " " * piece.text[:1].isspace() + (style.marked.format(text) if piece.quoted else text)
            passage += " " * (piece.text[-1:].isspace() and bool(text))
        yield style.quote.format(passage)
