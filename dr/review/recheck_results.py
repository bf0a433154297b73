"""What `dr recheck` answers."""

from dataclasses import dataclass

from dr.model.rechecks import Nature, RecheckOutcome
from dr.workspace.saved import Saved


@dataclass
class RecheckUrls:
    urls: list[str]
    warnings: list[str]


@dataclass
class RestingStatement:
    id: str
    file: str
    line: int
    text: str


@dataclass
class RecheckedQuote:
    id: str
    url: str
    result: RecheckOutcome
    # For a changed quote: the passage most like it, and the statements that rest on it.
    closest: str
    statements: list[RestingStatement]
    excerpt: str
    # Why the page was unreachable.
    reason: str


@dataclass
class UncapturedQuote:
    id: str
    url: str


@dataclass
class Rechecked(Saved):
    found: int
    changed: int
    unreachable: int
    items: list[RecheckedQuote]
    # Quotes whose pages were not among the captures. Nothing is stored for them.
    not_captured: list[UncapturedQuote]
    # The file under rechecks/, if one was written.
    file: str | None
    question: str
    private_sources: bool


@dataclass
class ItemNotice:
    id: str
    nature: Nature
    date: str
    notice_doi: str
    url: str
    reason: str
    # Whether the study did not hold this notice before.
    new: bool


@dataclass
class Screened(Saved):
    notices: list[ItemNotice]
    # The ids of the items whose sources this run found to be retracted, or reinstated.
    retracted: list[str]
    reinstated: list[str]
    # The rows of the list, and the study's sources that have a DOI or a PubMed id to look for.
    rows: int
    sources: int
    file: str | None
    question: str
