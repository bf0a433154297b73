"""The plainest check: a figure or a quotation that none of a whole paragraph's evidence has as it is written.

A flag that this check seconds warns in every study. Any other warns only under `policy.check_statements`.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from dr.model.evidence import Evidence
from dr.prose import figures
from dr.prose.document import Working, flatten, plain_text
from dr.prose.statements import CitationScope
from dr.rules import quotations
from dr.rules.flags import Flag, FlagCode

_Value = tuple[str, bool]


class ParagraphCheck:
    def __init__(
        self, items: Sequence[Evidence], questions: Sequence[str], cited: Callable[[CitationScope], list[Evidence]]
    ) -> None:
        self._questions = questions
        self._cited = cited
        self._details: dict[str, set[str]] = defaultdict(set)
        for item in items:
            self._details[item.source].add(f"{item.title} {item.published}")
        self._source_figures: dict[str, set[_Value]] = {}
        self._missing: dict[CitationScope, set[_Value]] = {}

    def second(self, flag: Flag, scope: CitationScope) -> Flag:
        if not flag.wording:
            return flag
        if flag.code == FlagCode.QUOTATION_UNSUPPORTED:
            return flag._replace(is_released=not flag.is_note and self._lacks_quotation(flag.wording, scope))
        if scope not in self._missing:
            self._missing[scope] = self._missing_figures(scope)
        if self._missing[scope].isdisjoint(_claimed(flag.wording)):
            return flag
        return flag._replace(code=FlagCode.FIGURE_UNSUPPORTED, is_note=False, is_released=True)

    def _lacks_quotation(self, quotation: str, scope: CitationScope) -> bool:
        items = self._cited(scope)
        whole = plain_text(scope.content)
        if not items or quotation not in ([whole.strip()] if scope.is_quotation else quotations.quotations_in(whole)):
            return False
        return not quotations.is_quoted(quotation, quotations.quotable(items, self._questions))

    def _missing_figures(self, scope: CitationScope) -> set[_Value]:
        items = self._cited(scope)
        if not items:
            return set()
        text = re.sub(r"https?://\S+", " ", plain_text(scope.content, with_code=False))
        expressions = [inline.expression for inline in flatten(scope.content) if isinstance(inline, Working)]
        missing = _claimed(" ; ".join([text, *expressions]))
        missing -= figures.supported(" ; ".join([*self._questions, *(item.excerpt for item in items)]))
        for source in {item.source for item in items}:
            if source not in self._source_figures:
                self._source_figures[source] = figures.supported(" ; ".join(self._details[source]))
            missing = missing - self._source_figures[source]
        return missing


def _claimed(text: str) -> set[_Value]:
    return {(figure.value, figure.is_percent) for figure in figures.claimed(text)}
