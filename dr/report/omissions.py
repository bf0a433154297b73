"""What the report does not cover: gaps, reservations, and the items set aside."""

from dr.analysis import gaps
from dr.analysis.coverage import Assessment, SetAside, Topic
from dr.base.text import decimal, shorten
from dr.model.states import Stance
from dr.prose.document import Block, Bullets, Heading, Inline, Paragraph, Styled
from dr.report.citations import address
from dr.report.findings import file_link, source_count
from dr.report.wording import Wording


def omissions(assessment: Assessment, words: Wording) -> list[Block]:
    short, thin = [], []
    for topic in assessment.topics.values():
        remarks = _reservations(topic, words)
        if topic.is_short:
            tried = assessment.searches.get(topic.id)
            searches = words("gap.tried", queries=words.listed(tried)) if tried else ""
            short.append(_line(topic, [words("gap." + gaps.gap_cause(assessment, topic)), searches, *remarks], words))
        elif remarks := [words("gap.only-weak")] * gaps.rests_on_weak(topic) + remarks:
            thin.append(_line(topic, remarks, words))
    blocks: list[Block] = [
        Bullets(short) if short else Paragraph([words("gap.none" if assessment.done else "gap.no-plan")])
    ]
    if assessment.stalled:
        blocks.append(Paragraph([words("gap.stalled")]))
    if thin:
        blocks += [Paragraph([words("gap.thin")]), Bullets(thin)]
    if set_aside := assessment.set_aside:
        minimum = assessment.plan.policy.min_relevance
        blocks.append(Heading(3, [words("heading.set-aside")]))
        blocks.append(Bullets([[Paragraph(_set_aside(entry, minimum, words))] for entry in set_aside]))
    return blocks


def _reservations(topic: Topic, words: Wording) -> list[str]:
    remarks = []
    if publisher := gaps.sole_publisher(topic):
        remarks.append(words("gap.publisher", publisher=publisher))
    if topic.counting and all(item.stance == Stance.NEUTRAL for item in topic.counting):
        remarks.append(words("gap.only-neutral"))
    if topic.leads:
        remarks.append(words("gap.leads", leads=words.listed([shorten(lead.label, 120) for lead in topic.leads])))
    return remarks


def _line(topic: Topic, remarks: list[str], words: Wording) -> list[Block]:
    question = [Styled("strong", [topic.subquestion.label])]
    sources, cause = source_count(topic, words), words.sentences(*remarks)
    return [Paragraph(words.inlines("gap.line", question=question, sources=sources, cause=cause))]


def _set_aside(entry: SetAside, minimum: float, words: Wording) -> list[Inline]:
    item = entry.item
    reason = words.sentences(
        words("aside." + entry.cause, relevance=decimal(item.rating or 0), minimum=minimum),
        words("aside.reason", reason=entry.reason) if entry.reason else "",
    )
    source = [item.title, " · " if item.title and item.url else "", address(item.url)]
    return words.inlines("aside.line", source=source, file=[file_link(item)], reason=reason)
