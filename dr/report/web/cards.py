"""Each item of evidence on the web page, and the controls that filter them."""

import re
from collections.abc import Callable
from urllib.parse import quote

from dr.base.text import decimal, is_unspaced, one_line, shorten
from dr.model.evidence import Evidence
from dr.model.item import AXES, band
from dr.model.states import Stance
from dr.quotes.passages import Piece, surroundings
from dr.report.findings import excerpt
from dr.report.model import Card, Report
from dr.report.web.tags import Text, card_id, tag, text
from dr.report.wording import Wording
from dr.syntax import addresses

_FRAGMENT_WORDS = 5
_FRAGMENT_CHARACTERS = 12


def passages(items: list[Evidence], source_text: Callable[[str], str | None]) -> dict[str, list[Piece]]:
    verified = sorted((item for item in items if item.spans), key=lambda item: item.snapshot)
    return {item.id: surroundings(source, item.spans) for item in verified if (source := source_text(item.snapshot))}


def passage_link(item: Evidence) -> str:
    """The source's address, with a text fragment that scrolls a browser to the quote."""
    url = addresses.link(item.url)
    if not url.startswith("http") or item.paraphrase:
        return url
    parts = [
        one_line(part).strip("\"'“”‘’.,。， ") for part in re.split(r"\[[^\]]*\]\w*|\.{3,}|…+|\n\s*\n", item.excerpt)
    ]
    if not (parts := [part for part in parts if re.search(r"\w", part)]):
        return url
    joiner, size = ("", _FRAGMENT_CHARACTERS) if any(map(is_unspaced, parts[0])) else (" ", _FRAGMENT_WORDS)
    first, last = (part.split(joiner) if joiner else list(part) for part in (parts[0], parts[-1]))
    ends = [first] if len(parts) == 1 and len(first) <= 2 * size else [first[:size], last[-size:]]
    fragment = ",".join(quote(joiner.join(end), safe="").replace("-", "%2D") for end in ends)
    url = url.partition(":~:")[0]
    return f"{url}{'' if '#' in url else '#'}:~:text={fragment}"


def card(card: Card, passage: list[Piece], inlines: Text, words: Wording) -> str:
    item = card.item
    labels = (tag("span", text(label), class_="chip") for label in card.labels)
    reference = tag("a", f"[{card.note.number}]", href=f"#ref-{card.note.number}")
    parts = [
        tag("blockquote", inlines(excerpt(item, words))),
        tag("p", f"{reference} {tag('cite', text(item.label))} " + " ".join(labels), class_="meta"),
        tag("p", inlines([f"{words('card.note')} {item.note}"]), class_="meta") if item.note else "",
        tag("details", tag("summary", text(words("page.details"))) + _details(item, passage, words)),
    ]
    stances = " ".join(sorted({file.stance for file in item.files if file.stance})) or "none"
    facets = {"topic": item.subquestion_id, "stance": stances, "strength": band(item.rating), "quote": item.quote}
    return tag(
        "article", parts, class_="card", id=card_id(item), **{f"data_{name}": value for name, value in facets.items()}
    )


def _details(item: Evidence, passage: list[Piece], words: Wording) -> str:
    scores = item.scores or {}
    facts = {
        **{
            words(f"axis.{axis}"): decimal(scores[axis]) if axis in scores else "–" for axis in (AXES if scores else ())
        },
        words("page.fetched"): item.fetched_at[:10] or words("reference.undated"),
    }
    marked = (tag("mark", text(piece.text)) if piece.quoted else text(piece.text) for piece in passage)
    url = passage_link(item)
    link = tag("a", text(words("page.open-passage" if ":~:" in url else "page.open")), href=url, rel="noreferrer")
    return "".join(
        [
            tag("p", text(words("page.passage")), class_="label") + tag("p", marked, class_="passage")
            if passage
            else "",
            tag("dl", (tag("div", tag("dt", text(name)) + tag("dd", text(value))) for name, value in facts.items())),
            tag("p", f"{link if url else text(item.url)} · {tag('code', text(item.path))}", class_="meta"),
        ]
    )


def filters(report: Report) -> str:
    """Hidden until the script shows it, as it does nothing without."""
    words = report.words
    choices = {
        ("topic", "column.subquestion"): {
            id: shorten(topic.subquestion.label, 60) for id, topic in report.assessment.topics.items()
        },
        ("stance", "page.stance"): {name: words(f"stance.{name}") for name in Stance.words()}
        | {"none": words("page.no-stance")},
        ("strength", "page.strength"): {
            name: words(f"band.{name}") for name in ("strong", "useful", "weak", "unrated")
        },
        ("quote", "page.quote"): {name: words(f"quote.{name}") for name in ("verified", "unchecked")},
    }
    fields = [
        tag("label", tag("span", text(words("page.search"))) + '<input type="search" name="search">', class_="wide")
    ]
    for (name, label), options in choices.items():
        listed = (
            tag("option", text(shown), value=value) for value, shown in ({"": words("page.any")} | options).items()
        )
        fields.append(tag("label", tag("span", text(words(label))) + tag("select", listed, name=name)))
    fields.append(tag("output", "", data_wording=words("page.showing")))
    fields.append(tag("button", text(words("page.reset")), type="reset"))
    return tag("form", fields, id="filters", role="search", aria_label=words("page.filter"), hidden="")
