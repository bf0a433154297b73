"""What changed in the answer between two versions of a study."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from dr.analysis import conflicts, prose_checks
from dr.analysis.coverage import Assessment
from dr.fields import item_fields
from dr.model import Evidence
from dr.problems import Problem
from dr.quotes.passages import Piece
from dr.text import decimal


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
class Callout:
    """A change that can improve the picture without any new evidence."""

    code: str
    id: str
    message: str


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
    set_aside: str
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
    edited_prose: list[str]
    added: list[ItemChange]
    changed: list[ItemChange]
    removed: list[ItemChange]


Surroundings = Callable[[Evidence], list[Piece]]


def compare(before: Assessment, after: Assessment, was_in: Surroundings, is_in: Surroundings) -> Changes:
    old, new = ({file.id: file for file in side.files} for side in (before, after))
    callouts = list(_plan_callouts(before, after))
    disputed = {item.id for conflict in conflicts.declared(before) for item in (*conflict.one, *conflict.other)}
    added, changed, removed = [], [], []
    # In the order of their saved sources, so that each of those is read once.
    for file in sorted(new.values(), key=lambda file: file.snapshot):
        if file.id not in old:
            added.append(_item(after, file, "added", is_in))
            continue
        was, causes = old[file.id], (_cause(before, old[file.id]), _cause(after, file))
        if was == file and causes[0] == causes[1]:
            continue
        edits = _edits(was, file)
        rejections = [cause.endswith("rejected") for cause in causes]
        if edits or causes[0] != causes[1]:
            change = "edited" if rejections[0] == rejections[1] else "rejected" if rejections[1] else "restored"
            changed.append(_item(after, file, change, is_in))
            changed[-1].fields = edits
            callouts += (Callout(code, file.id, f"{file.id}: {what}.") for code, what in _eased(was, file, change))
    for file in sorted((old[id] for id in old.keys() - new.keys()), key=lambda file: (file.snapshot, file.id)):
        removed.append(_item(before, file, "deleted", was_in))
        if file.status == "rejected" or file.id in disputed:
            what = "a rejection" if file.status == "rejected" else "one side of a conflict"
            callouts.append(Callout("objection-deleted", file.id, f"{file.id}: deleting it removes {what}."))
    for items in (added, changed, removed):
        items.sort(key=lambda item: (item.subquestion_id, item.id))
    names = sorted(before.study.prose.keys() | after.study.prose.keys())
    return Changes(
        coverage=Coverage(before.rounded_coverage, after.rounded_coverage),
        done=after.done,
        subquestions=list(_shifts(before, after)),
        unsupported_prose=newly_unsupported(before, after),
        callouts=callouts,
        edited_prose=[name for name in names if before.study.prose.get(name) != after.study.prose.get(name)],
        added=added,
        changed=changed,
        removed=removed,
    )


def newly_unsupported(before: Assessment, after: Assessment) -> list[Problem]:
    def problems(side: Assessment) -> Iterator[Problem]:
        disputes = conflicts.declared(side)
        for name, prose in prose_checks.parse_all(side).items():
            yield from prose_checks.errors(side, name, prose)
            warnings = prose_checks.warnings(side, name, prose, disputes)
            yield from (found for found in warnings if found.code.endswith(("unsupported", "ignored")))

    known = {(found.file, found.message) for found in problems(before)}
    return [found for found in problems(after) if (found.file, found.message) not in known]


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


def _plan_callouts(before: Assessment, after: Assessment) -> Iterator[Callout]:
    was, now = before.plan, after.plan
    if not was.question:
        return
    if was.question != now.question:
        yield Callout("question-reworded", "", f"The question was reworded from “{was.question}” to “{now.question}”.")
    if now.policy.min_relevance < was.policy.min_relevance:
        message = (
            f"The policy's min_relevance was lowered from {was.policy.min_relevance} to {now.policy.min_relevance}."
        )
        yield Callout("policy-lowered", "", message)
    if was.policy.require_verified and not now.policy.require_verified:
        yield Callout("policy-lowered", "", "The policy's require_verified was turned off.")
    if now.policy.private_sources and not was.policy.private_sources:
        yield Callout("policy-lowered", "", "The policy's private_sources was turned on: mismatched quotes now count.")
    for id, old in before.topics.items():
        topic, asked = after.topics.get(id), old.subquestion.label
        if topic is None:
            yield Callout("subquestion-removed", id, f"{id} was removed at {old.have} of {old.target}: “{asked}”")
            continue
        if topic.target < old.target:
            yield Callout("target-lowered", id, f"{id}: the target was lowered from {old.target} to {topic.target}.")
        if topic.subquestion.label != asked:
            yield Callout(
                "subquestion-reworded", id, f"{id} was reworded from “{asked}” to “{topic.subquestion.label}”"
            )


def _eased(was: Evidence, now: Evidence, change: str) -> Iterator[tuple[str, str]]:
    if was.rating is not None and now.rating is None:
        yield "relevance-raised", f"its relevance of {decimal(was.rating)} was removed, and unrated items count"
    if was.rating is not None and now.rating is not None and now.rating > was.rating:
        yield "relevance-raised", f"its relevance was raised from {decimal(was.rating)} to {decimal(now.rating)}"
    if was.snapshot and not now.snapshot:
        yield "snapshot-dropped", "its snapshot was dropped, so the quote is no longer checked"
    elif was.snapshot_state == "intact" and now.snapshot_state == "missing" and was.quote != now.quote:
        yield "snapshot-dropped", "its snapshot was deleted, so the quote is no longer checked"
    elif was.snapshot and was.snapshot != now.snapshot:
        yield "snapshot-replaced", "its snapshot was replaced by another text"
    if now.paraphrase and not was.paraphrase:
        yield "made-paraphrase", "the quote was turned into a paraphrase, which is not checked"
    if was.excerpt and not now.excerpt:
        yield "excerpt-removed", "its excerpt was removed"
    if change == "restored" or (was.status, now.status) == ("lead", "accepted"):
        yield "accepted", f"it was {'a lead' if was.status == 'lead' else 'rejected'}, and is now accepted"
    if was.source != now.source and (was.url, was.doi) != (now.url, now.doi):
        yield "source-changed", "its address or DOI now names another source"
    if was.subquestion_id != now.subquestion_id:
        yield "moved", f"it was moved from {was.subquestion_id} to {now.subquestion_id}"
    if (was.stance and (was.stance, was.claim) != (now.stance, now.claim)) or set(was.contradicts) - set(
        now.contradicts
    ):
        yield "stance-changed", "its stance, claim or `contradicts` changed, which can hide a conflict"


def _edits(was: Evidence, now: Evidence) -> list[FieldChange]:
    old, new = (item_fields(file) | {"quote": file.quote, "status": file.status} for file in (was, now))
    differing = (name for name in old | new if old.get(name) != new.get(name))
    return [FieldChange(name, str(old.get(name, "")), str(new.get(name, ""))) for name in differing]


def _cause(assessment: Assessment, file: Evidence) -> str:
    return assessment.cause(assessment.by_id[file.id.lower()])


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
        set_aside=_cause(assessment, file),
        reason=assessment.rejected_sources.get(file.source, file.reason),
        context=[Context(*piece) for piece in surroundings(file)],
    )
