"""Reading CSL-JSON."""

from typing import Any

from dr.references.model import Record, first


def read_csl(documents: list[Any]) -> list[Record]:
    entries = []
    for document in documents:
        listed = document.get("items", [document]) if isinstance(document, dict) else document
        entries += listed if isinstance(listed, list) else [listed]
    return [
        _from_csl(entry) if isinstance(entry, dict) else Record(0, fault="It is not an object.") for entry in entries
    ]


def _from_csl(given: dict[str, Any]) -> Record:
    entry = {key.strip().lower(): value for key, value in given.items()}
    issued, authors = entry.get("issued"), entry.get("author")
    if isinstance(issued, dict):
        parts = issued.get("date-parts")
        has_parts = isinstance(parts, list) and parts and isinstance(parts[0], list)
        issued = (
            "-".join(str(part) for part in parts[0] if part) if parts and has_parts else first(issued, "raw", "literal")
        )
    names = [
        first(name, "literal") or ", ".join(filter(None, [first(name, "family"), first(name, "given")]))
        if isinstance(name, dict)
        else str(name)
        for name in (authors if isinstance(authors, list) else [])
    ]
    return Record(
        0,
        authors=names,
        published=str(issued or ""),
        isbn=first(entry, "isbn") if entry.get("type") == "book" else "",
        **{name: first(entry, name) for name in ("title", "abstract", "doi", "pmid", "url")},
    )
