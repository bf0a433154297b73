"""How one version of a plan differs from the one before, in words."""

import json
from collections.abc import Iterator

from msgspec import structs

from dr.model.study import Plan, Subquestion

# What was done, and the sub-questions that it was done to.
Described = tuple[str, list[str]]


def plan_edits(before: Plan, after: Plan) -> Iterator[Described]:
    if before.question != after.question:
        yield f"Reworded the question: “{after.question}”, from “{before.question}”", []
    for name in ("depth", "language"):
        if getattr(before, name) != getattr(after, name):
            yield f"Changed the {name} from {getattr(before, name)} to {getattr(after, name)}", []
    if before.authors != after.authors:
        yield "Changed the authors", []
    if before.method_note != after.method_note:
        yield "Changed the note on method", []
    old_policy = structs.asdict(before.policy)
    for name, value in structs.asdict(after.policy).items():
        if value != old_policy[name]:
            yield f"Changed policy.{name} from {json.dumps(old_policy[name])} to {json.dumps(value)}", []
    yield from _subquestion_edits(_by_id(before), _by_id(after))


def _by_id(plan: Plan) -> dict[str, Subquestion]:
    return {subquestion.id: subquestion for subquestion in plan.subquestions}


def _subquestion_edits(before: dict[str, Subquestion], after: dict[str, Subquestion]) -> Iterator[Described]:
    for id, old in before.items():
        if id not in after:
            yield f"Removed {id}: “{old.question}”", [id]
    for id, new in after.items():
        if id not in before:
            yield f"Added {id}: “{new.question}”", [id]
            continue
        if new.question != before[id].question:
            yield f"Reworded {id}: “{new.question}”, from “{before[id].question}”", [id]
        if new.target_sources != before[id].target_sources:
            yield f"Changed the target of {id} from {before[id].target_sources} to {new.target_sources}", [id]
    if [id for id in before if id in after] != [id for id in after if id in before]:
        yield "Reordered the sub-questions", []
