"""The title and authors that the first page shows. Where it is unclear, there are none."""

import re
from itertools import pairwise

from dr.documents.pdf import names
from dr.documents.pdf.layout import RAISED_DIGITS, UNSPACED, Line, Page, is_same_size
from dr.documents.pdf.words import has_listed_word, listed

_NUMBERED_HEADING = re.compile(
    r"(?:\d{1,2}(?:\.\d+)*\.?|[IVX]+\.|(?i:chapter|part|section|appendix) \w{1,4}\b\.?)(?: |$)"
)
_NOTE_MARK = re.compile(rf"(?:[*∗⋆†‡✩☆ ,]|(?<=[a-z]{{3}})[{RAISED_DIGITS}]+)+$")
_BYLINE_ROWS = 30
_COVER_CHARACTERS = 900


def title_and_authors(lines: list[Line], page: Page, body_size: float, stated_title: str) -> tuple[str, list[str]]:
    groups = _groups(lines)
    title = _stated(groups, stated_title) or _most_prominent(groups, page, body_size)
    if not title:
        return "", []
    below = [line for line in lines if line.baseline > title[-1].baseline + 1 and line.cells]
    authors = _byline(sorted(below, key=lambda line: (round(line.baseline / 3), line.left)))
    if len(authors) < 2 and sum(len(line.text) for line in lines) < _COVER_CHARACTERS:
        authors = _listed_on_cover([group for group in groups if group is not title]) or authors
    return _text(title), authors


def _groups(lines: list[Line]) -> list[list[Line]]:
    """Lines of one size, one under another."""
    groups: list[list[Line]] = []
    for line in lines:
        above = groups[-1][-1] if groups else None
        if above and is_same_size(above.size, line.size) and 0 <= line.baseline - above.baseline < 1.9 * line.size:
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _text(group: list[Line]) -> str:
    text = group[0].text
    for line in group[1:]:
        is_unbroken = text.endswith("-") or UNSPACED.match(text[-1])
        text += line.text if is_unbroken else f" {line.text}"
    return _NOTE_MARK.sub("", text)


def _stated(groups: list[list[Line]], title: str) -> list[Line]:
    wanted = re.sub(r"\W", "", title.lower())
    matching = [group for group in groups if wanted and re.sub(r"\W", "", _text(group).lower()) == wanted]
    return max(matching, key=lambda group: group[0].size, default=[])


def _most_prominent(groups: list[list[Line]], page: Page, body_size: float) -> list[Line]:
    lowest = page.top + 0.6 * (page.bottom - page.top)
    large = [group for group in groups if group[0].size >= 1.15 * body_size and len(_text(group)) > 3]
    mastheads = [group for group, after in pairwise(groups) if "homepage" in after[0].text]
    headings = [group for group in large if _is_heading(_text(group))]
    candidates = [
        group
        for group in large
        if group[0].baseline < lowest and group not in headings + mastheads and not _is_masthead(_text(group))
    ]
    if not candidates:
        return []
    title = max(candidates, key=lambda group: group[0].size)
    rivals = [group for group in candidates + headings if group is not title and group[0].size > 0.97 * title[0].size]
    text = _text(title)
    is_legible = "\ufffd" not in text and sum(map(str.isalpha, text)) > len(text) / 2
    # A subsection's heading is large too, but comes after the text has begun.
    prose_above = sum(len(line.text) for line in page.lines if line.baseline < title[0].baseline)
    return title if is_legible and not rivals and len(text) <= 300 and prose_above < 700 else []


def _is_heading(text: str) -> bool:
    return bool(_NUMBERED_HEADING.match(text)) or text.lower().strip(" .:") in listed("headings")


def _is_masthead(text: str) -> bool:
    is_periodical = len(text.split()) <= 9 and has_listed_word(text, "periodicals")
    return is_periodical or text.lower() in listed("kinds of article")


def _byline(below: list[Line]) -> list[str]:
    """Names under the title. Affiliations may look like names, so later lines must be set like the first."""
    authors: list[str] = []
    last: Line | None = None
    passed = 0
    for line in below[:_BYLINE_ROWS]:
        if line.text.lower().strip(" .:") in ("author", "authors", "by"):
            passed = 0
            continue
        found = _names_on(line)
        is_like_last = last is not None and is_same_size(last.size, line.size) and last.font == line.font
        if _is_heading(line.text.partition(":")[0]) or (not found and _is_prose(line) and (authors or passed > 1)):
            break
        if found and (last is None or (is_like_last and _adds_names(last, line, found))):
            authors += found
            last = line
        elif last and is_like_last and _is_unfinished(last):
            return []
        elif last is None:
            passed += 1
            if passed > 2:
                break
    return list(dict.fromkeys(authors))


def _names_on(line: Line) -> list[str]:
    by_cell = [names.people(cell) for cell in line.cells if re.search(r"[^\W\d]{2}", cell) and cell != "and"]
    return [name for cell in by_cell for name in cell] if all(by_cell) else []


def _is_prose(line: Line) -> bool:
    return sum(word.islower() for word in line.text.split()) > 6


def _is_unfinished(line: Line) -> bool:
    return bool(re.search(r"(?:,|\band|&)$", line.text))


def _adds_names(last: Line, line: Line, found: list[str]) -> bool:
    """What is right under a name is its affiliation, unless the list plainly goes on."""
    step = line.baseline - last.baseline
    if step < 0.5 * line.size or step > 2.6 * line.size:
        return True
    is_marked = re.search(f"[{RAISED_DIGITS}*∗†]$", line.text)
    is_list = "," in last.text or len(last.cells) < len(found)
    return bool(is_marked) or is_list or _is_unfinished(last) or bool(re.search(r"\band |&", line.text))


def _listed_on_cover(groups: list[list[Line]]) -> list[str]:
    lists = [group for group in groups if len(group) >= 3 and all(names.is_person(line.text) for line in group)]
    return [line.text for line in lists[0]] if len(lists) == 1 else []
