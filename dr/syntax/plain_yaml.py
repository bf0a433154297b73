"""YAML without its surprises.

Reading keeps every scalar as text (`No`, `1:30` and `010` stay what they are) and refuses aliases and repeated keys.
Writing is done here because PyYAML's two dumpers give different bytes, and ids are hashes of those bytes.
"""

import json
import re
from typing import Any, NamedTuple

from dr.base import limits
from dr.base.errors import Unreadable
from dr.syntax import simple_yaml
from dr.syntax.simple_yaml import Bare as Bare

_KEYWORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
_PLAIN = r"(?:[^\W\d]|(?=\d+[acdf][0-9a-f]*$))(?:[^:#]++|:(?=\S)|(?<=\S)#)*(?<! )"


class Loaded(NamedTuple):
    value: Any
    # The line, counted from 1, of each key of a top-level mapping.
    lines: dict[str, int]


def load(text: str, first_line: int = 1) -> Loaded:
    try:
        return _load_simple(text, first_line)
    except simple_yaml.Unusual:
        return _load_any(text, first_line)


def _load_simple(text: str, first_line: int) -> Loaded:
    content = text.lstrip("\n")
    line = first_line + len(text) - len(content)
    content = content.removesuffix("\n")
    fields = simple_yaml.mapping(content)
    lines = {}
    for key, block in zip(fields, simple_yaml.blocks(content), strict=True):
        lines[key] = line
        line += block.count("\n") + 1
    return Loaded(fields, lines)


def _load_any(text: str, first_line: int) -> Loaded:
    import yaml

    try:
        return _compose(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), text, first_line)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or getattr(error, "reason", "it cannot be parsed")
        odd_space = re.search(r"(?m)^[ -]*(?:\t|[\w ]*:?\xa0)", text)
        raise Unreadable(
            f"This is not valid YAML: {cause}.",
            "Indent and separate with plain spaces, not tabs or no-break spaces."
            if odd_space
            else "Write one `key: value` per line, and put quotes around a value with a colon or a sign in it.",
            first_line + (min(mark.line, text.rstrip().count("\n")) if mark else 0),
        ) from None


def _compose(events: Any, text: str, first_line: int) -> Loaded:
    documents: list[Any] = []
    stack: list[Any] = [documents]
    keys: list[tuple[str, int] | None] = [None]
    lines: dict[str, int] = {}
    for event in events:
        kind, line = type(event).__name__, event.start_mark.line + first_line
        value: Any
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            message = "YAML aliases, anchors and tags are not read."
            raise Unreadable(message, "Write the value out, in quotes if it starts with *, & or !.", line)
        if kind == "ScalarEvent":
            is_key = isinstance(stack[-1], dict) and keys[-1] is None
            bare = not event.style and not is_key
            value = (None if simple_yaml.is_null(event.value) else Bare(event.value)) if bare else event.value
            if bare and text.startswith(" #", event.end_mark.index):
                _refuse_swallowed_text(text, event.end_mark.index, line)
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            if len(stack) > limits.NESTING:
                raise limits.too_deep(line)
            stack.append({} if kind == "MappingStartEvent" else [])
            keys.append(None)
            continue
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            value = stack.pop()
            keys.pop()
        else:
            continue
        if isinstance(stack[-1], list):
            stack[-1].append(value)
        elif (pending := keys[-1]) is None:
            if not isinstance(value, str):
                raise Unreadable("A key is not plain text.", "Put quotes around a value that starts with { or [.", line)
            keys[-1] = (value, line)
            if len(stack) == 2:
                lines.setdefault(value, line)
        else:
            key, key_line = pending
            if stack[-1].setdefault(key, value) != value:
                raise Unreadable(f"The key {key!r} is given twice with different values.", "Keep one.", key_line)
            keys[-1] = None
    documents = [document for document in documents if document is not None]
    return Loaded(documents[0] if len(documents) == 1 else documents or None, lines)


def _refuse_swallowed_text(text: str, end: int, line: int) -> None:
    """`title: Issue #12` would lose its number, as YAML takes that for a comment."""
    if text[end + 2 : end + 3].strip():
        raise Unreadable(
            "YAML would drop everything from the # on as a comment.",
            "Put quotes around the value, or a space after the # of a real comment.",
            line,
        )


def typed(value: Any) -> Any:
    """A loaded value with bare numbers and truth values converted, where that loses nothing."""
    if isinstance(value, dict):
        return {key: typed(child) for key, child in value.items()}
    if isinstance(value, list):
        return [typed(child) for child in value]
    if not isinstance(value, Bare):
        return value
    if re.fullmatch(r"true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,17})?", value):
        converted = json.loads(value)
        if json.dumps(converted) == value:
            return converted
    return str(value)


def dump(mapping: dict[str, Any]) -> str:
    return "".join(line + "\n" for line in _lines(mapping))


def _lines(value: Any) -> list[str]:
    lines = []
    if isinstance(value, dict) and value:
        for key, child in value.items():
            if isinstance(child, dict | list | tuple) and child:
                lines += [f"{_scalar(key)}:", *("  " + line for line in _lines(child))]
            else:
                lines.append(f"{_scalar(key)}: {_scalar(child)}")
    elif isinstance(value, list | tuple) and value:
        for child in value:
            first, *rest = _lines(child)
            lines += ["- " + first, *("  " + line for line in rest)]
    return lines or [_scalar(value)]


def _scalar(value: Any) -> str:
    if isinstance(value, float) and 0 < value < 1e-4:
        return f"{value:.20f}".rstrip("0").ljust(3, "0")
    if not isinstance(value, str):
        return json.dumps(value)
    if not value.isprintable():
        return '"' + "".join(map(_escaped, value)) + '"'
    if re.fullmatch(_PLAIN, value) and value.lower() not in _KEYWORDS:
        return value
    return "'" + value.replace("'", "''") + "'"


def _escaped(character: str) -> str:
    if character in '"\\\n\t':
        return json.dumps(character)[1:-1]
    if character.isprintable():
        return character
    code = 0xFFFD if "\ud800" <= character <= "\udfff" else ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
