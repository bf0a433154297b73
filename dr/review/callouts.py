"""Changes that can improve the picture without any new evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

from dr.analysis import conflicts
from dr.analysis.coverage import Assessment
from dr.base.text import decimal
from dr.model.evidence import Evidence
from dr.model.states import ItemStatus, SnapshotState


@dataclass
class Callout:
    code: str
    id: str
    message: str


def callouts(before: Assessment, after: Assessment) -> Iterator[Callout]:
    """A file under a new name is compared with the old one that had its quote, so renaming hides nothing."""
    if not before.plan.question or not after.plan.question:
        return
    yield from _plan_callouts(before, after)
    old, new = ({file.id: file for file in side.files} for side in (before, after))
    by_quote = {(file.source, file.quote_key): file for file in before.files if file.status != ItemStatus.LEAD}
    succeeded = set()
    for file in after.files:
        was = old.get(file.id) or by_quote.get((file.source, file.quote_key))
        if was is None or was == file:
            continue
        found = list(_eased(was, file))
        if was.id == file.id or was.id not in new:
            succeeded.add(was.id)
        else:
            is_reused = was.subquestion_id != file.subquestion_id
            found = [("reused", f"it repeats {was.id} of {was.subquestion_id} under {file.subquestion_id}")] * is_reused
        yield from (Callout(code, file.id, f"{file.id}: {what}.") for code, what in found)
    disputed = {item.id for conflict in conflicts.declared(before) for item in (*conflict.one, *conflict.other)}
    for id in sorted(old.keys() - new.keys() - succeeded):
        if old[id].status == ItemStatus.REJECTED or id in disputed:
            what = "a rejection" if old[id].status == ItemStatus.REJECTED else "one side of a conflict"
            yield Callout("objection-deleted", id, f"{id}: deleting it removes {what}.")


def _plan_callouts(before: Assessment, after: Assessment) -> Iterator[Callout]:
    was, now = before.plan, after.plan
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


def _eased(was: Evidence, now: Evidence) -> Iterator[tuple[str, str]]:
    if was.rating is not None and now.rating is None:
        yield "relevance-raised", f"its relevance of {decimal(was.rating)} was removed, and unrated items count"
    if was.rating is not None and now.rating is not None and now.rating > was.rating:
        yield "relevance-raised", f"its relevance was raised from {decimal(was.rating)} to {decimal(now.rating)}"
    if was.snapshot and not now.snapshot:
        yield "snapshot-dropped", "its snapshot was dropped, so the quote is no longer checked"
    elif (
        was.snapshot_state == SnapshotState.INTACT
        and now.snapshot_state == SnapshotState.MISSING
        and was.quote != now.quote
    ):
        yield "snapshot-dropped", "its snapshot was deleted, so the quote is no longer checked"
    elif was.snapshot and was.snapshot != now.snapshot:
        yield "snapshot-replaced", "its snapshot was replaced by another text"
    if now.paraphrase and not was.paraphrase:
        yield "made-paraphrase", "the quote was turned into a paraphrase, which is not checked"
    if was.excerpt and not now.excerpt:
        yield "excerpt-removed", "its excerpt was removed"
    if was.status != now.status == ItemStatus.ACCEPTED:
        yield "accepted", f"it was {'a lead' if was.status == 'lead' else 'rejected'}, and is now accepted"
    if was.source != now.source and (was.url, was.doi) != (now.url, now.doi):
        yield "source-changed", "its address or DOI now names another source"
    if was.subquestion_id != now.subquestion_id:
        yield "moved", f"it was moved from {was.subquestion_id} to {now.subquestion_id}"
    if (was.stance and (was.stance, was.claim) != (now.stance, now.claim)) or set(was.contradicts) - set(
        now.contradicts
    ):
        yield "stance-changed", "its stance, claim or `contradicts` changed, which can hide a conflict"
