"""The title and authors that the first page shows. Where it is unclear, there are none."""

import re
from itertools import pairwise

from msgspec.structs import replace

from dr.documents.pdf import names
from dr.documents.pdf.layout import RAISED_DIGITS, UNSPACED, Line, PdfPage, is_same_size
from dr.documents.pdf.words import has_listed_word, listed

_NUMBERED_HEADING = re.compile(
    r"(?:\d{1,2}(?:\.\d+)*\.?|[IVX]+\.|(?i:chapter|part|section|appendix) \w{1,4}\b\.?)(?: |$)"
)
_NOTE_MARK = re.compile(rf"(?:[*∗⋆†‡✩☆ ,]|(?<=[a-z]{{3}})[{RAISED_DIGITS}]+)+$")
_BYLINE_ROWS = 30
_COVER_CHARACTERS = 900


def title_and_authors(lines: list[Line], page: PdfPage, body_size: float, stated_title: str) -> tuple[str, list[str]]:
    groups = _groups(lines)
    title = _stated(groups, stated_title) or _most_prominent(groups, page, body_size)
    if not title:
        title = _over_a_byline(page.lines, body_size)
    if not title:
        return "", []
    authors = _authors_under(title, lines)
    if len(authors) < 2 and sum(len(line.text) for line in lines) < _COVER_CHARACTERS:
        authors = _listed_on_cover([group for group in groups if group is not title]) or authors
    return _without_raised_letter(_text(title), title[-1]), authors


def _authors_under(title: list[Line], lines: list[Line]) -> list[str]:
    below = [line for line in lines if line.baseline > title[-1].baseline + 1 and line.cells]
    return _byline(_unwrapped(sorted(below, key=lambda line: (round(line.baseline / 3), line.left))))


def _over_a_byline(lines: list[Line], body_size: float) -> list[Line]:
    """A manuscript's title is no larger than its text. It is the page's first lines, with names right under them."""
    top = sorted((line for line in lines if line.cells), key=lambda line: line.baseline)[:4]
    count = next((index for index, line in enumerate(top) if index and _names_on(line)), 0)
    title = top[:count]
    if not title or not _are_close(title):
        return []
    text = _text(title)
    is_one_label = all(len(line.cells) == 1 and _is_set_alike(title[0], line) for line in title)
    is_other_matter = _is_heading(text) or _is_masthead(text) or _names_on(title[0]) or re.search(r"[.,:]$|@|//", text)
    if not is_one_label or is_other_matter or title[0].size < 0.97 * body_size or len(text.split()) < 3:
        return []
    # One name with nothing to show that it is an author's may be a subtitle, a place or an addressee.
    byline = top[count]
    is_plain_byline = len(_authors_under(title, lines)) > 1 or byline.text.lower().startswith("by ")
    return title if is_plain_byline or _is_affiliated(byline, lines) else []


def _are_close(lines: list[Line]) -> bool:
    return all(below.baseline - above.baseline < 2.4 * above.size for above, below in pairwise(lines))


def _is_affiliated(byline: Line, lines: list[Line]) -> bool:
    near = (line for line in lines if 0 <= line.baseline - byline.baseline < 2.6 * byline.size)
    return any(has_listed_word(line.text, "employers") for line in near)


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


def _without_raised_letter(title: str, last: Line) -> str:
    mark = re.search(r"(?<=\w)\*\)?$", "".join(last.cells))
    is_letter = mark is not None and re.search(r"[a-z]\)?$", last.text)
    return title[: -len(mark[0])] if mark and is_letter else title


def _stated(groups: list[list[Line]], title: str) -> list[Line]:
    wanted = re.sub(r"\W", "", title.lower())
    matching = [group for group in groups if wanted and re.sub(r"\W", "", _text(group).lower()) == wanted]
    return max(matching, key=lambda group: group[0].size, default=[])


def _most_prominent(groups: list[list[Line]], page: PdfPage, body_size: float) -> list[Line]:
    lowest = page.top + 0.6 * (page.bottom - page.top)
    large = [group for group in groups if group[0].size >= 1.15 * body_size and len(_text(group)) > 3]
    banners = [group for group in large if len(group[0].cells) > 1 and _is_masthead(group[0].cells[0])]
    mastheads = [group for group, after in pairwise(groups) if "homepage" in after[0].text]
    headings = [group for group in large if _is_heading(_text(group))]
    candidates = [
        group
        for group in large
        if group[0].baseline < lowest and group not in headings + mastheads + banners and not _is_masthead(_text(group))
    ]
    if not candidates:
        return []
    title = max(candidates, key=lambda group: group[0].size)
    rivals = [group for group in candidates + headings if group is not title and group[0].size > 0.97 * title[0].size]
    text = _text(title)
    is_legible = "\ufffd" not in text and sum(map(str.isalpha, text)) > len(text) / 2
    # A subsection's heading is large too, but comes after the text has begun.
    prose_above = sum(len(line.text) for line in page.lines if line.baseline < title[0].baseline)
    is_byline = "@" in text or len(names.people(text)) > 1
    return title if is_legible and not is_byline and not rivals and len(text) <= 300 and prose_above < 700 else []


def _is_heading(text: str) -> bool:
    return bool(_NUMBERED_HEADING.match(text)) or text.lower().strip(" .:") in listed("headings")


def _is_masthead(text: str) -> bool:
    words = text.split()
    naming = " ".join(words if len(words) <= 5 else words[:3])
    is_periodical = len(words) <= 10 and has_listed_word(naming, "periodicals")
    return is_periodical or text.lower() in listed("kinds of article")


def _unwrapped(lines: list[Line]) -> list[Line]:
    """Names side by side are one row, and so are two lines that break in the middle of a name."""
    joined: list[Line] = []
    for line in lines:
        above = joined[-1] if joined else None
        if above and _is_set_alike(above, line) and abs(line.baseline - above.baseline) < 0.5 * line.size:
            joined[-1] = replace(above, cells=above.cells + line.cells)
        elif above and _is_broken_name(above, line):
            joined[-1] = replace(line, cells=(" ".join(above.cells + line.cells),))
        else:
            joined.append(line)
    return joined


def _is_broken_name(above: Line, line: Line) -> bool:
    if not _is_set_alike(above, line) or not 0 < line.baseline - above.baseline < 2.2 * line.size:
        return False
    complete, _, last_name = " ".join(above.cells).rpartition(",")
    rest = line.cells[0].partition(",")[0]
    are_both_whole = names.people(last_name) and names.people(rest)
    return bool(names.people(complete) and names.people(f"{last_name} {rest}")) and not are_both_whole


def _is_set_alike(one: Line, other: Line) -> bool:
    return is_same_size(one.size, other.size) and one.font == other.font


def _byline(below: list[Line]) -> list[str]:
    """Names under the title. Affiliations may look like names, so later lines must be set like the first."""
    start = _start_of_byline(below)
    if start is None:
        return []
    alike = []
    for line in below[start : start + _BYLINE_ROWS]:
        if _is_heading(line.text.partition(":")[0]) or (_is_prose(line) and not _names_on(line)):
            break
        if _is_set_alike(below[start], line):
            alike.append(line)
    is_only_names = all(len(_names_on(line)) == 1 for line in alike)
    authors = _names_on(below[start])
    if all(names.has_employer(line.text) for line in alike if _names_on(line)):
        if any(not _names_on(line) and _opens_with_a_name(line) for line in alike):
            return []
        return list(dict.fromkeys(name for line in alike for name in _names_on(line)))
    for above, line in pairwise(alike):
        found = _names_on(line)
        if not found and _names_on(above) and _is_unfinished(above):
            return []
        if _adds_names(above, line) or (is_only_names and len(alike) > 2):
            authors += found
        elif is_only_names:
            # Two authors, or one and an employer.
            return []
    return list(dict.fromkeys(authors))


def _start_of_byline(below: list[Line]) -> int | None:
    """A subtitle or a date may come first."""
    passed = 0
    for index, line in enumerate(below):
        if _names_on(line):
            return index
        passed += 1
        if line.text.lower().strip(" .:") in ("author", "authors", "by"):
            passed = 0
        if passed > 2 or _has_some_names(line) or _is_heading(line.text.partition(":")[0]):
            break
    return None


def _names_on(line: Line) -> list[str]:
    by_cell = [names.people(cell) for cell in line.cells if re.search(r"[^\W\d]{2}", cell) and cell != "and"]
    return [name for cell in by_cell for name in cell] if all(by_cell) else []


def _opens_with_a_name(line: Line) -> bool:
    name, comma, _ = line.text.partition(",")
    return bool(comma) and names.is_person(name)


def _has_some_names(line: Line) -> bool:
    """A byline that cannot be read whole. Any names after it would be a part of the list."""
    count = sum(bool(names.people(part)) for cell in line.cells for part in cell.split(","))
    return count > 1 or (count == 1 and has_listed_word(line.text, "employers"))


def _is_prose(line: Line) -> bool:
    return sum(word.islower() for word in line.text.split()) > 6


def _is_unfinished(line: Line) -> bool:
    return bool(re.search(r"(?:,|\band|&)$", line.cells[-1]))


def _adds_names(last: Line, line: Line) -> bool:
    """What is right under a name is its affiliation, unless the list plainly goes on."""
    step = line.baseline - last.baseline
    if step > 2.6 * line.size:
        return True
    is_marked = re.search("[*∗†]$", line.cells[-1])
    is_list = len(_names_on(last)) > len(last.cells) or _is_unfinished(last) or line.text.startswith(("and ", "& "))
    return bool(_names_on(last)) and (bool(is_marked) or is_list)


def _listed_on_cover(groups: list[list[Line]]) -> list[str]:
    lists = [group for group in groups if len(group) >= 3 and all(names.is_person(line.text) for line in group)]
    return [line.text for line in lists[0]] if len(lists) == 1 else []
