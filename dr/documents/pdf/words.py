"""The words by which parts of a document are known. They are in templates/pdf-words.json."""

import json
import re
from functools import cache

from dr.base.resources import template

_NUMBERED_HEADING = re.compile(
    r"(?:\d{1,2}(?:\.\d+)*\.?|[IVX]+\.|(?i:chapter|part|section|appendix) \w{1,4}\b\.?)(?: |$)"
)


@cache
def listed(kind: str) -> frozenset[str]:
    return frozenset(json.loads(template("pdf-words.json"))[kind].split(", "))


def has_listed_word(text: str, kind: str) -> bool:
    return not listed(kind).isdisjoint(re.findall(r"\w+", text.lower()))


@cache
def _caption_pattern() -> re.Pattern[str]:
    labels = "|".join(map(re.escape, sorted(listed("captions"))))
    return re.compile(rf"(?i:{labels})\.? ?(?:[A-Z]?\.?\d+(?:[.-]\d+)*+|[IVX]+\b)(?:$|[:：|]|\.(?: |$)|\s+[^a-z\s(])")


def is_caption(text: str) -> bool:
    """ "Table 2: Costs" is one, and "Table 2 shows" is not."""
    return bool(_caption_pattern().match(text))


def is_heading(text: str) -> bool:
    return bool(_NUMBERED_HEADING.match(text)) or text.lower().strip(" .:") in listed("headings")
