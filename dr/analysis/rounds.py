"""What each round did."""

from collections import Counter, defaultdict
from typing import NamedTuple

from dr.analysis.coverage import Assessment
from dr.model.states import ItemStatus
from dr.model.study import Round


class Tally(NamedTuple):
    number: int
    files: list[Round]
    added: int
    searches: int
    refused: int
    coverage: float


def tallies(assessment: Assessment) -> list[Tally]:
    """A file that was mended and recorded again repeats its searches and refusals, which count once."""
    added = Counter(item.round for item in assessment.items if item.status != ItemStatus.LEAD)
    files = defaultdict(list)
    for record in assessment.study.rounds:
        files[record.number].append(record)
    return [
        Tally(
            number,
            files[number],
            added[number],
            searches=len({search for record in files[number] for search in record.searches}),
            refused=len({repr(entry) for record in files[number] for entry in record.refused}),
            coverage=assessment.coverage_after(number),
        )
        for number in assessment.round_numbers
        if number or added[number]
    ]
