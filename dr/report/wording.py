"""The report's own words, in the study's language."""

import re
from collections.abc import Sequence

from dr.base.resources import localised
from dr.prose.document import Inline, Inlines


class Wording:
    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases = localised("wording", language) | localised("page-wording", language)

    def __call__(self, key: str, **values: object) -> str:
        phrase: str = self._phrases[key]
        return phrase.format(**values) if values else phrase

    def inlines(self, key: str, **values: Inlines) -> list[Inline]:
        """A phrase whose blanks hold formatted text."""
        content: list[Inline] = []
        for index, part in enumerate(re.split(r"\{(\w+)\}", self._phrases[key])):
            value = values[part] if index % 2 else part
            content += [value] if isinstance(value, str) else value
        return content

    def count(self, noun: str, number: int) -> str:
        forms = self._phrases["count." + noun]
        phrase: str = forms if isinstance(forms, str) else forms[number != 1]
        return phrase.format(n=f"{number:,}")

    def sentences(self, *parts: str) -> str:
        return self("space").join(filter(None, parts))

    def listed(self, names: Sequence[str], limit: int = 5) -> str:
        rest = [self("more", n=len(names) - limit)] if len(names) > limit else []
        return self("comma").join([*(self("quoted", text=name) for name in names[:limit]), *rest])
