"""Text and tags for the web page. This is the one place that escapes text for it."""

from collections.abc import Iterable
from html import escape

from dr.base.text import visible
from dr.model.evidence import Evidence
from dr.prose.document import Break, Code, Inline, Inlines, Link, Note, Styled
from dr.report.model import Report
from dr.syntax.values import folder_name


def text(content: str) -> str:
    return escape(visible(content))


def tag(name: str, inner: str | Iterable[str], /, **attributes: str) -> str:
    """`inner` is HTML; attribute values are text."""
    written = "".join(f' {key.rstrip("_").replace("_", "-")}="{text(value)}"' for key, value in attributes.items())
    return f"<{name}{written}>{inner if isinstance(inner, str) else ''.join(inner)}</{name}>"


def card_id(item: Evidence) -> str:
    return "e-" + folder_name(item.id)


class Text:
    def __init__(self, report: Report) -> None:
        self._words = report.words

    def __call__(self, content: Inlines) -> str:
        return "".join(map(self._inline, content))

    def _inline(self, inline: Inline) -> str:
        match inline:
            case str():
                return text(inline).replace("\n", "<br>")
            case Note():
                return tag(
                    "sup", self.citation(inline, f"[{inline.number}]", self._words("page.source", n=inline.number))
                )
            case Link():
                return tag("a", self(inline.content), href=inline.url, rel="noreferrer")
            case Styled():
                return tag(inline.style, self(inline.content))
            case Code():
                return tag("code", text(inline.text))
        return "<br>" if isinstance(inline, Break) and inline.hard else "\n"

    def citation(self, note: Note, shown: str, label: str) -> str:
        """Without script it jumps to the evidence; with it, it opens the evidence in place."""
        ids = [card_id(item) for item in note.items[:50]]
        return tag("a", text(shown), class_="cite", href=f"#{ids[0]}", data_cards=" ".join(ids), aria_label=label)
