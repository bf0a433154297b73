"""Which files are one item, and which addresses are one source."""

from collections.abc import Iterable

from msgspec import structs

from dr.model.evidence import Evidence
from dr.model.states import ItemStatus

_QUOTE_RANK = {"verified": 0, "mismatch": 1, "unchecked": 2}


def connect(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For each name in a pair, the least of all the names it is connected to."""
    parent: dict[str, str] = {}

    def root(name: str) -> str:
        while (above := parent.setdefault(name, name)) != name:
            parent[name] = parent[above]
            name = parent[name]
        return name

    for one, other in pairs:
        lower, higher = sorted((root(one), root(other)))
        parent[higher] = lower
    return {name: root(name) for name in list(parent)}


def same_documents(evidence: Iterable[Evidence]) -> dict[str, str]:
    """An item that gives both an address and a DOI shows that they are one document."""
    return connect((item.source, item.doi_source) for item in evidence if item.doi_source not in ("", item.source))


def reprints(items: list[Evidence]) -> dict[str, str]:
    """Sources that share a saved text or a long quote, each with the source that stands for them all."""
    first: dict[str, str] = {}
    pairs = []
    for item in items:
        source = item.source
        if item.snapshot and (other := first.setdefault(item.snapshot, source)) != source:
            pairs.append((other, source))
        if item.long_quote and (other := first.setdefault(item.quote_key, source)) != source:
            pairs.append((other, source))
    return connect(pairs)


def identity(item: Evidence) -> tuple[str, str, str]:
    return item.subquestion_id, item.source, "lead" if item.status == ItemStatus.LEAD else item.quote_key


def merge_twins(evidence: list[Evidence]) -> list[Evidence]:
    merged: dict[tuple[str, str, str], Evidence] = {}
    twins: dict[tuple[str, str, str], list[Evidence]] = {}
    for item in evidence:
        key = identity(item)
        if (first := merged.setdefault(key, item)) is not item:
            twins.setdefault(key, [first]).append(item)
    return list((merged | {key: _merged(files) for key, files in twins.items()}).values())


def _merged(files: list[Evidence]) -> Evidence:
    files = sorted(files, key=lambda item: (_QUOTE_RANK[item.quote], item.round, item.id))
    rejected = next((item for item in files if item.status == ItemStatus.REJECTED), files[0])
    rated = min(files, key=lambda item: 2 if item.rating is None else item.rating)
    leaning = next((item for item in files if item.stance), files[0])
    return structs.replace(
        files[0],
        twins=tuple(files),
        round=min(item.round for item in files),
        rating=rated.rating,
        relevance=rated.relevance,
        scores=rated.scores,
        status=rejected.status,
        reason=rejected.reason,
        stance=leaning.stance,
        claim=leaning.claim,
        title=next((item.title for item in files if item.title), ""),
        extra={key: value for item in reversed(files) for key, value in (item.extra or {}).items()} or None,
        contradicts=tuple(sorted({target for item in files for target in item.contradicts})),
    )
