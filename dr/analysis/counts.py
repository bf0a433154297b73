"""How much of a study has been checked, in numbers."""

from dataclasses import dataclass


@dataclass
class QuoteCounts:
    """Quotes, by what their saved sources show."""

    verified: int
    mismatch: int
    unchecked: int

    def __str__(self) -> str:
        return f"{self.verified} verified, {self.mismatch} mismatched, {self.unchecked} unchecked"


@dataclass
class StatementCounts:
    """The other four add up to `total`."""

    total: int = 0
    own: int = 0
    supported: int = 0
    disputed: int = 0
    unaudited: int = 0


@dataclass
class Headline:
    """How far each link of the chain has been checked, over what the report uses."""

    quotes_verified: int
    quotes: int
    statements_audited: int
    # All but the author's own judgements, which need no verdict.
    statements: int
    statements_disputed: int
    rechecked: int
    recheckable: int
    changed: int
    has_rechecks: bool
