"""The web page's two pictures. Both say everything in shapes and numbers, and use colour only to repeat it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from dr.base.text import percent, shorten
from dr.model.evidence import Evidence
from dr.prose.document import Note
from dr.report.findings import tally
from dr.report.model import Report
from dr.report.web.tags import Text, tag, text
from dr.report.wording import Wording

_MOST_ROUNDS = 12
_MOST_SOURCES = 30
_MARKS = {
    "supports": ("▲", "stance.supports"),
    "disputes": ("▼", "page.disputes"),
    "both": ("◆", "page.both"),
    "informs": ("●", "page.informs"),
    "missing": ("□", "page.missing"),
}


def coverage_by_round(coverage: Sequence[tuple[int, float]], words: Wording) -> str:
    if not coverage:
        return ""
    # Evenly spaced, and always ending on the last round.
    shown = coverage[:: -((len(coverage) - 1) // _MOST_ROUNDS + 1)][::-1]
    rows = (
        tag("span", text(words("page.round", n=number)))
        + tag("span", tag("span", "", style=f"width:{share * 100:.0f}%"), class_="meter")
        + tag("b", percent(share))
        for number, share in shown
    )
    summary = "; ".join(f"{words('page.round', n=number)}: {percent(share)}" for number, share in shown)
    chart = tag("div", rows, class_="rounds", role="img", aria_label=summary)
    return tag("figure", tag("figcaption", text(words("page.by-round"))) + chart)


def source_grid(report: Report, inlines: Text) -> str:
    words, assessment = report.words, report.assessment
    cells: dict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for item in assessment.counting:
        cells[item.subquestion_id, item.source].append(item)
    declared = [conflict for conflict in report.conflicts if conflict.kind != "possible"]
    objecting = {item.id for conflict in declared if conflict.kind == "contradicts" for item in conflict.one}
    disputed = {item.source for conflict in declared for item in (*conflict.one, *conflict.other)}
    uses = Counter(source for _, source in cells)
    ranked = sorted(report.references, key=lambda entry: (entry.source not in disputed, -uses[entry.source]))
    columns = sorted(ranked[:_MOST_SOURCES], key=lambda entry: entry.number)

    def cell(items: list[Evidence], number: int) -> str:
        if not items:
            return "<td></td>"
        kind = _leaning(items, objecting)
        mark, label = _MARKS[kind]
        link = inlines.citation(Note(number, tuple(items)), mark, f"{words('page.source', n=number)}: {words(label)}")
        return tag("td", link, class_=kind)

    head = [
        tag("th", text(words("column.subquestion")), scope="col"),
        tag("th", text(words("column.sources")), scope="col"),
    ]
    head += (tag("th", tag("a", str(entry.number), href=f"#ref-{entry.number}"), scope="col") for entry in columns)
    rows = []
    for topic in assessment.topics.values():
        missing = tag("span", " " + "□" * min(topic.target - topic.have, 5), class_="missing", aria_hidden="true")
        row = [
            tag("th", tag("a", text(shorten(topic.subquestion.label, 70)), href=f"#q-{topic.id}"), scope="row"),
            tag("td", text(tally(topic, words)) + missing * topic.is_short, class_="tally"),
            *(cell(cells.get((topic.id, entry.source), []), entry.number) for entry in columns),
        ]
        rows.append(tag("tr", row))
    table = tag("table", tag("thead", tag("tr", head)) + tag("tbody", rows), class_="grid")
    legend = [
        tag("span", tag("b", mark, class_=kind) + " " + text(words(label))) for kind, (mark, label) in _MARKS.items()
    ]
    if len(columns) < len(ranked):
        legend.append(text(words("page.grid-cut", shown=len(columns), sources=words.count("source", len(ranked)))))
    parts = [tag("figcaption", text(words("page.grid"))), tag("div", table, class_="scroll", tabindex="0")]
    return tag("figure", [*parts, tag("p", " ".join(legend), class_="legend")])


def _leaning(items: list[Evidence], objecting: set[str]) -> str:
    stances = {file.stance for item in items for file in item.files}
    if "supports" in stances:
        return "both" if "refutes" in stances else "supports"
    return "disputes" if "refutes" in stances or any(item.id in objecting for item in items) else "informs"
