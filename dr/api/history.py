"""How a study came to be: its rounds, and the way back from a citation."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from dr.analysis import conflicts
from dr.analysis.rounds import tallies
from dr.api.writing import EvidenceItem, describe
from dr.base.errors import InputError
from dr.base.text import line_at
from dr.git import runner
from dr.git.repository import find_repository
from dr.model import paths
from dr.model.evidence import Evidence
from dr.quotes.passages import surroundings
from dr.review.changes import Context
from dr.store import revisions
from dr.store.layout import StudyPath
from dr.workspace.opening import Opened, open_study


@dataclass
class CommitInfo:
    commit: str
    author: str
    date: str
    subject: str


@dataclass
class LoggedRound:
    round: int
    # Of the round's first commit; None when it is not committed.
    author: str | None
    date: str | None
    commit: str | None
    added: int
    searches: int
    refused: int
    coverage: float
    commits: list[CommitInfo]


@dataclass
class Log:
    rounds: list[LoggedRound]
    warnings: list[str]


@dataclass
class TracedItem(EvidenceItem):
    round_files: list[str]
    source_path: str | None
    source_line: int | None
    passage: list[Context]
    # Oldest first: the first one added the file.
    commits: list[CommitInfo]


@dataclass
class Trace:
    citation: int | None
    items: list[TracedItem]
    warnings: list[str]


def log(study: StudyPath = None) -> Log:
    """Each round, with who recorded it and the coverage that today's evidence gives up to it."""
    opened = open_study(study)
    warnings, rounds = opened.warnings, []
    by_path = _commits_by_path(opened, "rounds", warnings)
    for tally in tallies(opened.assessment):
        first_commits = {info.commit: info for record in tally.files for info in by_path[record.path][:1]}
        commits = sorted(first_commits.values(), key=lambda info: datetime.fromisoformat(info.date))
        recorded_at = min((record.recorded_at for record in tally.files if record.recorded_at), default=None)
        entry = LoggedRound(
            round=tally.number,
            author=commits[0].author if commits else None,
            date=commits[0].date if commits else recorded_at,
            commit=commits[0].commit if commits else None,
            added=tally.added,
            searches=tally.searches,
            refused=tally.refused,
            coverage=round(tally.coverage, 4),
            commits=commits,
        )
        rounds.append(entry)
    return Log(rounds, warnings)


def trace(study: StudyPath, target: str | int) -> Trace:
    """Follow a citation number or an id to its files, its passage in the saved source, its round and its commits."""
    opened = open_study(study)
    assessment, warnings, citation = opened.assessment, opened.warnings, None
    numbered = re.fullmatch(r"\[?\^?(\d{1,9})\]?", str(target).strip())
    if numbered and numbered[0] not in assessment.by_id:
        from dr.report.formats import Format
        from dr.report.rendering import report_of

        citation, references = int(numbered[1]), report_of(opened, Format.MARKDOWN).references
        if not 1 <= citation <= len(references):
            raise InputError(f"The report has no citation {citation}. It has {len(references)}, numbered from 1.")
        items = [item for item in assessment.counting if item.source == references[citation - 1].source]
    else:
        items = [opened.item(str(target))]
    # A file keeps its name when it moves to another sub-question.
    by_path = _commits_by_path(opened, "evidence", warnings, {file.id for item in items for file in item.files})
    opposed = conflicts.opponents(assessment)
    return Trace(citation, [_traced(opened, item, by_path, opposed.get(item.id, [])) for item in items], warnings)


def _traced(opened: Opened, item: Evidence, by_path: dict[str, list[CommitInfo]], opposed: list[str]) -> TracedItem:
    ids = {file.id for file in item.files}
    commits = {info.commit: info for path, infos in by_path.items() if paths.stem(path) in ids for info in infos}
    text = opened.source_text(item.snapshot) if item.spans else None
    return TracedItem(
        **vars(describe(opened.assessment, item, opposed)),
        round_files=[record.path for record in opened.study.rounds if ids.intersection(record.added)],
        source_path=paths.snapshot_path(item.snapshot) if item.snapshot else None,
        source_line=line_at(text, item.spans[0][0]) if text else None,
        passage=[Context(*piece) for piece in surroundings(text, item.spans)] if text else [],
        commits=list(commits.values()),
    )


def _commits_by_path(
    opened: Opened, folder: str, warnings: list[str], stems: set[str] | None = None
) -> dict[str, list[CommitInfo]]:
    by_path: dict[str, list[CommitInfo]] = defaultdict(list)
    repository = find_repository(opened.location.root)
    if repository is None:
        warnings.append("The study is in no git repository, so there are no commits to show.")
        return by_path
    try:
        commits = revisions.history(repository, opened.location, folder)
        if revisions.is_shallow(repository):
            warnings.append("This clone is shallow, so early commits are missing. Run `git fetch --unshallow`.")
    except runner.GitError as error:
        warnings.append(f"There are no commits to show: {error.output}")
        return by_path
    for commit in commits:
        info = CommitInfo(commit.id, commit.author, commit.date, commit.subject)
        for path in commit.paths:
            if stems is None or paths.stem(path) in stems:
                by_path[path].append(info)
    return by_path
