"""Two wordings compared word by word. In a script without spaces, each character is a word."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from dr.base.text import is_unspaced, one_line, shorten
from dr.review.changes import FieldChange, WordRun
from dr.review.states import WordChangeKind

# Tibetan, Myanmar and Khmer.
_ALSO_UNSPACED = re.compile("[\u0f00-\u109f\u1780-\u17ff]")
_UNBROKEN = re.compile(r"(@[\w.-]*\w|\{own\}|\d+(?:[.,]\d+)+)")
_JOINERS = "\u200c\u200d"
# Beyond this many words, those that recur are not used as anchors, which keeps the time bounded.
_MOST_COMPARED_FULLY = 1_500
_MOST_RUNS_QUOTED = 4


def compared(before: str, after: str) -> list[WordRun]:
    """The kept and deleted runs make up `before`; the kept and added ones, `after`."""
    old, new = _words(before), _words(after)
    runs = []
    deleted, added = "", ""
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_COMPARED_FULLY)
    for operation, start, end, new_start, new_end in matcher.get_opcodes():
        text = "".join(old[start:end])
        is_gap_between_changes = text.isspace() and start > 0 and end < len(old)
        if operation == "equal" and not is_gap_between_changes:
            runs += [*_replacement(deleted, added), WordRun(text, WordChangeKind.KEPT)]
            deleted, added = "", ""
        else:
            deleted += text
            added += "".join(new[new_start:new_end])
    return [*runs, *_replacement(deleted, added)]


def _replacement(deleted: str, added: str) -> Iterator[WordRun]:
    if deleted:
        yield WordRun(deleted, WordChangeKind.DELETED)
    if added:
        yield WordRun(added, WordChangeKind.ADDED)


def _words(text: str) -> list[str]:
    words: list[str] = []
    for position, part in enumerate(_UNBROKEN.split(text)):
        if position % 2:
            words.append(part)
            continue
        goes_on = False
        for character in part:
            is_mark = character in _JOINERS or unicodedata.category(character).startswith("M")
            is_letter = character.isalnum() and not is_unspaced(character) and not _ALSO_UNSPACED.match(character)
            if words and (is_mark or (is_letter and goes_on)):
                words[-1] += character
            else:
                words.append(character)
                goes_on = is_letter
    return words


def in_brief(before: str, after: str) -> str:
    """Such as: it removes “a”, and adds “b”, “c”."""
    runs = compared(one_line(before), one_line(after))
    clauses = []
    for change, verb in ((WordChangeKind.DELETED, "removes"), (WordChangeKind.ADDED, "adds")):
        quoted = [f"“{shorten(run.text, 120)}”" for run in runs if run.change is change and run.text.strip()]
        if len(quoted) > _MOST_RUNS_QUOTED:
            quoted[_MOST_RUNS_QUOTED:] = ["and more"]
        if quoted:
            clauses.append(f"{verb} {', '.join(quoted)}")
    return "it " + ", and ".join(clauses) if clauses else "only its spacing differs"


def worded(value: Any) -> str:
    """A stored value as a person would write it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {worded(child)}" for key, child in value.items())
    if isinstance(value, list | tuple):
        return "; ".join(map(worded, value))
    return str(value)


def field_changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[FieldChange]:
    differing = (name for name in {**before, **after} if before.get(name) != after.get(name))
    return [FieldChange(name, worded(before.get(name)), worded(after.get(name))) for name in differing]
