"""The report as a Word document. Pandoc is given a syntax tree, not markup, so text can only stay text."""

import io
import json
import os
import re
import subprocess
import zipfile
from collections.abc import Sequence
from typing import Any

from dr.base.errors import InputError
from dr.base.resources import require, template
from dr.base.text import visible
from dr.prose.document import (
    Block,
    Break,
    Bullets,
    Code,
    CodeBlock,
    Composite,
    Heading,
    Inline,
    Inlines,
    Link,
    Note,
    Paragraph,
    Quotation,
    Styled,
    Table,
)
from dr.report.model import Card, Report, column_widths

_NO_ATTRIBUTES: list[Any] = ["", [], []]
_STYLES = {"em": "Emph", "strong": "Strong", "s": "Strikeout"}
# Pandoc stamps the document with this instead of the time: 1 January 1980, the earliest date a zip file can hold.
_EPOCH = "315532800"


def render(report: Report) -> bytes:
    pandoc = require("pypandoc", "docx", "A Word report").get_pandoc_path()
    version = json.loads(_run(pandoc, ["--from=markdown", "--to=json"], b""))["pandoc-api-version"]
    tree = _Tree(report)
    blocks = [_styled("Subtitle", [_node("Para", tree.inlines([report.status_line]))])]
    for section in report.sections:
        blocks += tree.blocks([Heading(2, [section.heading]), *section.blocks])
    blocks += tree.blocks([Heading(2, [report.words("heading.references")])])
    for entry in report.references:
        label = _node("Span", [[f"ref-{entry.number}", [], []], tree.inlines([f"[{entry.number}] "])])
        blocks.append(_styled("Bibliography", [_node("Para", [label, *tree.inlines(entry.content)])]))
    meta = {"title": _node("MetaInlines", tree.inlines([report.title])), "lang": _node("MetaString", "en")}
    document = json.dumps({"pandoc-api-version": version, "meta": meta, "blocks": blocks})
    return _restyled(_run(pandoc, ["--from=json", "--to=docx", "--output=-"], document.encode()), report.words.language)


def _run(pandoc: str, arguments: list[str], given: bytes) -> bytes:
    environment = os.environ | {"SOURCE_DATE_EPOCH": _EPOCH}
    command = [pandoc, "--sandbox", f"--data-dir={os.devnull}", *arguments]
    done = subprocess.run(command, input=given, capture_output=True, env=environment)
    if done.returncode:
        raise InputError(f"Pandoc failed: {done.stderr.decode('utf-8', 'replace').strip()} Reinstall the docx extra.")
    return done.stdout


def _restyled(document: bytes, language: str) -> bytes:
    """Replace some of Pandoc's styles with those of templates/word-styles.xml."""
    ours = template("word-styles.xml")
    ids = "|".join(re.findall(r'w:styleId="(\w+)"', ours))
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(document)) as source, zipfile.ZipFile(result, "w") as target:
        for member in source.infolist():
            data = source.read(member)
            if member.filename == "word/styles.xml":
                styles = re.sub(rf'(?s)<w:style [^>]*w:styleId="(?:{ids})".*?</w:style>', "", data.decode())
                if language == "zh":
                    styles = re.sub(r'(<w:lang [^>]*w:eastAsia=")[^"]*', r"\1zh-CN", styles)
                data = styles.replace("</w:styles>", ours + "</w:styles>").encode()
            elif member.filename == "word/document.xml":
                # LibreOffice would start the footnotes again from 1 under each heading.
                data = re.sub(rb"<w:numRestart [^>]*/>", b"", data)
            target.writestr(member, data)
    return result.getvalue()


def _node(kind: str, content: Any = None) -> dict[str, Any]:
    return {"t": kind} if content is None else {"t": kind, "c": content}


def _styled(style: str, blocks: list[Any]) -> dict[str, Any]:
    return _node("Div", [["", [], [["custom-style", style]]], blocks])


class _Tree:
    def __init__(self, report: Report) -> None:
        self._unplaced = {entry.number: entry.content for entry in report.references}

    def inlines(self, content: Inlines) -> list[Any]:
        return [node for inline in content for node in self._inline(inline)]

    def _note(self, number: int) -> dict[str, Any]:
        """Word numbers footnotes in order, as the report does. Later uses point to the list of references."""
        if number in self._unplaced:
            return _node("Note", [_node("Para", self.inlines(self._unplaced.pop(number)))])
        return _node(
            "Superscript", [_node("Link", [_NO_ATTRIBUTES, [_node("Str", str(number))], [f"#ref-{number}", ""]])]
        )

    def _inline(self, inline: Inline) -> list[Any]:
        match inline:
            case str():
                lines = re.sub("[\ufffe\uffff]", "\ufffd", visible(inline)).split("\n")
                return [node for line in lines for node in (_node("LineBreak"), _node("Str", line))][1:]
            case Note():
                # A bare raised number after a figure would read as a power.
                opening, closing = (_node("Superscript", [_node("Str", bracket)]) for bracket in "[]")
                return [opening, self._note(inline.number), closing]
            case Link():
                return [_node("Link", [_NO_ATTRIBUTES, self.inlines(inline.content), [inline.url, ""]])]
            case Styled():
                return [_node(_STYLES[inline.style], self.inlines(inline.content))]
            case Code():
                return [_node("Code", [_NO_ATTRIBUTES, visible(inline.text)])]
        return [_node("LineBreak" if isinstance(inline, Break) and inline.hard else "Space")]

    def blocks(self, content: Sequence[Block]) -> list[Any]:
        return [node for block in content for node in self._block(block)]

    def _block(self, block: Block) -> list[Any]:
        match block:
            case Paragraph():
                return [_node("Para", self.inlines(block.content))]
            case Heading():
                return [_node("Header", [block.level - 1, _NO_ATTRIBUTES, self.inlines(block.content)])]
            case Quotation():
                return [_node("BlockQuote", self.blocks(block.blocks))]
            case Bullets() if block.start is None:
                return [_node("BulletList", [self.blocks(item) for item in block.items])]
            case Bullets():
                numbering = [block.start, _node("Decimal"), _node("Period")]
                return [_node("OrderedList", [numbering, [self.blocks(item) for item in block.items]])]
            case Table():
                return [self._table(block)]
            case CodeBlock():
                return [_node("CodeBlock", [_NO_ATTRIBUTES, visible(block.text)])]
            case Card():
                return [*self.blocks(block.plain[:1]), _styled("Evidence Details", self.blocks(block.plain[1:]))]
            case Composite():
                return self.blocks(block.plain)
        return [_node("HorizontalRule")]

    def _table(self, table: Table) -> dict[str, Any]:
        def row(cells: Sequence[Inlines]) -> list[Any]:
            plain = ([_node("Plain", self.inlines(cell))] for cell in cells)
            return [_NO_ATTRIBUTES, [[_NO_ATTRIBUTES, _node("AlignDefault"), 1, 1, cell] for cell in plain]]

        columns = [[_node("AlignDefault"), _node("ColWidth", width)] for width in column_widths(table)]
        head = [_NO_ATTRIBUTES, [row(table.head)]]
        body = [[_NO_ATTRIBUTES, 0, [], [row(cells) for cells in table.rows]]]
        return _node("Table", [_NO_ATTRIBUTES, [None, []], columns, head, body, [_NO_ATTRIBUTES, []]])
