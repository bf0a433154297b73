"""For whoever writes the findings: the evidence with its ids, and a way to save prose."""

from dataclasses import dataclass

from dr.analysis import conflicts
from dr.analysis.coverage import CAUSES, REJECTIONS, Assessment, Topic
from dr.base import limits
from dr.base.errors import InputError
from dr.base.text import clean
from dr.model import paths
from dr.model.evidence import Evidence
from dr.model.study import SUMMARY
from dr.store.layout import StudyPath
from dr.workspace.opening import open_study


@dataclass
class EvidenceItem:
    id: str
    subquestion_id: str
    path: str
    url: str
    title: str
    excerpt: str
    paraphrase: bool
    relevance: float | None
    stance: str
    claim: str
    quote: str
    snapshot: str
    note: str
    round: int
    fetched_at: str
    counts: bool
    # Why it does not count.
    set_aside: str
    conflicts_with: list[str]


@dataclass
class EvidenceList:
    # The wording of each sub-question listed, by id.
    subquestions: dict[str, str]
    items: list[EvidenceItem]
    total: int
    # Where the next page starts; None on the last one.
    next_offset: int | None
    warnings: list[str]


@dataclass
class FindingsWritten:
    path: str
    commit: str | None
    commit_error: str | None
    warnings: list[str]


def evidence(
    study: StudyPath = None,
    subquestion: str | None = None,
    *,
    include_all: bool = False,
    offset: int = 0,
    limit: int | None = None,
) -> EvidenceList:
    """The evidence that counts, strongest first. `include_all` adds leads and what is set aside."""
    opened = open_study(study)
    assessment = opened.assessment
    topics = [assessment.topics[opened.subquestion(subquestion)]] if subquestion else list(assessment.topics.values())
    items = [item for topic in topics for item in _listed(topic, include_all)]
    end = len(items) if limit is None else min(offset + limit, len(items))
    opposed = conflicts.opponents(assessment)
    return EvidenceList(
        subquestions={topic.id: topic.subquestion.question for topic in topics},
        items=[describe(assessment, item, opposed.get(item.id, [])) for item in items[offset:end]],
        total=len(items),
        next_offset=end if end < len(items) else None,
        warnings=opened.warnings,
    )


def _listed(topic: Topic, include_all: bool) -> list[Evidence]:
    return topic.ranked + ([entry.item for entry in topic.set_aside] + topic.leads if include_all else [])


def describe(assessment: Assessment, item: Evidence, conflicts_with: list[str]) -> EvidenceItem:
    cause = assessment.cause(item)
    reason = assessment.reason(item) if cause in REJECTIONS else ""
    copied = ("id", "subquestion_id", "path", "url", "title", "excerpt", "paraphrase", "stance", "claim", "quote")
    return EvidenceItem(
        **{name: getattr(item, name) for name in (*copied, "snapshot", "note", "round", "fetched_at")},
        relevance=item.rating,
        counts=not cause,
        set_aside=CAUSES.get(cause, "") + (f": {reason}" if reason else ""),
        conflicts_with=conflicts_with,
    )


def read_findings(study: StudyPath, name: str) -> str:
    """The prose of a sub-question, or of "summary". Empty when none is written."""
    opened = open_study(study)
    return opened.study.prose.get(name if name == SUMMARY else opened.subquestion(name), "")


def write_findings(study: StudyPath, name: str, text: str, *, commit: bool = True) -> FindingsWritten:
    """Replace the prose of a sub-question, or of "summary". Prose that would stop `compile` is refused."""
    from dr.analysis import prose_checks
    from dr.prose import parsing
    from dr.workspace.editing import editing

    text = clean(text).strip("\n") + "\n"
    if len(text.encode()) > limits.TEXT_FILE_BYTES:
        raise InputError(f"The text is larger than {limits.TEXT_FILE_BYTES // limits.MB} MB. Shorten it.")
    with editing(study, commit) as editor:
        name = name if name == SUMMARY else editor.before.subquestion(name)
        path, parsed = paths.findings_path(name), parsing.parse(text)
        if errors := list(prose_checks.errors(editor.before.assessment, name, parsed)):
            raise InputError("The findings were not written:", [str(found) for found in errors])
        editor.write(path, text.encode())
        after = editor.after.assessment
        editor.warnings += map(str, prose_checks.warnings(after, name, parsed, conflicts.declared(after)))
        saved = editor.save(f"Write {path}")
        return FindingsWritten(path, saved["commit"], saved["commit_error"], saved["warnings"])
