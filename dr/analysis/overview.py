"""Where a study stands and what to do next, as plain data. It imports no analysis, so a remembered one loads fast."""

from dataclasses import dataclass


@dataclass
class QuoteCounts:
    verified: int
    mismatch: int
    unchecked: int

    def __str__(self) -> str:
        return f"{self.verified} verified, {self.mismatch} mismatched, {self.unchecked} unchecked"


@dataclass
class SubquestionStatus:
    id: str
    question: str
    have: int
    target: int
    coverage: float
    contested: bool


@dataclass
class Status:
    question: str
    depth: str
    rounds: int
    done: bool
    stalled: bool
    overall_coverage: float
    # Items other than leads, and those of them that count.
    evidence: int
    counting: int
    leads: int
    sources: int
    quotes: QuoteCounts
    subquestions: list[SubquestionStatus]
    next_step: str
    warnings: list[str]


@dataclass
class Lead:
    id: str
    url: str
    title: str
    note: str


@dataclass
class Fetch:
    subquestion_id: str
    question: str
    have: int
    needs: int
    target: int
    known_urls: list[str]
    # Suggested, and not yet tried.
    queries: list[str]
    tried_queries: list[str]
    leads: list[Lead]
    advice: list[str]


@dataclass
class Suggestion:
    subquestion_id: str
    question: str
    # "counter-evidence", "unread-leads" or "one-publisher"
    kind: str
    message: str
    queries: list[str]
    leads: list[Lead]


@dataclass
class FetchList:
    round: int
    depth: str
    depth_targets: list[int]
    overall_coverage: float
    done: bool
    stalled: bool
    fetches: list[Fetch]
    suggestions: list[Suggestion]
    next_step: str
    warnings: list[str]


Overview = tuple[Status, FetchList]
