"""The places in the web page, and which of them a link in the report means."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from dr.model.evidence import Evidence
from dr.prose.document import Block, Bullets, Composite, Heading, Quotation, plain_text
from dr.report.model import Card, Finding, Report, ShownStatement
from dr.syntax.values import folder_name

REFERENCES = "references"


def card_id(item: Evidence) -> str:
    return "e-" + folder_name(item.id)


def topic_id(id: str) -> str:
    return "q-" + folder_name(id)


def reference_id(number: int) -> str:
    return f"ref-{number}"


def statement_id(statement: ShownStatement) -> str:
    return "s-" + statement.id


class Places:
    def __init__(self, report: Report) -> None:
        self.lists_cards = not report.is_brief
        self.cards: list[Card] = list(getattr(report, "cited_cards", ()))
        self._by_name: dict[str, str] = {}
        self._headings: dict[int, str] = {}
        for section in report.sections:
            self._name(section.key, section.key, _slug(section.heading), f"findings/{section.key}.md")
            self._collect(section.blocks)
        self._name(REFERENCES, REFERENCES, _slug(report.words("heading.references")))
        self._with_cards = {card.item.id for card in self.cards}

    def _name(self, place: str, *names: str) -> None:
        for name in names:
            self._by_name.setdefault(name.lower(), place)

    def _collect(self, blocks: Sequence[Block]) -> None:
        for block in blocks:
            if isinstance(block, Finding):
                topic = block.topic
                self._name(topic_id(topic.id), topic.id, _slug(topic.subquestion.label), f"findings/{topic.id}.md")
                self._collect(block.prose)
                self.cards += block.cards
                for card in block.cards:
                    self._name(card_id(card.item), *(file.path for file in card.item.files))
            elif isinstance(block, Heading):
                place = self._headings[id(block)] = f"h-{len(self._headings) + 1}"
                self._name(place, _slug(plain_text(block.content)))
            elif isinstance(block, Quotation):
                self._collect(block.blocks)
            elif isinstance(block, Bullets):
                for item in block.items:
                    self._collect(item)
            elif isinstance(block, Composite):
                self._collect(block.plain)

    def has_card(self, item: Evidence) -> bool:
        return item.id in self._with_cards

    def heading_id(self, heading: Heading) -> str | None:
        return self._headings.get(id(heading))

    def target(self, url: str) -> str:
        """An address outside the study as it is, "#" and a place in the page, or nothing."""
        if re.match(r"https?://|mailto:", url, re.IGNORECASE):
            return url
        parts = urlsplit(url)
        path, fragment = unquote(parts.path).lower(), unquote(parts.fragment).lower()
        if path in ("", "report.md"):
            place = self._by_name.get(fragment)
        elif path in self._by_name:
            place = self._by_name.get(fragment, self._by_name[path])
        else:
            place = None
        return "#" + place if place else ""


def _slug(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")
