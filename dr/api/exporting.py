"""A study in the formats of other tools."""

import csv
import io
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dr.analysis.coverage import CAUSES, Assessment
from dr.base import limits
from dr.base.errors import InputError
from dr.base.text import escape_controls_in_json, visible
from dr.model.evidence import Evidence
from dr.model.fields import item_fields
from dr.model.item import AXES, UNKNOWN_DATE
from dr.store import journal, layout
from dr.store.layout import StudyPath
from dr.syntax.values import folder_name
from dr.workspace.opening import Opened, open_study

FORMATS = ("evidence", "plan", "bibtex", "ris", "csl-json", "csv")
_CSV_FIELDS = (
    *("id", "subquestion_id", "url", "title", "excerpt", "paraphrase", "relevance", *AXES, "stance", "claim"),
    *(
        "contradicts",
        "status",
        "reason",
        "rejected_scope",
        "fetched_at",
        "round",
        "authors",
        "published",
        "doi",
        "note",
    ),
)


@dataclass
class Exported:
    content: bytes
    path: str | None
    warnings: list[str]


def export(study: StudyPath, format: str, *, out: StudyPath = None, leads: bool = False) -> Exported:
    """Export as one of FORMATS, also to the file `out` if it is given. Bibliographies list the cited sources."""
    if format not in FORMATS:
        raise InputError(f"{format!r} is not an export format. Use one of: {', '.join(FORMATS)}.")
    opened = open_study(study)
    if format == "evidence":
        # Encoded one at a time, as the saved sources can be very large.
        content = b"[\n" + b",\n".join(_encoded(_json(entry).rstrip()) for entry in _record_file(opened)) + b"\n]\n"
    elif format == "plan":
        content = _encoded(_json(_single_file_plan(opened)))
    else:
        assessment = opened.assessment
        content = _encoded(_table(assessment) if format == "csv" else _bibliography(assessment, format, leads))
    result = Exported(content, None, opened.warnings)
    if out is not None:
        path = opened.location.output(Path(os.path.abspath(out)))
        journal.replace_file(path, result.content)
        result.path = layout.shown_path(path)
    return result


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _json(value: Any) -> str:
    return escape_controls_in_json(json.dumps(value, ensure_ascii=False, indent=2)) + "\n"


def _entry(item: Evidence) -> dict[str, Any]:
    rating = {} if item.rating is None else {"relevance": item.rating}
    return item_fields(item) | rating | {"fetched_at": item.fetched_at or UNKNOWN_DATE, "round": item.round}


def _record_file(opened: Opened) -> Iterator[dict[str, Any]]:
    """Each saved source is given once; later items name it as their `snapshot`."""
    given = set()
    for item in opened.study.evidence:
        entry = _entry(item) | {"id": folder_name(item.id)}
        if item.snapshot and item.snapshot not in given and not opened.study.plan.policy.private_sources:
            if (text := opened.reader.source_text(item.snapshot)) is None:
                del entry["snapshot"]
            else:
                entry["source_text"] = text
                given.add(item.snapshot)
        yield entry


def _single_file_plan(opened: Opened) -> dict[str, Any]:
    from dr.store.migration import SET_ASIDE
    from dr.store.plan_file import PlanFile

    assessment, path = opened.assessment, opened.location.plan
    document = PlanFile(path, opened.tree.read(path, limits.PLAN_BYTES) or b"").document
    entries = {entry["id"]: entry for entry in document["subquestions"]}
    for topic in assessment.topics.values():
        entries[topic.id] |= {"question": topic.subquestion.question, "target_sources": topic.target, "sources": []}
    for item in sorted(assessment.items, key=lambda item: (item.round, item.fetched_at, item.id)):
        cause = assessment.cause(item)
        source = {"url": "", "title": "", "excerpt": ""} | _entry(item) | {"fetched_at": item.fetched_at}
        # The saved source stays behind, and with it the proof of a mismatch.
        source = {key: value for key, value in source.items() if key not in ("snapshot", "subquestion_id")}
        if cause == "mismatch":
            source |= {"status": "rejected", "reason": CAUSES[cause]}
        if item.subquestion_id in entries:
            key = "sources" if cause in ("", "low-relevance", "unverified") else SET_ASIDE
            entries[item.subquestion_id].setdefault(key, []).append(source)
    for entry in entries.values():
        entry["id"] = entry.pop("original_id", entry["id"])
    plan = assessment.plan
    top = {"question": plan.question, "depth": plan.depth, "created_at": plan.created_at}
    top_level = top | {"rounds": assessment.rounds, "done": assessment.done}
    return top_level | {
        key: value for key, value in document.items() if key not in (*top_level, "format", "migrated_sources")
    }


def _table(assessment: Assessment) -> str:
    from dr.syntax.tables import guard_formula

    def cell(value: Any) -> str:
        text = "; ".join(value) if isinstance(value, list) else "true" if value is True else str(value)
        return guard_formula(visible(text))

    # The byte-order mark is how Excel knows UTF-8.
    text = io.StringIO()
    text.write("\ufeff")
    writer = csv.writer(text)
    writer.writerow([*_CSV_FIELDS, "quote_status", "counts"])
    for item in assessment.items:
        fields = _entry(item) | (item.scores or {}) | {"status": item.status}
        counts = "no" if assessment.cause(item) else "yes"
        writer.writerow([*(cell(fields.get(name, "")) for name in _CSV_FIELDS), item.quote, counts])
    return text.getvalue()


def _bibliography(assessment: Assessment, format: str, leads: bool) -> str:
    from dr.references import writing
    from dr.report.citations import source_details

    by_source = defaultdict(list)
    for topic in assessment.topics.values():
        for item in topic.ranked + (topic.leads if leads else []):
            by_source[item.source].append(item)
    sources = [source_details(items) for items in by_source.values()]
    if format == "csl-json":
        return _json(writing.csl(sources))
    return writing.bibtex(sources) if format == "bibtex" else writing.ris(sources)
