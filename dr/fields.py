"""The fields of an item. Record files and evidence files are read by the same rules."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from dr import addresses, limits, values
from dr.model import AXES, STANCES, STATUSES, Item
from dr.plain_yaml import typed

UNKNOWN_DATE = "unknown"


def _scores(value: Any) -> dict[str, float] | None:
    if isinstance(value, str) and "=" in value:
        value = {axis: score for axis, _, score in (pair.partition("=") for pair in re.split(r";|,(?!\d)", value))}
    if not isinstance(value, dict):
        raise ValueError(f"{values.shown(value)} is not a mapping. Give any of {', '.join(AXES)}, each from 0 to 1.")
    scores, faults = {}, []
    for axis, score in value.items():
        try:
            if not values.is_blank(score):
                scores[values.one_of(AXES)(axis)] = values.share(score)
        except ValueError as error:
            faults.append(f"{axis}: {error}")
    if faults:
        raise ValueError(" ".join(faults))
    return {axis: scores[axis] for axis in AXES if axis in scores} or None


def _snapshot(value: Any) -> str:
    name = values.text(value).lower().removeprefix("sources/").removesuffix(".txt")
    if not re.fullmatch("[0-9a-f]{16}", name):
        raise ValueError(f"{values.shown(value)} is not the name of a saved source. Attach one with `dr snapshot`.")
    return name


def _doi(value: Any) -> str:
    found = re.search(addresses.DOI, values.text(value))
    if not found:
        raise ValueError(f"{values.shown(value)} is not a DOI. Write it as 10.1000/xyz, or leave it out.")
    return found[0]


READERS: dict[str, Callable[[Any], Any]] = {
    "id": values.name,
    "subquestion_id": values.text,
    "url": values.text,
    "title": values.text,
    "excerpt": lambda value: values.text(value, limits.EXCERPT_CHARS),
    "relevance": values.share,
    "scores": _scores,
    "fetched_at": lambda value: "" if value == UNKNOWN_DATE else values.timestamp(value),
    "round": lambda value: values.whole_number(value, 0, limits.HIGHEST_ROUND),
    "stance": values.one_of(STANCES),
    "claim": values.text,
    "contradicts": lambda value: values.texts(value, r"[;,]?\s+|[;,](?=[\w-]+(?:[;,]|$))"),
    "paraphrase": values.truth,
    "snapshot": _snapshot,
    "authors": lambda value: values.texts(value, ";"),
    "published": values.publication_date,
    "doi": _doi,
    "abstract": values.text,
    "status": values.one_of(STATUSES),
    "reason": values.text,
    "rejected_scope": values.one_of(("item", "source")),
    "note": values.text,
}
# Other words for a field. They are not read as that field, since they may mean something else, but draw a warning.
_SYNONYMS = {"quote": "excerpt", "snippet": "excerpt", "link": "url", "rating": "relevance", "score": "relevance"}


class Fault(NamedTuple):
    key: str
    message: str


class Fields(NamedTuple):
    item: Item
    # The fields that had a value, by their proper names, as given.
    given: dict[str, Any]
    errors: list[Fault]
    warnings: list[Fault]


def read_fields(entry: Mapping[str, Any], also: tuple[str, ...] = ()) -> Fields:
    """Read an item from a mapping. Keys named in `also` are left to the caller; other unknown keys are kept."""
    given: dict[str, Any] = {}
    read: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    errors, warnings = [], []
    for key, value in entry.items():
        name = key if key in READERS else values.key_name(key)
        if name not in READERS and name not in also:
            extra[key] = typed(value)
            if len(key) > 200:
                errors.append(Fault(key[:40], "This key is longer than 200 characters. Shorten it."))
            elif not values.is_blank(value) and (meant := _meant(name, also)):
                warnings.append(Fault(key, f"It is kept but has no effect. Did you mean `{meant}`?"))
        elif values.is_blank(value):
            continue
        elif given.setdefault(name, value) is not value and given[name] != value:
            errors.append(Fault(key, f"`{name}` is given twice with different values. Keep one."))
        elif name in READERS:
            try:
                read[name] = READERS[name](value)
            except ValueError as error:
                errors.append(Fault(key, str(error)))
    item = Item(**read, extra=extra or None)
    settle_status(item)
    return Fields(item, given, errors, warnings)


def settle_status(item: Item) -> None:
    if item.status == "accepted" and not item.excerpt and item.relevance is None and not item.scores:
        item.status = "lead"


@lru_cache(maxsize=1024)
def _meant(name: str, also: tuple[str, ...]) -> str:
    if name in AXES:
        return f"scores.{name}"
    return _SYNONYMS.get(name) or values.near_miss(name, [*READERS, *also])


def item_fields(item: Item) -> dict[str, Any]:
    """The fields that have a value, in the order files show them, followed by the unknown keys."""
    fields = {name: getattr(item, name) for name in READERS}
    kept = {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in fields.items()
        if (value is not None if name == "relevance" else value) and (name, value) != ("status", "accepted")
    }
    return kept | (item.extra or {})
