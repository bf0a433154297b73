"""Whether a saved text is a notice that stood in the source's place, or only part of the source.

A phrase alone decides nothing, since articles mention CAPTCHAs and carry cookie banners. A text is a notice only
when it has next to no prose of its own beside the phrase.
"""

import re
from functools import cache
from string import ascii_lowercase

from dr.base.resources import template
from dr.base.text import is_unspaced
from dr.model.states import Doubt
from dr.syntax import sentences
from dr.syntax.saved_text import SavedText

_END_CHARS = 400
_LONGEST_NOTICE = 8_000
_LONGEST_WITH_LINKS = 100_000
_SHORTEST_PROSE = 25
# A line this long is prose even with no full stop, as in a transcript.
_LONG_LINE = 160
_LONGEST_TEASER = 1_500
_LONGEST_HEADING = 80
_LONGEST_MENU = 600
_SPARE_CHARS = 40
_DEMANDS = (Doubt.CONSENT_WALL, Doubt.PAYWALL, Doubt.SCRIPT_SHELL)
_IN_ORDER = (Doubt.BOT_CHECK, Doubt.ERROR_PAGE, Doubt.SCRIPT_SHELL, Doubt.PAYWALL, Doubt.CONSENT_WALL)
# For each kind of notice: the most that it says to its visitor, and the most other prose.
_WALLS = {
    Doubt.BOT_CHECK: (1_500, 250),
    Doubt.ERROR_PAGE: (700, 120),
    Doubt.SCRIPT_SHELL: (500, 0),
    Doubt.CONSENT_WALL: (6_000, 120),
}
_ONLY_LETTERS = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))
_OTHER_SCRIPT = re.compile("[\u0400-\u1dff\u3040-\ud7af]")
_MENTION = re.compile(r'"[^"\n]{1,120}"|“[^”\n]{1,120}”|«[^»\n]{1,120}»|„[^“\n]{1,120}“|「[^」\n]{1,120}」|`[^`\n]+`')
_LINK_TARGET = re.compile(r"\]\([^)\s]{0,2000}+\)|https?://\S+")
_TOOL_NOTICE = re.compile(
    r"(?:<error>.*</error>|\[[^\[\]]*\]|<[^<>]*>|(?:^[*_]*|\.\.\. ?|… ?)\(.*\)|^(?:\.\.\.|…|---|===).*)[\s.…*_]*\Z"
)
_TRUNCATION_LINE = re.compile(r"\W*(?:\w+\W+){0,2}truncated(?:\W*\Z|[.:,]| (?:at|to|after|due|output)\b)")
_FETCH_AGAIN = "Fetch the source another way, such as from a browser or an archive, and save it with `dr snapshot`."
_FETCH_ALL = "Save the whole page, for example with `curl -L`, and attach it with `dr snapshot`."
_DESCRIPTIONS = {
    Doubt.BOT_CHECK: ("The saved text looks like a check for robots, not the source.", _FETCH_AGAIN),
    Doubt.CONSENT_WALL: ("The saved text looks like a request for consent to cookies, not the source.", _FETCH_AGAIN),
    Doubt.PAYWALL: (
        "The saved text seems to stop at a paywall or a sign-in.",
        "Save a copy that you have access to, or an open version, with `dr snapshot`.",
    ),
    Doubt.ERROR_PAGE: (
        "The saved text looks like an error page, not the source.",
        "Check the address, fetch it again and save it with `dr snapshot`.",
    ),
    Doubt.SCRIPT_SHELL: (
        "The saved text looks like a page whose scripts have not run, with none of its content.",
        "Open it in a browser, save it as MHTML or PDF, and attach that with `dr snapshot`.",
    ),
    Doubt.TRUNCATED: ("The saved text was cut short when it was fetched.", _FETCH_ALL),
    Doubt.SUMMARY: ("The saved text looks like a model's answer about the source, not its own words.", _FETCH_ALL),
    Doubt.ONLY_THE_QUOTE: ("The saved text is little more than the quote, so the match shows nothing.", _FETCH_ALL),
}


def describe(doubt: Doubt) -> tuple[str, str]:
    """A message and its remedy."""
    return _DESCRIPTIONS[doubt]


def is_only_the_quote(text: str, excerpt: str) -> bool:
    """Whether the text has less than a short sentence beyond the quote."""
    if len(text) > 2 * len(excerpt) + _END_CHARS:
        return False
    quote = _letters(excerpt)
    source = _letters(_LINK_TARGET.sub("", SavedText(text).text))
    if not quote or quote not in source:
        return False
    return _weight(source.replace(quote, "")) < max(_SPARE_CHARS // 2, min(len(quote) // 4, 2 * _SPARE_CHARS))


def of_text(text: str) -> Doubt:
    """`text` is as it is saved, with its marks. Of a long one, only the ends are read."""
    if marked := SavedText(text[:_END_CHARS]).doubt:
        return Doubt(marked)
    if len(text) <= _LONGEST_NOTICE:
        return of_whole_text(text)
    return Doubt.TRUNCATED if _has_truncation_notice(text) else Doubt.NONE


def of_whole_text(text: str) -> Doubt:
    """Slower than `of_text`, and finds a notice among a large site's menus too."""
    shown = shown_text(SavedText(text)).strip()
    if "](" in shown and len(shown) <= _LONGEST_WITH_LINKS:
        shown = _LINK_TARGET.sub("]", shown)
    if len(shown) <= _LONGEST_NOTICE and _opens_as_an_answer(shown):
        return Doubt.SUMMARY
    if len(shown) <= 2 * _LONGEST_NOTICE and (doubt := _as_notice(shown)):
        return doubt
    return Doubt.TRUNCATED if _has_truncation_notice(text) else Doubt.NONE


def shown_text(saved: SavedText) -> str:
    """Pages keep their error messages hidden until they are needed."""
    edges = [0, *(edge for span in saved.hidden for edge in span), len(saved.text)]
    return "".join(saved.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


@cache
def _phrases(name: str) -> tuple[str, ...]:
    lines = template(f"doubts/{name}.txt").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


@cache
def _words(name: str) -> re.Pattern[str]:
    unspaced = "|".join(re.escape(word) for word in _phrases(name) if word[0] >= "\u3000")
    spaced = "|".join(re.escape(word) for word in _phrases(name) if word[0] < "\u3000")
    return re.compile(rf"\b(?:{spaced})\b|{unspaced}")


def _says(text: str, name: str) -> bool:
    return any(phrase in text for phrase in _phrases(name))


def _folded(text: str) -> str:
    return text.lower().replace("’", "'").replace("\xa0", " ")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def _weight(text: str) -> int:
    """The length, with a Chinese or Japanese character worth the three letters that it would take in English."""
    return len(text) + 2 * sum(map(is_unspaced, text))


def _has_truncation_notice(text: str) -> bool:
    first = text[:_END_CHARS].lstrip().partition("\n")[0]
    last = text[-_END_CHARS:].rstrip().rpartition("\n")[2]
    for written in (last, first):
        line = _folded(written)
        if not _says(line, Doubt.TRUNCATED):
            continue
        notice = _TOOL_NOTICE.search(line)
        if notice and _says(notice[0], Doubt.TRUNCATED):
            return True
        continues_a_sentence = written.lstrip()[:1].islower()
        if len(line) < _LONG_LINE and not continues_a_sentence and _TRUNCATION_LINE.match(line):
            return True
    return False


def _opens_as_an_answer(text: str) -> bool:
    """The first paragraph decides, after any heading."""
    lines = (line for line in text[:_END_CHARS].splitlines() if line.strip() and not line.startswith("#"))
    opening = _folded(next(lines, "")).lstrip("*_ ")
    return opening.startswith(_phrases(Doubt.SUMMARY)) and bool(_words(Doubt.SUMMARY).match(opening))


def _as_notice(text: str) -> Doubt:
    suspected = _suspected(_folded(text))
    if any(map(_is_error_heading, _folded(text[:_END_CHARS]).split("\n", 3))):
        suspected.append(Doubt.ERROR_PAGE)
    parts = _parts(text) if suspected else []
    for doubt in suspected:
        is_notice = _stops_at_paywall(parts) if doubt == Doubt.PAYWALL else _is_wall(parts, doubt)
        if is_notice:
            return doubt
    return Doubt.NONE


def _suspected(text: str) -> list[Doubt]:
    """The kinds of notice of which the text has a phrase. Only phrases whose key it has are looked for."""
    keys = _latin_words(text)
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        keys.add(b"")
    candidates = [pair for key in keys & _phrases_by_key().keys() for pair in _phrases_by_key()[key]]
    said = text.replace("\n", " ")
    found = {doubt for phrase, doubt in candidates if phrase in said}
    return [doubt for doubt in _IN_ORDER if doubt in found]


def _latin_words(text: str) -> set[bytes]:
    return set(text.encode("ascii", "replace").translate(_ONLY_LETTERS).split())


@cache
def _phrases_by_key() -> dict[bytes, list[tuple[str, Doubt]]]:
    """A phrase's key is its longest run of the letters a to z, which is empty in other scripts."""
    index: dict[bytes, list[tuple[str, Doubt]]] = {}
    for doubt in _IN_ORDER:
        for phrase in _phrases(doubt):
            key = max(sorted(_latin_words(phrase)), key=len, default=b"")
            index.setdefault(key, []).append((phrase, doubt))
    return index


def _is_error_heading(line: str) -> bool:
    return line.strip("#*=.!: ") in _phrases("error-heading")


def _parts(text: str) -> list[str]:
    """Sentences, headings and labels. A line that goes on in lower case was only wrapped."""
    lines = re.split(r"\n\s*\n|\n(?![ \t]*[a-z])", text)
    return [" ".join(_folded(sentence).split()) for line in lines for sentence in sentences.split(line)]


def _is_prose(part: str) -> bool:
    weight = _weight(part)
    if weight >= _LONG_LINE:
        return True
    has_stop = part.rstrip("\"'”»)]*_」").endswith((".", "!", "?", "。", "！", "？", "।", "؟"))
    return weight >= _SHORTEST_PROSE and has_stop


def _announces(part: str, doubt: Doubt) -> bool:
    """A notice says its phrase as a heading, at the start of a sentence, or to its visitor."""
    if doubt == Doubt.ERROR_PAGE and _is_error_heading(part):
        return True
    said = _MENTION.sub("", part)
    if not _says(said, doubt):
        return False
    if _words("voice").search(said):
        return True
    if _is_prose(part):
        return _is_mostly(said, doubt) or (doubt in _DEMANDS and said.startswith(_phrases(doubt)))
    return _weight(said) <= _LONGEST_HEADING


def _is_mostly(part: str, doubt: Doubt) -> bool:
    """A phrase in a sentence that speaks to nobody may be its subject: "Too many requests slowed the clinic"."""
    return 5 * sum(len(phrase) for phrase in _phrases(doubt) if phrase in part) >= 2 * len(part)


def _is_own_prose(part: str) -> bool:
    return _is_prose(part) and not _words("voice").search(part) and not _words("consent-voice").search(part)


def _is_wall(parts: list[str], doubt: Doubt) -> bool:
    if not any(_announces(part, doubt) for part in parts):
        return False
    notice = 0
    prose = 0
    labels = 0
    for part in parts:
        if _announces(part, doubt):
            notice += _weight(part)
        elif _words("consent-voice").search(part):
            # Any page may carry a banner about cookies.
            notice += _weight(part) if doubt == Doubt.CONSENT_WALL else 0
        elif _words("voice").search(part):
            notice += _weight(part)
        elif _is_prose(part):
            prose += _weight(part)
        else:
            labels += _weight(part)
    most_notice, most_prose = _WALLS[doubt]
    if notice > most_notice or prose > most_prose:
        return False
    # These two stand as banners over real pages, which may be tables, lists or shorter than the banner.
    if doubt in (Doubt.CONSENT_WALL, Doubt.SCRIPT_SHELL):
        return labels <= max(notice, _LONG_LINE) and 8 * prose <= notice
    if labels > _LONGEST_MENU:
        return _is_titled_so(parts, doubt)
    return 2 * prose <= notice


def _is_titled_so(parts: list[str], doubt: Doubt) -> bool:
    """Among many labels, only the page's title tells a notice from a list of errors."""
    pieces = (piece.strip("#*: ") for piece in re.split(r" [|·–—-] ", parts[0]))
    return any(_is_error_heading(piece) or (piece and _is_mostly(piece, doubt)) for piece in pieces)


def _stops_at_paywall(parts: list[str]) -> bool:
    demands = (index for index, part in enumerate(parts) if _announces(part, Doubt.PAYWALL))
    last = max(demands, default=None)
    if last is None:
        return False
    own = [_weight(part) if _is_own_prose(part) else 0 for part in parts]
    before = sum(own[:last])
    after = sum(own[last + 1 :])
    return before <= _LONGEST_TEASER and after <= 2 * _LONG_LINE and (after <= before or after < _LONG_LINE)
