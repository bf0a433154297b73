"""A round file: what one recording added, searched and refused."""

from typing import Any

from dr.base import limits
from dr.base.errors import Unreadable
from dr.base.text import sha256
from dr.model.study import Round, Search
from dr.syntax import markdown_file, values
from dr.syntax.plain_yaml import typed


def render(record: Round, note: str = "") -> tuple[str, str]:
    """The file's path and text. The path holds a hash, so two branches can both record the same round."""
    fields: dict[str, Any] = {
        "round": record.number,
        "recorded_at": record.recorded_at,
        "added": record.added,
        "duplicates": record.duplicates,
        "searches": [{"subquestion_id": search.subquestion_id, "query": search.query} for search in record.searches],
        "refused": record.refused,
        "input": record.input,
        "migrated": record.migrated,
    }
    text = markdown_file.render({key: value for key, value in fields.items() if value not in ("", False)}, note)
    return f"rounds/{record.number:03}-{sha256(text)[:8]}.md", text


def parse(path: str, text: str) -> Round:
    file = markdown_file.parse(text)
    fields = {values.key_name(key): (value, file.lines[key]) for key, value in file.fields.items()}
    fields.setdefault("round", (path.split("/")[1].partition("-")[0].removesuffix(".md"), 1))

    def read(name: str, reader: Any, default: Any) -> Any:
        value, line = fields.get(name, (None, 1))
        try:
            return default if values.is_blank(value) else reader(value)
        except ValueError as error:
            raise Unreadable(f"`{name}`:", str(error), line, "invalid-value") from None

    return Round(
        number=read("round", lambda value: values.whole_number(value, 0, limits.HIGHEST_ROUND), 0),
        path=path,
        recorded_at=read("recorded_at", values.timestamp, ""),
        added=read("added", lambda value: values.texts(value, ","), ()),
        duplicates=read("duplicates", lambda value: values.texts(value, ","), ()),
        searches=read("searches", lambda value: tuple(map(_search, _mappings(value))), ()),
        refused=read("refused", lambda value: tuple(map(typed, _mappings(value))), ()),
        input=read("input", values.text, ""),
        migrated=read("migrated", values.truth, False),
    )


def _mappings(value: Any) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise ValueError("This is not a list of entries. Begin each with `- ` and give it `key: value` fields.")
    return value


def _search(entry: dict[str, Any]) -> Search:
    if not entry.get("subquestion_id") or not entry.get("query"):
        raise ValueError("A search lacks `subquestion_id` or `query`. Give both.")
    return Search(values.text(entry["subquestion_id"]).lower(), values.text(entry["query"]))
