"""What changed in the answer between two versions of a study."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from dr.analysis import conflicts
from dr.analysis.appraisal import Appraisal
from dr.analysis.coverage import REJECTIONS, Assessment
from dr.analysis.support import lost_support
from dr.base.text import count
from dr.model.evidence import Evidence
from dr.model.fields import item_fields
from dr.model.problems import Problem
from dr.model.states import Cause
from dr.quotes.passages import Piece
from dr.review.callouts import Callout, callouts


@dataclass
class Shift:
    """A sub-question whose standing changed."""

    id: str
    question: str
    # "added", "covered", "reopened", "contested" or "no-longer-contested"
    change: str
    have: int
    target: int


@dataclass
class FieldChange:
    field: str
    before: str
    after: str


@dataclass
class Context:
    text: str
    quoted: bool


@dataclass
class ItemChange:
    id: str
    # "added", "edited", "rejected", "restored" or "deleted"
    change: str
    subquestion_id: str
    path: str
    url: str
    title: str
    excerpt: str
    paraphrase: bool
    relevance: float | None
    stance: str
    quote: str
    # Why the item does not count; empty when it does.
    set_aside: Cause
    reason: str
    fields: list[FieldChange] = field(default_factory=list)
    context: list[Context] = field(default_factory=list)


@dataclass
class Coverage:
    before: float
    after: float


@dataclass
class Changes:
    coverage: Coverage
    done: bool
    subquestions: list[Shift]
    unsupported_prose: list[Problem]
    callouts: list[Callout]
    other_changes: list[str]
    added: list[ItemChange]
    changed: list[ItemChange]
    removed: list[ItemChange]


Surroundings = Callable[[Evidence], list[Piece]]


def compare(before: Assessment, after: Assessment, was_in: Surroundings, is_in: Surroundings) -> Changes:
    old, new = ({file.id: file for file in side.files} for side in (before, after))
    added, changed, removed = [], [], []
    # In the order of their saved sources, so that each of those is read once.
    for file in sorted(new.values(), key=lambda file: file.snapshot):
        if file.id not in old:
            added.append(_item(after, file, "added", is_in))
            continue
        was, causes = old[file.id], (before.cause_of_file(old[file.id]), after.cause_of_file(file))
        if was == file and causes[0] == causes[1]:
            continue
        edits = _edits(was, file)
        rejections = [cause in REJECTIONS for cause in causes]
        if edits or causes[0] != causes[1]:
            change = "edited" if rejections[0] == rejections[1] else "rejected" if rejections[1] else "restored"
            changed.append(_item(after, file, change, is_in))
            changed[-1].fields = edits
    for file in sorted((old[id] for id in old.keys() - new.keys()), key=lambda file: (file.snapshot, file.id)):
        removed.append(_item(before, file, "deleted", was_in))
    for items in (added, changed, removed):
        items.sort(key=lambda item: (item.subquestion_id, item.id))
    return Changes(
        coverage=Coverage(before.rounded_coverage, after.rounded_coverage),
        done=after.done,
        subquestions=list(_shifts(before, after)),
        unsupported_prose=lost_support(Appraisal(before), Appraisal(after)),
        callouts=list(callouts(before, after)),
        other_changes=list(_other_changes(before, after)),
        added=added,
        changed=changed,
        removed=removed,
    )


def _shifts(before: Assessment, after: Assessment) -> Iterator[Shift]:
    was_contested, is_contested = (conflicts.contested(conflicts.declared(side)) for side in (before, after))
    for id, topic in after.topics.items():
        old = before.topics.get(id)
        happened = {
            "added": old is None and topic.is_short,
            "covered": not topic.is_short and (old is None or old.is_short),
            "reopened": topic.is_short and old is not None and not old.is_short,
            "contested": id in is_contested - was_contested,
            "no-longer-contested": id in was_contested - is_contested,
        }
        for change in filter(happened.get, happened):
            yield Shift(id, topic.subquestion.question, change, topic.have, topic.target)


def _other_changes(before: Assessment, after: Assessment) -> Iterator[str]:
    """Whatever else a reader of the report would see."""
    for name in sorted(before.study.prose.keys() | after.study.prose.keys()):
        if before.study.prose.get(name) != after.study.prose.get(name):
            yield f"Findings edited: findings/{name}.md"
    was, now = before.plan, after.plan
    for name in ("depth", "language", "method_note", "policy") if was.question and now.question else ():
        if getattr(was, name) != getattr(now, name):
            yield f"The plan's {name} is now: {getattr(now, name) or 'empty'}"
    for id, topic in after.topics.items():
        if id in before.topics and topic.target > before.topics[id].target:
            yield f"{id}: the target was raised from {before.topics[id].target} to {topic.target}."
        if tried := set(after.searches.get(id, ())) - set(before.searches.get(id, ())):
            yield f"{id}: {count(len(tried), 'search', 'searches')} logged."


def _edits(was: Evidence, now: Evidence) -> list[FieldChange]:
    old, new = (item_fields(file) | {"quote": file.quote, "status": file.status} for file in (was, now))
    differing = (name for name in old | new if old.get(name) != new.get(name))
    return [FieldChange(name, str(old.get(name, "")), str(new.get(name, ""))) for name in differing]


def _item(assessment: Assessment, file: Evidence, change: str, surroundings: Surroundings) -> ItemChange:
    return ItemChange(
        id=file.id,
        change=change,
        subquestion_id=file.subquestion_id,
        path=file.path,
        url=file.url,
        title=file.title,
        excerpt=file.excerpt,
        paraphrase=file.paraphrase,
        relevance=file.rating,
        stance=file.stance,
        quote=file.quote,
        set_aside=assessment.cause_of_file(file),
        reason=assessment.reason(file),
        context=[Context(*piece) for piece in surroundings(file)],
    )
