"""A study as plain data."""

from typing import Any

from msgspec import Struct

from dr.problems import Problem

FORMAT = 1
LANGUAGES = ("en", "zh")
# Fewest sub-questions, most sub-questions, default number of sources for each.
DEPTHS = {"overview": (3, 5, 1), "thorough": (6, 10, 3), "exhaustive": (12, 20, 5)}
AXES = {"authority": 0.35, "recency": 0.20, "evidence": 0.20, "bias": 0.10, "corroboration": 0.15}
STANCES = ("supports", "refutes", "neutral")
STATUSES = ("accepted", "lead", "rejected")
QUOTE_STATUSES = ("verified", "mismatch", "unchecked")
SUMMARY = "summary"


class Policy(Struct, frozen=True):
    min_relevance: float = 0.4
    require_verified: bool = False
    private_sources: bool = False


class Subquestion(Struct, frozen=True):
    id: str
    question: str
    target_sources: int

    @property
    def label(self) -> str:
        return self.question or self.id


class Plan(Struct, frozen=True):
    question: str
    depth: str
    language: str
    subquestions: tuple[Subquestion, ...]
    policy: Policy = Policy()
    created_at: str = ""
    method_note: str = ""
    migrated_sources: int = 0


class Item(Struct, gc=False, array_like=True):
    """One piece of evidence, as a person or a host gives it."""

    id: str = ""
    subquestion_id: str = ""
    url: str = ""
    title: str = ""
    excerpt: str = ""
    relevance: float | None = None
    scores: dict[str, float] | None = None
    fetched_at: str = ""
    round: int = 0
    stance: str = ""
    claim: str = ""
    contradicts: tuple[str, ...] = ()
    paraphrase: bool = False
    snapshot: str = ""
    authors: tuple[str, ...] = ()
    published: str = ""
    doi: str = ""
    abstract: str = ""
    status: str = "accepted"
    reason: str = ""
    rejected_scope: str = ""
    note: str = ""
    extra: dict[str, Any] | None = None


class Evidence(Item, gc=False, array_like=True):
    """An item in a study, with the facts that follow from its own file and its saved source."""

    path: str = ""
    excerpt_line: int = 1
    rating: float | None = None
    source: str = ""
    doi_source: str = ""
    quote_key: str = ""
    long_quote: bool = False
    statements: str = ""
    # "", "intact", "edited" or "missing"
    snapshot_state: str = ""
    quote: str = "unchecked"
    # Where a verified quote stands in its saved source, as character offsets.
    spans: tuple[tuple[int, int], ...] = ()
    quote_remark: str = ""
    # Every file of this item, when a merge left more than one.
    twins: "tuple[Evidence, ...]" = ()

    @property
    def label(self) -> str:
        return self.title or self.url

    @property
    def files(self) -> "tuple[Evidence, ...]":
        return self.twins or (self,)


class Search(Struct, frozen=True):
    subquestion_id: str
    query: str


class Round(Struct, frozen=True):
    """One round file. Files with the same number make up one round."""

    number: int
    path: str = ""
    recorded_at: str = ""
    added: tuple[str, ...] = ()
    duplicates: tuple[str, ...] = ()
    searches: tuple[Search, ...] = ()
    refused: tuple[dict[str, Any], ...] = ()
    # A hash of what was given, by which a repeated recording is recognised.
    input: str = ""
    # Stands for the rounds of a single-file plan, which does not say what each of them found.
    migrated: bool = False


class Study(Struct):
    plan: Plan
    evidence: list[Evidence]
    rounds: list[Round]
    # Keyed by sub-question id, or SUMMARY.
    prose: dict[str, str]
    snapshots: dict[str, str]
    problems: list[Problem]

    def round_numbers(self) -> list[int]:
        return sorted({item.round for item in self.evidence} | {record.number for record in self.rounds})


def rating_from(scores: dict[str, float] | None) -> float | None:
    """The weighted mean of the axes given."""
    if not scores:
        return None
    total = sum(AXES[axis] * (1 - value if axis == "bias" else value) for axis, value in sorted(scores.items()))
    return round(total / sum(AXES[axis] for axis in sorted(scores)), 4)


def band(rating: float | None) -> str:
    if rating is None:
        return "unrated"
    return "strong" if rating >= 0.8 else "useful" if rating >= 0.6 else "weak"
