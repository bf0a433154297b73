"""The sources that a Markdown report cites, each with the sentences that cite it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from dr import addresses
from dr.identity import source_key
from dr.references.model import Record
from dr.text import one_line

_LIST_HEADING = re.compile(
    r"(?i)[#*_\s\d.]*(?:(?:key |selected )?(?:references?|sources?|citations?|footnotes|notes|works cited|bibliography)"
    r"|参考文献|参考资料|来源|引用)[*_:：\s]*"
)
_DEFINITION = re.compile(r"\s*(?:[-*]\s+)?(?:\\?\[\^?(\d{1,4})\\?\]:?|\[\^([\w-]+)\]:)\s+(\S.*)")
_LIST_ENTRY = re.compile(r"\s*(?:(\d{1,4})\\?[.)]|[-*+])\s+(\S.*)")
_MARKER = re.compile(r"[\[【](?:\^([\w-]+)|(\d{1,4}(?:\s?[,;–-]\s?\d{1,4})*))(?:†[^】]*)?[\]】]")
_URL = re.compile(r"https?://(?:[^\s<>()，。；）]|\([^\s()]*\))*(?:[^\s<>().,;:!?'\"\]，。；）]|\([^\s()]*\))")
# Stands in a sentence for the citation with this number.
_SLOT = re.compile("\ue000(\\d+)\ue001")
_SENTENCE = re.compile(rf".+?(?:[.?!](?=[\s\ue000(]|$)(?!\s+[a-z])|[。？！]|$)(?:[\s(,;]*{_SLOT.pattern}\)?)*")


def cited_links(text: str) -> list[Record]:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    body, numbered, listed = _split(parser, text.replace("\ue000", ""))
    by_source: dict[str, Record] = {}

    def known(record: Record) -> Record:
        lead = record.as_lead("")
        first = by_source.setdefault(source_key(lead.url, lead.title) + record.fault, record)
        first.title = first.title or record.title
        return first

    numbered = {label: known(record) for label, record in numbered.items()}
    for record in listed:
        known(record)
    for token in parser.parse(body):
        cited: list[Record] = []
        marked = _marked(token, numbered, cited)
        for sentence in _SENTENCE.finditer(marked if cited else ""):
            said = one_line(
                re.sub(r"\(\s*[,;]*\s*\)|\s+(?=[.,;](?:\s|$))", "", _SLOT.sub("", sentence[0]).replace(" ()", ""))
            )
            for slot in _SLOT.findall(sentence[0]):
                record = known(cited[int(slot)])
                if said and said not in record.note:
                    record.note += f"Cited for: {said}\n"
    return sorted(by_source.values(), key=lambda record: record.line)


def _split(parser: MarkdownIt, text: str) -> tuple[str, dict[str, Record], list[Record]]:
    """The report without its list of references; the numbered references; and the unnumbered ones."""
    lines, numbered, listed, in_list, in_code = text.split("\n"), {}, [], False, False
    for index, line in enumerate(lines):
        in_code ^= line.lstrip().startswith("```")
        if _LIST_HEADING.fullmatch(line[:80]) or line.startswith("#"):
            in_list = bool(_LIST_HEADING.fullmatch(line[:80]))
        found = None if in_code else _DEFINITION.fullmatch(line) or (_LIST_ENTRY.fullmatch(line) if in_list else None)
        if found:
            *labels, entry = found.groups()
            for following in range(index + 1, len(lines)):
                if not re.match(r"\s+\S|https?://", lines[following]) or _LIST_ENTRY.fullmatch(lines[following]):
                    break
                entry, lines[following] = f"{entry} {lines[following].strip()}", ""
            record, lines[index] = _reference(parser, entry, index + 1), ""
            label = next(filter(None, labels), "")
            if label and label not in numbered:
                numbered[label] = record
            else:
                listed.append(record)
    # `[text][1]` still has to be read as a link.
    links = (f"[ref-{label}]: <{record.url}>" for label, record in numbered.items() if record.url)
    body = re.sub(
        r"(?<=[^\d\]]\])\[(\d{1,4})\]",
        lambda found: f"[ref-{found[1]}]" if found[1] in numbered else found[0],
        "\n".join(lines),
    )
    return "\n\n".join([body, *links]), numbered, listed


def _reference(parser: MarkdownIt, entry: str, line: int) -> Record:
    links: list[Record] = []
    text = _SLOT.sub("", _marked(parser.parseInline(entry)[0], None, links))
    doi = re.search(addresses.DOI, text)
    title = next((link.title for link in links if link.title), "") or text.strip(' .,:;-–—·"()')
    return Record(line, title=title, url=links[0].url if links else "", doi=doi[0] if doi else "")


def _marked(token: Token, numbered: dict[str, Record] | None, cited: list[Record]) -> str:
    """The text of a paragraph, with a slot wherever it cites something."""
    line = token.map[0] + 1 if token.map else 1

    def slot(record: Record) -> str:
        cited.append(record)
        return f"\ue000{len(cited) - 1}\ue001"

    def markers(found: re.Match[str]) -> str:
        if numbered is None or re.fullmatch(r"(?:19|20)\d\d.*", found[2] or ""):
            return found[0]
        missing = "The report cites [{}], and lists no such reference."
        return "".join(
            slot(numbered.get(label) or Record(line, fault=missing.format(label))) for label in _labels(found)
        )

    text, opened = "", (0, "")
    for child in token.children or ():
        if child.type == "link_open":
            opened = len(text), str(child.attrs["href"])
        elif child.type == "link_close":
            (start, url), opened = opened, (0, "")
            label = text[start:]
            if addresses.is_web(url) or addresses.identifier(url):
                is_words = not re.fullmatch(r"[\[\]^\d\s]*|\S+\.\S+|(?i:source|link|here)", label)
                text = text[:start] + label * is_words + slot(Record(line, title=label * is_words, url=url))
        elif child.type == "text" and not opened[1]:
            text += _MARKER.sub(markers, _URL.sub(lambda found: slot(Record(line, url=found[0])), child.content))
        elif child.type != "image":
            text += child.content or " " * child.type.endswith("break")
    return text


def _labels(marker: re.Match[str]) -> Iterator[str]:
    if marker[1]:
        yield marker[1]
    for first, last in re.findall(r"(\d+)(?:\s?[–-]\s?(\d+))?", marker[2] or ""):
        yield from map(str, range(int(first), min(int(last or first), int(first) + 50) + 1))
