"""What every part of a report is written from."""

from collections import defaultdict
from functools import cached_property

from dr.analysis import near_misses
from dr.analysis.appraisal import Appraisal
from dr.analysis.likeness import Alike, likely_one_source
from dr.model.evidence import Evidence
from dr.model.states import ItemStatus
from dr.references.details import Sources
from dr.report.citations import Citations
from dr.report.wording import Wording


class Draft:
    def __init__(self, appraisal: Appraisal, words: Wording, names_files: bool) -> None:
        self.appraisal = appraisal
        self.assessment = appraisal.assessment
        self.rechecks = appraisal.rechecks
        items = self.assessment.items if self.rechecks.has_results else ()
        self.recheck_of = {item.id: result for item in items if (result := self.rechecks.of(item))}
        self.words = words
        self.names_files = names_files
        self.citations = Citations()
        self.independent_sources = self.assessment.independent_sources
        self.contested = appraisal.contested
        self.conflicts = [*appraisal.conflicts, *near_misses.possible(self.assessment, appraisal.conflicts)]
        self._has_leads = any(item.status == ItemStatus.LEAD for item in self.assessment.items)
        self._details: dict[str, Evidence] = {}

    @cached_property
    def by_source(self) -> dict[str, list[Evidence]]:
        """The items that count."""
        items = defaultdict(list)
        for item in self.assessment.counting:
            items[item.source].append(item)
        return items

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.assessment)

    @cached_property
    def alike(self) -> list[Alike]:
        return likely_one_source(self.assessment)

    def has_prose(self, name: str) -> bool:
        return bool(self.assessment.study.prose.get(name, "").strip())

    def details(self, source: str) -> Evidence:
        """Of a source that counts."""
        items = self.by_source[source]
        if len(items) == 1 and not items[0].twins and not self._has_leads:
            return items[0]
        if source not in self._details:
            self._details[source] = self._sources.details(items)
        return self._details[source]

    def title(self, item: Evidence) -> str:
        """Of an item that counts."""
        return item.title if item.title else self.details(item.source).label
