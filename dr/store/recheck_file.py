"""A file under rechecks/: who captured the sources again and what that showed, or notices from a retraction list."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from dr.base.errors import Unreadable
from dr.base.text import one_line, sha256, slug
from dr.model.item import state_reader
from dr.model.rechecks import Nature, Notice, RecheckFile, RecheckOutcome, RecheckResult, fingerprint
from dr.syntax import addresses, markdown_file, values
from dr.syntax.identity import source_key

T = TypeVar("T")

_HIGHEST_SEQUENCE = 999_999_999
_read_outcome = state_reader(RecheckOutcome)


def render(file: RecheckFile) -> tuple[str, str]:
    """The file's path and text. The path holds a hash, so two branches can both recheck."""
    fields = {
        "by": file.by,
        "at": file.at,
        "sequence": min(file.sequence, _HIGHEST_SEQUENCE),
        "results": [_result_fields(result, file.at) for result in file.results],
        "notices": [_notice_fields(notice) for notice in file.notices],
    }
    text = markdown_file.render(_given(fields), "")
    name = "-".join(filter(None, [file.at[:10], slug(file.by, 30), sha256(text)[:8]]))
    return f"rechecks/{name}.md", text


def _result_fields(result: RecheckResult, recorded_at: str) -> dict[str, Any]:
    fields = {
        "id": result.id,
        "url": result.url,
        "quote": result.quote,
        "result": result.result.value,
        "at": "" if result.at == recorded_at else result.at,
        "closest": result.closest,
        "reason": result.reason,
    }
    return _given(fields)


def _notice_fields(notice: Notice) -> dict[str, Any]:
    fields = {
        "url": notice.url,
        "nature": notice.nature.value,
        "date": notice.date,
        "notice_doi": notice.notice_doi,
        "reason": notice.reason,
    }
    return _given(fields)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


class _Fields:
    """The frontmatter or one entry of it, whose faults are reported with their place."""

    def __init__(self, fields: dict[str, Any], lines: dict[str, int], place: str = "", line: int = 1) -> None:
        self._values = {values.key_name(key): value for key, value in fields.items()}
        self._lines = {values.key_name(key): number for key, number in lines.items()}
        self._place = place
        self._line = line

    def has(self, name: str) -> bool:
        return not values.is_blank(self._values.get(name))

    def optional(self, name: str, reader: Callable[[Any], T], default: T) -> T:
        if not self.has(name):
            return default
        try:
            return reader(self._values[name])
        except ValueError as error:
            raise self._fault(name, str(error)) from None

    def required(self, name: str, reader: Callable[[Any], T], meaning: str) -> T:
        value = self.optional(name, reader, None)
        if value is None:
            raise self._fault(name, f"It is missing. Give {meaning}.")
        return value

    def entries(self, name: str) -> "list[_Fields]":
        line = self._lines.get(name, 1)
        listed: list[dict[str, Any]] = self.optional(name, _mappings, [])
        return [_Fields(entry, {}, f"`{name}`, entry {number}, ", line) for number, entry in enumerate(listed, 1)]

    def _fault(self, name: str, remedy: str) -> Unreadable:
        return Unreadable(f"{self._place}`{name}`:", remedy, self._lines.get(name, self._line), "invalid-value")


def parse(path: str, text: str) -> RecheckFile:
    file = markdown_file.parse(text)
    fields = _Fields(file.fields, file.lines)
    by = fields.required("by", _line, "the name of whoever made the capture")
    at = fields.required("at", values.timestamp, "the date of the recheck, such as 2026-05-06")
    return RecheckFile(
        by=by,
        at=at,
        path=path,
        sequence=fields.optional("sequence", lambda value: values.whole_number(value, 0, _HIGHEST_SEQUENCE), 0),
        results=tuple(_result(entry, by, at) for entry in fields.entries("results")),
        notices=tuple(_notice(entry) for entry in fields.entries("notices")),
    )


def _result(entry: _Fields, by: str, at: str) -> RecheckResult:
    if entry.has("excerpt"):
        quote = fingerprint(entry.optional("excerpt", values.text, ""))
    else:
        quote = entry.required("quote", _quote, "the words that were looked for, as the item has them")
    return RecheckResult(
        url=entry.required("url", _address, "the item's address"),
        quote=quote,
        result=entry.required("result", _read_outcome, "found, changed or unreachable"),
        by=by,
        at=entry.optional("at", values.timestamp, at),
        id=entry.optional("id", _line, ""),
        closest=entry.optional("closest", values.text, ""),
        reason=entry.optional("reason", _line, ""),
    )


def _notice(entry: _Fields) -> Notice:
    url = entry.required("url", _address, "the paper's DOI or address")
    return Notice(
        url=url,
        source=source_key(url),
        nature=entry.required("nature", _nature, "what the notice is, such as Retraction"),
        date=entry.optional("date", values.timestamp, "")[:10],
        notice_doi=entry.optional("notice_doi", _line, ""),
        reason=entry.optional("reason", _line, ""),
    )


def _mappings(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise ValueError("This is not a list of entries. Begin each with `- ` and give it `key: value` fields.")
    return value


def _line(value: Any) -> str:
    return one_line(values.text(value))


def _address(value: Any) -> str:
    return addresses.normalise(values.text(value))


def _quote(value: Any) -> str:
    """`dr` writes a fingerprint, and a person the words."""
    given = values.text(value)
    return given if re.fullmatch("[0-9a-f]{16}", given) else fingerprint(given)


def _nature(value: Any) -> Nature:
    natures = {nature.lower(): nature for nature in Nature}
    return natures[values.one_of(natures)(value)]
