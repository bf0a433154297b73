"""The report as GitHub Flavored Markdown. This is the one place that escapes text for it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from dr.base.text import visible
from dr.prose.document import (
    Block,
    Break,
    Bullets,
    Code,
    CodeBlock,
    Composite,
    Heading,
    Inlines,
    Link,
    Note,
    Paragraph,
    Quotation,
    Styled,
    Table,
)
from dr.report.model import Report, bar

# Only what would act is escaped, so that the file stays pleasant to read as plain text.
# The last two would start a bare link, inside which GitHub shows backslashes.
_ACTIVE = re.compile(
    r"[\\`*\[\]<|~$_&:.](?:(?<![_&:.])|(?<=_)(?:(?<![^\W_]_)|(?![^\W_]))|(?<=&)(?=#?\w+;)|(?<=:)(?=//)|(?<=[wW]{3}\.))"
)
_LINE_OPENER = re.compile(r"^[ \t]*(?:([#>+=:-])|(\d+)([.)])(?=\s|\\?$)|)", re.MULTILINE)
_MARKS = {"em": "*", "strong": "**", "s": "~~"}
_HARD_BREAK = "\\\n"


def escape(text: str) -> str:
    return _ACTIVE.sub(_with_backslash, visible(text))


def _with_backslash(found: re.Match[str]) -> str:
    return "\\" + found[0]


def _fence(code: str, shortest: int) -> str:
    return "`" * max(shortest, max(map(len, re.findall("`+", code)), default=0) + 1)


def code_span(text: str) -> str:
    text = visible(text).replace("\n", " ")
    fence = _fence(text, 1)
    padding = " " if fence != "`" or text[:1] == text[-1:] == " " else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def inlines(content: Inlines, one_line: bool = False) -> str:
    text, after_note = "", False
    for inline in content:
        if isinstance(inline, str):
            piece = escape(inline).replace("\n", " " if one_line else _HARD_BREAK)
            if after_note and piece[:1] in ("(", ":"):
                piece = "\\" + piece
        elif isinstance(inline, Note):
            piece = f"[^{inline.number}]"
        elif isinstance(inline, Link):
            piece = _link(inline)
        elif isinstance(inline, Styled):
            piece = _MARKS[inline.style] + inlines(inline.content, one_line) + _MARKS[inline.style]
        elif isinstance(inline, Code):
            piece = code_span(inline.text.replace("|", "\\|") if one_line else inline.text)
        else:
            assert isinstance(inline, Break)
            piece = " " if one_line else _HARD_BREAK if inline.hard else "\n"
        if text[-1:] == "!" and piece[:1] == "[":
            text = text[:-1] + "\\!"
        text += piece
        after_note = isinstance(inline, Note) or (after_note and not piece)
    return text


def _link(link: Link) -> str:
    url = link.url
    if link.content[0] == url and len(link.content) == 1 and re.fullmatch(r"https?://[\w./?=&%#+~:,@()-]+", url):
        return f"<{url}>"
    if not url.replace("/", "").replace("-", "").replace(".", "").isalnum():
        url = re.sub(r"[\s()<>\\|$`]", lambda found: f"%{ord(found[0]):02X}", url)
        url = re.sub(r"&(?=#?\w+;)", "&amp;", url)
    return f"[{inlines(link.content, one_line=True)}]({url})"


def _paragraph(content: Inlines) -> str:
    text = inlines(content)
    if text[:1].isalpha() and "\n" not in text:
        return text
    return _LINE_OPENER.sub(lambda found: f"{found[2] or ''}\\{found[1] or found[3]}" if found.lastindex else "", text)


def _heading_text(content: Inlines) -> str:
    return re.sub(r"(?<!\S)(#+\s*)$", r"\\\1", inlines(content, one_line=True))


def blocks(content: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, content)))


def _block(block: Block) -> str:
    if isinstance(block, Paragraph):
        return _paragraph(block.content)
    if isinstance(block, Composite):
        return blocks(block.plain)
    if isinstance(block, Quotation):
        return _prefixed(blocks(block.blocks), "> ", "> ")
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_heading_text(block.content)}"
    if isinstance(block, Bullets):
        markers = ("- " if block.start is None else f"{block.start + n}. " for n in range(len(block.items)))
        items = [
            _prefixed(_list_item(item), mark, " " * len(mark)) for item, mark in zip(block.items, markers, strict=True)
        ]
        return "\n".join(items)
    if isinstance(block, Table):
        head, *rows = ([inlines(cell, one_line=True) for cell in row] for row in (block.head, *block.rows))
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
    if isinstance(block, CodeBlock):
        fence = _fence(block.text, 3)
        return f"{fence}\n{visible(block.text)}\n{fence}"
    return "***"


def _list_item(content: Sequence[Block]) -> str:
    is_tight = len(content) == 2 and isinstance(content[1], Bullets) and content[1].start in (None, 1)
    return "\n".join(map(_block, content)) if is_tight and isinstance(content[0], Paragraph) else blocks(content)


def _prefixed(text: str, first: str, rest: str) -> str:
    if "\n" not in text:
        return first + text
    opening, *lines = text.split("\n")
    return "\n".join([first + opening, *(rest + line if line else rest.rstrip() for line in lines)])


class Parts(NamedTuple):
    title: str
    status: str
    byline: str
    # Each with its key, heading and body.
    sections: list[dict[str, str]]


def parts(report: Report) -> Parts:
    references = (_prefixed(_paragraph(entry.content), f"[^{entry.number}]: ", "    ") for entry in report.references)
    sections = [{"key": part.key, "heading": part.heading, "body": blocks(part.blocks)} for part in report.sections]
    sections.append({"key": "references", "heading": report.words("heading.references"), "body": "\n".join(references)})
    status = f"{bar(report.assessment.coverage)} {escape(report.status_line)}"
    return Parts(_heading_text([report.title]), status, _paragraph([" · ".join(report.byline)]), sections)


def standard(parts: Parts) -> str:
    """The same text as templates/report.md.j2 gives, without the time it takes to load Jinja."""
    texts = [f"# {parts.title}", parts.status, parts.byline]
    for section in parts.sections:
        texts += [f"## {section['heading']}", section["body"]]
    return "\n\n".join(filter(None, texts)) + "\n"
