"""Running text on the web page: its links, citations and marks, each passage in its own language and direction."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from dr.prose.document import Break, Code, Inline, Inlines, Link, Note, Styled, plain_text
from dr.report.model import Mark, Report, ShownStatement, StatementNote
from dr.report.web.languages import Locale, locale_of, page_locale
from dr.report.web.places import Places, card_id, reference_id, statement_id
from dr.report.web.tags import tag, text

# The report's own lines put these between their fields, such as a title and its authors.
_BETWEEN_FIELDS = re.compile(r"(\s*(?: · | — |[“”\n])\s*)")
_MOST_CARDS_OPENED = 50


class InlineHtml:
    def __init__(self, report: Report, places: Places) -> None:
        self.words = report.words
        self.locale = page_locale(report.words.language)
        # Those that the citations written so far open.
        self.statements: dict[str, ShownStatement] = {}
        self._places = places

    def passage(self, name: str, content: Inlines, outer: Locale | None = None, /, **attributes: str | None) -> str:
        """An element that holds `content`, and says its language and direction where those around it differ."""
        outer = outer or self.locale
        locale = locale_of(own_words(content), outer)
        return tag(name, self.write(content, locale), **attributes, **locale.attributes(outer))

    def name(self, name: str) -> str:
        """A title, an author or the like, in a line of the report's own."""
        return _isolated(name, locale_of(name, self.locale), self.locale)

    def write(self, content: Inlines, locale: Locale | None = None) -> str:
        locale = locale or self.locale
        written = []
        for run, is_quotation in _quotations(content):
            inner = locale_of(own_words(run), locale) if is_quotation else locale
            html = "".join([self._inline(inline, inner) for inline in run])
            written.append(html if inner == locale else _set_apart(html, inner))
        return "".join(written)

    def _inline(self, inline: Inline, locale: Locale) -> str:
        match inline:
            case str():
                return _fields(inline, locale).replace("\n", "<br>")
            case Note():
                label = self.words("page.source", n=inline.number)
                return tag("sup", self.citation(inline, f"[{inline.number}]", label), class_="unsearched")
            case Link():
                return self._link(inline, locale)
            case Mark():
                remark = self.write(inline.content)
                return tag("span", remark, class_=f"remark {inline.kind}", **self.locale.attributes(locale))
            case Styled():
                return tag(inline.style, self.write(inline.content, locale))
            case Code():
                return tag("code", text(inline.text))
        assert isinstance(inline, Break)
        return "<br>" if inline.hard else "\n"

    def _link(self, link: Link, locale: Locale) -> str:
        label = self.write(link.content, locale)
        target = self._places.target(link.url)
        if target.startswith("#"):
            return tag("a", label, href=target)
        if target:
            is_bare_address = link.content[0] == link.url
            direction = "ltr" if is_bare_address and locale.direction == "rtl" else None
            return tag("a", label, href=target, rel="noreferrer", dir=direction)
        # The page travels without the study's files, so it can only name one.
        path, shown = unquote(link.url), plain_text(link.content)
        if path.startswith("#") or shown in path or path in unquote(shown):
            return label
        return tag("span", label, data_file=path)

    def citation(self, note: Note, shown: str, label: str) -> str:
        """Without script it jumps to the evidence, or in a brief to the reference. With it, it opens in place."""
        items = [item for item in note.items if self._places.has_card(item)]
        cards = " ".join(map(card_id, items[:_MOST_CARDS_OPENED]))
        target = card_id(items[0]) if items and self._places.lists_cards else reference_id(note.number)
        attributes = {"class_": "cite", "href": "#" + target, "aria_label": label}
        if cards:
            attributes["data_cards"] = cards
        if isinstance(note, StatementNote):
            self.statements[note.statement.id] = note.statement
            attributes["data_statement"] = statement_id(note.statement)
            attributes["title"] = note.statement.standing
        return tag("a", text(shown), **attributes)


def own_words(content: Inlines) -> str:
    """The text that tells a passage's language: not its code, nor the report's remarks on it."""
    if len(content) == 1 and isinstance(content[0], str):
        return content[0]
    return plain_text([inline for inline in content if not isinstance(inline, Mark)], with_code=False)


def _quotations(content: Inlines) -> Iterator[tuple[Inlines, bool]]:
    """The content in runs, each with whether it is a quotation. One made of several inlines has one direction."""
    start, is_open = 0, False
    for index, inline in enumerate(content):
        if not isinstance(inline, str):
            continue
        if is_open and inline.startswith("”"):
            yield content[start:index], True
            start, is_open = index, False
        if inline.endswith("“"):
            yield content[start : index + 1], False
            start, is_open = index + 1, True
    yield content[start:], False


def _fields(line: str, outer: Locale) -> str:
    if line.isascii() and outer.is_latin:
        return text(line)
    parts = _BETWEEN_FIELDS.split(line)
    written = []
    for index, part in enumerate(parts):
        is_separator = index % 2 == 1
        locale = outer if is_separator else locale_of(part, outer)
        # Latin words that nothing sets apart belong to the sentence around them.
        if locale.is_latin and len(parts) == 1:
            locale = outer
        written.append(_isolated(part, locale, outer))
    return "".join(written)


def _isolated(field: str, locale: Locale, outer: Locale) -> str:
    if locale == outer:
        return text(field)
    before, words, after = field.partition(field.strip())
    return text(before) + _set_apart(text(words), locale) + text(after)


def _set_apart(html: str, locale: Locale) -> str:
    return tag("bdi", html, lang=locale.language, dir=locale.direction)
