"""Where counting evidence disagrees. Nothing here decides who is right."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from dr.analysis.coverage import Assessment, Topic, strongest_first
from dr.base.text import comparable
from dr.model.evidence import Evidence
from dr.model.states import Stance
from dr.prose.signatures import Signature, disagree, read_signatures

# More versions of one sentence than this are rows of a table or a form letter, not a dispute.
_MOST_VERSIONS = 4


class Conflict(NamedTuple):
    # "stance", "contradicts" or "possible"
    kind: str
    subject: str
    # For "stance": those that support, and those that refute.
    one: list[Evidence]
    other: list[Evidence]


def claims(assessment: Assessment) -> list[Conflict]:
    """Each claim that something takes a side on. One side may be empty."""
    found: dict[str, Conflict] = {}
    keys: dict[str, str] = {}
    for topic in assessment.topics.values():
        default = topic.subquestion.label
        for item in topic.counting:
            if not item.stance:
                continue
            for file in item.files:
                if file.stance in ("supports", "refutes"):
                    claim = file.claim or default
                    key = keys.get(claim) or keys.setdefault(claim, comparable(claim))
                    sides = found.get(key) or found.setdefault(key, Conflict("stance", claim, [], []))
                    side = sides.one if file.stance == Stance.SUPPORTS else sides.other
                    if not side or side[-1] is not item:
                        side.append(item)
    return list(found.values())


def declared(assessment: Assessment) -> list[Conflict]:
    """Opposing stances and `contradicts` links: the conflicts that make a sub-question contested."""
    conflicts = [claim for claim in claims(assessment) if claim.one and claim.other]
    linking = sorted((item for item in assessment.counting if item.contradicts), key=strongest_first)
    if not linking:
        return conflicts
    targets, shown = Targets(assessment), set()
    sides = [({item.id for item in claim.one}, {item.id for item in claim.other}) for claim in conflicts]
    for item in linking:
        opposed = {}
        for target in (target for name in item.contradicts for target in targets.named(name, item)):
            pair = frozenset((item.id, target.id))
            if not assessment.cause(target) and pair not in shown and not any(pair & a and pair & b for a, b in sides):
                shown.add(pair)
                opposed[target.id] = target
        if opposed:
            subject = assessment.topics[item.subquestion_id].subquestion.label
            conflicts.append(Conflict("contradicts", subject, [item], list(opposed.values())))
    return conflicts


def contested(conflicts: list[Conflict]) -> set[str]:
    return {item.subquestion_id for conflict in conflicts for item in (*conflict.one, *conflict.other)}


def opponents(assessment: Assessment) -> dict[str, list[str]]:
    """For each item in a conflict, the ids of the first few on the other side."""
    opposed: dict[str, list[str]] = defaultdict(list)
    for conflict in declared(assessment):
        for side, other in ((conflict.one, conflict.other), (conflict.other, conflict.one)):
            for item in side:
                opposed[item.id] += (against.id for against in other[:10] if against is not item)
    return opposed


class Targets:
    """Resolves what `contradicts` names: an id, or an address, which means that source's nearest items."""

    def __init__(self, assessment: Assessment) -> None:
        self._assessment = assessment
        self._by_source = defaultdict(list)
        for item in assessment.items:
            self._by_source[item.source].append(item)

    def named(self, name: str, by: Evidence) -> list[Evidence]:
        found = self._assessment.matching(name)
        if len(found) != 1:
            try:
                found = self._by_source.get(self._assessment.source_at(name), [])
            except ValueError:
                return []
            found = [item for item in found if item.subquestion_id == by.subquestion_id and item is not by] or found
        return [item for item in found if item.id != by.id]


def possible(assessment: Assessment, known: list[Conflict]) -> list[Conflict]:
    """Independent sources that say nearly the same thing, with another figure or a negation."""
    already = defaultdict(set)
    for index, conflict in enumerate(known):
        for item in (*conflict.one, *conflict.other):
            already[item.id].add(index)
    found = {}
    for topic in assessment.topics.values():
        for one, other in _near_misses(topic):
            if not already[one[0].id] & already[other[0].id]:
                found[one[0].id, other[0].id] = Conflict("possible", topic.subquestion.label, one, other)
    return list(found.values())


def _near_misses(topic: Topic) -> Iterator[tuple[list[Evidence], list[Evidence]]]:
    by_subject: dict[str, list[tuple[str, Evidence]]] = defaultdict(list)
    for item in topic.ranked:
        for signature in item.signatures.split():
            by_subject[signature.partition("|")[0]].append((signature, item))
    for alike in by_subject.values():
        if len(alike) < 2:
            continue
        versions: dict[Signature, list[Evidence]] = defaultdict(list)
        for signature, item in alike:
            versions[next(read_signatures(signature))].append(item)
        if len(versions) > _MOST_VERSIONS:
            continue
        for (first, one), (second, other) in combinations(versions.items(), 2):
            sources = [{topic.reprints.get(item.source, item.source) for item in side} for side in (one, other)]
            # A source that gives both versions is describing two things.
            if not sources[0] & sources[1] and disagree(first, second):
                yield one, other
