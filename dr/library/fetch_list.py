"""The fetch list, with the saved passages that are worth a look before anything is fetched."""

from typing import TYPE_CHECKING

from msgspec import Struct

from dr.analysis.overview import FetchList, SavedPassage, Suggestion
from dr.library.remembering import StudyState
from dr.store.layout import Location

if TYPE_CHECKING:
    from dr.workspace.opening import Opened


class SuggestedPassages(Struct):
    # By sub-question.
    answers: dict[str, list[SavedPassage]] = {}
    objections: list[Suggestion] = []


def fetch_list(location: Location) -> FetchList:
    state = StudyState(location)
    suggested = state.derived("passages", SuggestedPassages, _suggested)
    result = state.overview.fetch_list
    for fetch in result.fetches:
        fetch.passages = suggested.answers.get(fetch.subquestion_id, [])
    result.suggestions += suggested.objections
    return result


def _suggested(opened: "Opened") -> SuggestedPassages:
    if not opened.study.snapshots:
        return SuggestedPassages()
    from dr.library.suggesting import suggested_passages

    return suggested_passages(opened)
