"""Where a study stands, and what to fetch next. These change nothing in the study."""

from dr.analysis.overview import FetchList, Overview, Status
from dr.base import limits
from dr.store.layout import StudyPath, locate
from dr.workspace import memo


def status(study: StudyPath = None) -> Status:
    """Coverage and counts, as the files give them now."""
    return _overview(study)[0]


def fetches(study: StudyPath = None, *, round: int | None = None) -> FetchList:
    """The sub-questions below target, neediest first, with what is held, what was tried and what to try."""
    result = _overview(study)[1]
    result.round = limits.check_round(round) or result.round
    return result


def _overview(study: StudyPath) -> Overview:
    if remembered := memo.recall(locate(study)):
        return remembered
    from dr.workspace.opening import open_study

    opened = open_study(study)
    opened.remember()
    return opened.overview
