"""The report as one web page that needs no network, and no script to be read."""

import base64
import hashlib
from collections.abc import Callable, Iterable

from dr.analysis.coverage import Topic
from dr.base.resources import template
from dr.prose.document import Block, Bullets, CodeBlock, Composite, Heading, Inlines, Paragraph, Quotation, Table
from dr.report.findings import state, tally
from dr.report.model import Finding, FindingsTable, Report, Rounds, Section, Sides
from dr.report.web import cards as web_cards
from dr.report.web import figures
from dr.report.web.tags import Text, tag, text

# Escaped text never holds this character.
_CARDS = "\0"


def render(report: Report, source_text: Callable[[str], str | None]) -> bytes:
    page = _Page(report, source_text)
    # The cards are most of a large page, so they are put in last, once, and not copied into each enclosing tag.
    between = page.render().encode().split(_CARDS.encode())
    return b"".join(part for before, cards in zip(between, [*page.cards, []], strict=True) for part in (before, *cards))


class _Page:
    def __init__(self, report: Report, source_text: Callable[[str], str | None]) -> None:
        self._report, self._words = report, report.words
        self._text = Text(report)
        self.cards: list[list[bytes]] = []
        self._passages = web_cards.passages(report.assessment.counting, source_text)

    def render(self) -> str:
        report, words, script = self._report, self._words, template("html/report.js")
        summary, *rest = map(self._section, report.sections)
        references = (tag("li", self._text(entry.content), id=f"ref-{entry.number}") for entry in report.references)
        heading = tag("h2", text(words("heading.references")))
        return template("html/report.html").format(
            language="zh-Hans" if words.language == "zh" else words.language,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            title=text(report.title),
            style=template("html/report.css"),
            meter=_meter(report.assessment.coverage),
            status=text(report.status_line),
            summary=summary,
            contents=self._contents(),
            sections="\n".join([*rest, tag("section", heading + tag("ol", references), id="references")]),
            close=text(words("page.close")),
            script=script,
        )

    def _section(self, section: Section) -> str:
        return tag("section", tag("h2", text(section.heading)) + self._blocks(section.blocks), id=section.key)

    def _contents(self) -> str:
        entries = []
        for section in self._report.sections:
            topics = self._report.assessment.topics.values() if section.key == "findings" else ()
            inner = tag("ol", map(self._contents_entry, topics), class_="topics") if topics else ""
            entries.append(tag("li", tag("a", text(section.heading), href=f"#{section.key}") + inner))
        entries.append(tag("li", tag("a", text(self._words("heading.references")), href="#references")))
        heading = tag("h2", text(self._words("page.contents")), id="contents")
        return tag("nav", heading + tag("ul", entries), aria_labelledby="contents")

    def _contents_entry(self, topic: Topic) -> str:
        label = f"{tally(topic, self._words)} · {state(topic, self._report.contested, self._words)}"
        return tag("li", tag("a", text(topic.subquestion.label), href=f"#q-{topic.id}") + self._standing(topic, label))

    def _standing(self, topic: Topic, label: str) -> str:
        flags = " short" * topic.is_short + " contested" * (topic.id in self._report.contested)
        return tag("p", _meter(topic.coverage) + text(label), class_="standing" + flags)

    def _blocks(self, blocks: Iterable[Block]) -> str:
        return "\n".join(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return tag("p", self._text(block.content))
            case Heading():
                return tag(f"h{block.level}", self._text(block.content))
            case Quotation():
                return tag("blockquote", self._blocks(block.blocks))
            case Bullets():
                items = [tag("li", self._blocks(item)) for item in block.items]
                return tag("ul", items) if block.start is None else tag("ol", items, start=str(block.start))
            case Table():
                head = tag("tr", (tag("th", self._text(cell), scope="col") for cell in block.head))
                rows = (tag("tr", (tag("td", self._text(cell)) for cell in row)) for row in block.rows)
                return tag("div", tag("table", tag("thead", head) + tag("tbody", rows)), class_="scroll", tabindex="0")
            case CodeBlock():
                return tag("pre", tag("code", text(block.text)), tabindex="0")
            case Composite():
                return self._composite(block)
        return "<hr>"

    def _composite(self, block: Composite) -> str:
        match block:
            case Rounds():
                return figures.coverage_by_round(block.coverage, self._words) + self._blocks(block.plain)
            case FindingsTable():
                return figures.source_grid(self._report, self._text) + web_cards.filters(self._report)
            case Finding():
                return self._finding(block)
            case Sides():
                columns = (
                    tag("div", [tag("h4", text(heading)), *(self._side(*entry) for entry in column)])
                    for heading, column in zip(block.headings, block.columns, strict=True)
                )
                return tag("div", columns, class_="sides")
        return self._blocks(block.plain)

    def _side(self, said: Inlines, origin: str) -> str:
        return tag("p", self._text(said) + tag("cite", text(origin), class_="meta"))

    def _finding(self, finding: Finding) -> str:
        topic = finding.topic
        passages, inlines = self._passages, self._text
        cards = (web_cards.card(card, passages.pop(card.item.id, []), inlines, self._words) for card in finding.cards)
        self.cards.append([f"{card}\n".encode() for card in cards])
        parts = [
            tag("h3", text(topic.subquestion.label)),
            self._standing(topic, finding.standing),
            tag("div", self._blocks(finding.prose), class_="prose"),
            tag("h4", text(self._words("heading.evidence")), class_="label") if finding.cards else "",
            _CARDS,
        ]
        return tag("section", "\n".join(parts), id=f"q-{topic.id}", class_="finding", data_topic=topic.id)


def _meter(share: float) -> str:
    return tag("span", tag("span", "", style=f"width:{share * 100:.0f}%"), class_="meter", aria_hidden="true")
