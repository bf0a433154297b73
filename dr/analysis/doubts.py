"""Whether a saved text is a notice that stood in the source's place, or only part of the source.

A phrase alone decides nothing, since articles mention CAPTCHAs and carry cookie banners. A text is a notice only
when it has next to no prose of its own beside the phrase.
"""

import re
from functools import cache

from dr.base.resources import template
from dr.base.text import is_unspaced
from dr.model.states import Doubt
from dr.syntax import sentences
from dr.syntax.saved_text import SavedText

_END_CHARS = 400
_LONGEST_NOTICE = 8_000
_SHORTEST_PROSE = 25
# A line this long is prose even with no full stop, as in a transcript.
_LONG_LINE = 160
_LONGEST_TEASER = 1_500
_SPARE_CHARS = 40
# For each kind of notice, in the order tried: the most that it says to its visitor, and the most other prose.
_WALLS = {
    Doubt.BOT_CHECK: (1_500, 250),
    Doubt.ERROR_PAGE: (700, 120),
    Doubt.SCRIPT_SHELL: (500, 0),
    Doubt.CONSENT_WALL: (6_000, 120),
}
_MENTION = re.compile(r'"[^"\n]{1,120}"|“[^”\n]{1,120}”|«[^»\n]{1,120}»|„[^“\n]{1,120}“|「[^」\n]{1,120}」|`[^`\n]+`')
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)|https?://\S+")
_TOOL_NOTICE = re.compile(
    r"(?:<error>.*</error>|\[[^\[\]]*\]|<[^<>]*>|^[\W_].*[^\w.])[\s.…*_]*\Z|(?:\.\.\.|…) ?\(.*\)\Z"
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
        plain = _folded(_LINK_TARGET.sub("]", SavedText(text).text)).strip()
        if _opens_as_an_answer(plain):
            return Doubt.SUMMARY
        if doubt := _as_notice(SavedText(text).text, plain):
            return doubt
    return Doubt.TRUNCATED if _has_truncation_notice(text) else Doubt.NONE


@cache
def _phrases(name: str) -> tuple[str, ...]:
    lines = template(f"doubts/{name}.txt").splitlines()
    return tuple(line for line in lines if line and not line.startswith("#"))


@cache
def _words(name: str) -> re.Pattern[str]:
    patterns = (re.escape(word) if word[0] >= "\u3000" else rf"\b{re.escape(word)}\b" for word in _phrases(name))
    return re.compile("|".join(patterns))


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
    for line in (_folded(last), _folded(first)):
        if not _says(line, Doubt.TRUNCATED):
            continue
        notice = _TOOL_NOTICE.search(line)
        if notice and _says(notice[0], Doubt.TRUNCATED):
            return True
        if len(line) < _LONG_LINE and _TRUNCATION_LINE.match(line):
            return True
    return False


def _opens_as_an_answer(plain: str) -> bool:
    """The first paragraph decides, after any heading."""
    lines = (line for line in plain[:_END_CHARS].splitlines() if line.strip() and not line.startswith("#"))
    return next(lines, "").lstrip("*_ ").startswith(_phrases(Doubt.SUMMARY))


def _as_notice(text: str, plain: str) -> Doubt:
    said = " ".join(_MENTION.sub("", plain).split())
    suspected = [doubt for doubt in (*_WALLS, Doubt.PAYWALL) if _says(said, doubt)]
    opening_lines = (line.strip("#*=.!: ") for line in plain[:_END_CHARS].split("\n", 3))
    is_headed_as_error = any(line in _phrases("error-heading") for line in opening_lines)
    if not suspected and not is_headed_as_error:
        return Doubt.NONE
    parts = _parts(text)
    for doubt in _WALLS:
        is_headed = doubt == Doubt.ERROR_PAGE and is_headed_as_error
        if (doubt in suspected or is_headed) and _is_wall(parts, doubt, is_headed):
            return doubt
    return Doubt.PAYWALL if Doubt.PAYWALL in suspected and _stops_at_paywall(parts) else Doubt.NONE


def _parts(text: str) -> list[str]:
    """Sentences, headings and labels. A line that goes on in lower case was only wrapped."""
    lines = re.split(r"\n(?![ \t]*[a-z])", _LINK_TARGET.sub("]", text))
    return [" ".join(_folded(sentence).split()) for line in lines for sentence in sentences.split(line)]


def _is_prose(part: str) -> bool:
    weight = _weight(part)
    if weight >= _LONG_LINE:
        return True
    has_stop = part.rstrip("\"'”»)]*_」").endswith((".", "!", "?", "。", "！", "？", "।", "؟"))
    return weight >= _SHORTEST_PROSE and has_stop


def _announces(part: str, doubt: Doubt) -> bool:
    """A notice says its phrase as a heading, at the start of a sentence, or to its visitor."""
    said = _MENTION.sub("", part)
    if not _says(said, doubt):
        return False
    if said.lstrip("#*_ ").startswith(_phrases(doubt)) or _words("voice").search(said):
        return True
    return _weight(said) <= 2 * _SPARE_CHARS and not re.search(r"\d%|\d\.\d", said)


def _is_wall(parts: list[str], doubt: Doubt, is_headed: bool) -> bool:
    if not is_headed and not any(_announces(part, doubt) for part in parts):
        return False
    notice = 0
    prose = 0
    labels = 0
    for part in parts:
        is_about_consent = doubt == Doubt.CONSENT_WALL and _words("consent-voice").search(part)
        if _announces(part, doubt) or _words("voice").search(part) or is_about_consent:
            notice += _weight(part)
        elif _is_prose(part):
            prose += _weight(part)
        else:
            labels += _weight(part)
    most_notice, most_prose = _WALLS[doubt]
    # A banner's page may be a table or a list, and a banner may be longer than a short article.
    is_banner = doubt in (Doubt.CONSENT_WALL, Doubt.SCRIPT_SHELL)
    if is_banner and (labels > max(notice, _LONG_LINE) or 8 * prose > notice):
        return False
    return notice <= most_notice and prose <= most_prose and 2 * prose <= notice and labels <= _LONGEST_TEASER


def _stops_at_paywall(parts: list[str]) -> bool:
    demands = (index for index, part in enumerate(parts) if _announces(part, Doubt.PAYWALL))
    last = max(demands, default=None)
    if last is None:
        return False
    own = [_weight(part) if _is_prose(part) and not _words("voice").search(part) else 0 for part in parts]
    before = sum(own[:last])
    after = sum(own[last + 1 :])
    return before <= _LONGEST_TEASER and after <= 2 * _LONG_LINE and (after <= before or after < _LONG_LINE)
