"""A quick reader for the simple YAML that dr writes: one value a line, no comments, and two spaces of indent.

It takes only what has one obvious meaning. All else is `Unusual`, and is left to the YAML parser.
"""

import re
from typing import Any

_NULLS = ("", "~", "null", "Null", "NULL")
_KEY = re.compile(r"([a-z][a-z0-9_]{0,80}):(?: |\n|\Z)")
_BEFORE_A_KEY = re.compile(r"\n(?![ -])")
# YAML gives each of these a meaning at the start of a value.
_INDICATORS = frozenset("-?:,[]{}#&*!|>%@` ")
_DEEPEST = 4


class Bare(str):
    """A scalar that was written without quotes, and so may be meant as a number or a truth value."""

    __slots__ = ()


class Unusual(Exception):
    pass


def is_null(bare: str) -> bool:
    return bare in _NULLS


def blocks(text: str) -> list[str]:
    """Each key of a mapping with the lines of its value. The text has no line end at its start or end."""
    if "\n " in text or "\n-" in text:
        return _BEFORE_A_KEY.split(text)
    return text.split("\n")


def field(block: str, depth: int = 0) -> tuple[str, Any]:
    key = _KEY.match(block)
    if key is None or depth > _DEEPEST:
        raise Unusual
    value = block[key.end() :]
    if not key[0].endswith("\n"):
        return key[1], _scalar(value)
    if value.startswith("  "):
        value = _dedented(value[2:])
    elif not value.startswith("- "):
        raise Unusual
    return key[1], _sequence(value, depth + 1) if value.startswith("- ") else mapping(value, depth + 1)


def mapping(text: str, depth: int = 0) -> dict[str, Any]:
    pairs = [field(block, depth) for block in blocks(text)]
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise Unusual
    return fields


def _sequence(text: str, depth: int) -> list[Any]:
    entries = text.removeprefix("- ").split("\n- ")
    return [mapping(_dedented(entry), depth + 1) if _KEY.match(entry) else _scalar(entry) for entry in entries]


def _dedented(text: str) -> str:
    """Without the indent of every line after the first."""
    if text.count("\n") != text.count("\n  "):
        raise Unusual
    return text.replace("\n  ", "\n")


def _scalar(text: str) -> Any:
    if not text or not text.isprintable():
        raise Unusual
    first = text[0]
    if first in "'\"":
        return _quoted(text, first)
    if text == "[]":
        return []
    if first in _INDICATORS or text[-1] in ": " or ": " in text or " #" in text:
        raise Unusual
    return None if text in _NULLS else Bare(text)


def _quoted(text: str, mark: str) -> str:
    if len(text) < 2 or text[-1] != mark:
        raise Unusual
    inner = text[1:-1]
    if mark == "'" and "'" not in inner.replace("''", ""):
        return inner.replace("''", "'")
    if mark == '"' and '"' not in inner and "\\" not in inner:
        return inner
    raise Unusual
