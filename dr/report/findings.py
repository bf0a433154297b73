"""The evidence under each sub-question, and the conflicts in it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from urllib.parse import quote

from dr.analysis.conflicts import Conflict
from dr.analysis.coverage import Assessment, Topic, strongest_first
from dr.base.text import decimal
from dr.model.evidence import Evidence
from dr.model.item import band
from dr.prose.document import Block, Break, Heading, Inline, Inlines, Link, Paragraph, Quotation, Styled, Table
from dr.report.citations import Citations
from dr.report.model import Card, Finding, FindingsTable, Sides, bar
from dr.report.wording import Wording


def file_link(item: Evidence) -> Link:
    return Link((item.id,), quote(item.path))


def source_count(topic: Topic, words: Wording) -> str:
    if topic.have > topic.target:
        return words("topic.sources-over", sources=words.count("source", topic.have), target=topic.target)
    return words("topic.sources", have=topic.have, target=topic.target)


def tally(topic: Topic, words: Wording) -> str:
    return words("over" if topic.have > topic.target else "of", have=topic.have, target=topic.target)


def state(topic: Topic, contested: set[str], words: Wording) -> str:
    states = ["short"] * topic.is_short + ["contested"] * (topic.id in contested)
    return words("comma").join(words(f"state.{name}") for name in states or ["covered"])


def overview(assessment: Assessment, contested: set[str], words: Wording) -> FindingsTable:
    head = [[words(f"column.{name}")] for name in ("subquestion", "coverage", "sources", "state")]
    rows = [
        [
            [topic.subquestion.label],
            [bar(topic.coverage, 6)],
            [tally(topic, words)],
            [state(topic, contested, words)],
        ]
        for topic in assessment.topics.values()
    ]
    return FindingsTable([Table(head, rows)] if rows else [])


def finding(topic: Topic, prose: Sequence[Block], contested: set[str], citations: Citations, words: Wording) -> Finding:
    standing = f"{source_count(topic, words)} · {state(topic, contested, words)}"
    written = citations.resolve(prose)
    reprinted = defaultdict(list)
    for item in topic.ranked if topic.reprints else ():
        if item.source in topic.reprints:
            reprinted[topic.reprints[item.source]].append(item)
    written += (Paragraph(words.inlines("topic.reprints", notes=citations.notes(same))) for same in reprinted.values())
    cards = [_card(item, citations, words) for item in topic.ranked]
    if not cards:
        written.append(Paragraph([words("topic.empty")]))
    plain = [
        Heading(3, [topic.subquestion.label], topic.id),
        Paragraph([Styled("em", [standing])]),
        *written,
        *([Heading(4, [words("heading.evidence")])] if prose and cards else []),
        *cards,
    ]
    return Finding(plain, topic, standing, written, cards)


def excerpt(item: Evidence, words: Wording) -> list[Inline]:
    if not item.excerpt:
        return [Styled("em", [words("card.no-excerpt")])]
    return [Styled("em", [words("card.paraphrase")]), " ", item.excerpt] if item.paraphrase else [item.excerpt]


def rating_label(item: Evidence, words: Wording) -> str:
    name = words("band." + band(item.rating))
    return name if item.rating is None else words("card.rating", relevance=decimal(item.rating), band=name)


def quote_label(item: Evidence, words: Wording) -> str:
    return words("quote.paraphrase" if item.paraphrase else "quote." + item.quote)


def _card(item: Evidence, citations: Citations, words: Wording) -> Card:
    note = citations.note(item)
    labels = [rating_label(item, words), quote_label(item, words)]
    if item.stance:
        for stance, claim in dict.fromkeys((file.stance, file.claim) for file in item.files if file.stance):
            labels.append(words("stance." + stance) + (" " + words("quoted", text=claim) if claim else ""))
    details: list[Inline] = [" · ".join([item.label, *labels, ""]), file_link(item)]
    if item.note:
        details += [Break(), f"{words('card.note')} {item.note}"]
    return Card((Quotation((Paragraph([*excerpt(item, words), note]),)), Paragraph(details)), item, note, labels)


def conflicts(found: list[Conflict], citations: Citations, words: Wording) -> list[Block]:
    def side(items: list[Evidence]) -> list[tuple[Inlines, str]]:
        return [
            ([*excerpt(item, words), citations.note(item)], f"{item.label} · {rating_label(item, words)}")
            for item in sorted(items, key=strongest_first)
        ]

    blocks: list[Block] = [Paragraph([words("conflict.intro")])]
    for conflict in found:
        if conflict.kind == "possible":
            blocks.append(Heading(3, [words("conflict.possible", subject=conflict.subject)]))
            blocks.append(Paragraph([words("conflict.possible-why")]))
        else:
            blocks.append(Heading(3, [conflict.subject]))
        if len({item.source for item in (*conflict.one, *conflict.other)}) == 1:
            blocks.append(Paragraph([words("conflict.one-source")]))
        first, second = ("supports", "refutes") if conflict.kind == "stance" else ("one", "other")
        headings = words(f"conflict.{first}"), words(f"conflict.{second}")
        columns = side(conflict.one), side(conflict.other)
        cells = ([[*said, f" — {origin}"] for said, origin in column] for column in columns)
        rows = [[left or [], right or []] for left, right in zip_longest(*cells)]
        blocks.append(Sides([Table([[heading] for heading in headings], rows)], headings, columns))
    return blocks
