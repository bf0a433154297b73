"""The report as a PDF, set by Typst. All text goes in string literals, which Typst never reads as code."""

import os
import re
import tempfile
from collections.abc import Sequence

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

_STYLES = {"em": "emph", "strong": "strong", "s": "strike"}
# Families that have Chinese characters, best first.
_CHINESE_FONTS = (
    r"(?:Noto Serif|Source Han Serif)(?: CJK)? (?:SC|CN)|Songti SC|N?SimSun",
    r"(?:Noto Sans|Source Han Sans)(?: CJK)? (?:SC|CN)|PingFang SC|Microsoft YaHei",
    r".*(?:CJK|Source Han|WenQuanYi|AR PL|Droid Sans Fallback|Hei\b|Kai|Song|Ming|Mincho|Arial Unicode|Sarasa).*",
)


def render(report: Report) -> bytes:
    typst = require("typst", "pdf", "A PDF report")
    setter = _Setter(report)
    body = [setter.blocks([Heading(2, [section.heading]), *section.blocks]) for section in report.sections]
    references = Bullets([[Paragraph(entry.content)] for entry in report.references], 1)
    body += [
        setter.blocks([Heading(2, [report.words("heading.references")])]),
        f"#references[{setter.blocks([references])}]",
    ]
    text = "\n\n".join(body)
    folders = list(filter(None, os.environ.get("DR_FONT_PATH", "").split(os.pathsep)))
    needs_chinese = re.search("[\u3040-\u30ff\u3400-\u9fff]", report.title + text)
    fonts = typst.Fonts(include_system_fonts=not folders, font_paths=folders)
    families = ["Libertinus Serif", *([_chinese_font(fonts.families())] if needs_chinese else [])]
    settings = (
        f"title: {_string(report.title)}, status: {_string(report.status_line)}, "
        f"language: {_string(report.words.language)}, fonts: ({''.join(_string(family) + ',' for family in families)})"
    )
    source = f"{template('report.typ')}\n#show: report.with({settings})\n\n{text}\n"
    # With an empty folder as its root, Typst has no file that it could read.
    with tempfile.TemporaryDirectory() as root:
        try:
            document: bytes = typst.Compiler(source.encode("utf-8", "replace"), root=root, font_paths=fonts).compile()
        except typst.TypstError as error:
            raise InputError(f"The PDF could not be set: {error} Try --format html or docx.") from None
    return document


def _chinese_font(families: Sequence[str]) -> str:
    for pattern in _CHINESE_FONTS:
        if found := sorted(family for family in families if re.fullmatch(pattern, family)):
            return found[0]
    raise InputError(
        "The report has Chinese or Japanese text, and no font here can show it. Install one (on Debian, "
        "fonts-noto-cjk), set DR_FONT_PATH to a folder that holds one, or use --format html or docx."
    )


def _string(text: str) -> str:
    return '"' + visible(text).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\t", " ") + '"'


class _Setter:
    def __init__(self, report: Report) -> None:
        self._unplaced = {entry.number: entry.content for entry in report.references}

    def inlines(self, content: Inlines) -> str:
        return "".join(map(self._inline, content))

    def _inline(self, inline: Inline) -> str:
        match inline:
            case str():
                return "#" + _string(inline)
            case Note() if inline.number in self._unplaced:
                return f"#footnote[{self.inlines(self._unplaced.pop(inline.number))}]<note-{inline.number}>"
            case Note():
                return f"#footnote(<note-{inline.number}>)"
            case Link() if re.match("(?i)https?:|mailto:", inline.url) and len(inline.url) < 8000:
                return f"#link({_string(inline.url)})[{self.inlines(inline.content)}]"
            case Link():
                # A PDF travels without the study's files.
                return self.inlines(inline.content)
            case Styled():
                return f"#{_STYLES[inline.style]}[{self.inlines(inline.content)}]"
            case Code():
                return f"#raw({_string(inline.text)})"
        return "#linebreak()" if isinstance(inline, Break) and inline.hard else " "

    def blocks(self, content: Sequence[Block]) -> str:
        return "\n\n".join(map(self._block, content))

    def _block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return self.inlines(block.content)
            case Heading():
                # The outline repeats a heading, and a footnote's label may stand only once.
                notes = [inline for inline in block.content if isinstance(inline, Note)]
                words = [inline for inline in block.content if not isinstance(inline, Note)]
                return f"#heading(level: {block.level - 1})[{self.inlines(words)}]{self.inlines(notes)}"
            case Quotation():
                return f"#excerpt[{self.blocks(block.blocks)}]"
            case Bullets():
                items = "".join(f"[{self.blocks(item)}], " for item in block.items)
                return (
                    f"#list(tight: false, {items})"
                    if block.start is None
                    else f"#enum(tight: false, start: {block.start}, {items})"
                )
            case Table():
                widths = "".join(f"{width:.3f}fr, " for width in column_widths(block))
                head, *rows = (
                    "".join(f"[{self.inlines(cell)}], " for cell in row) for row in (block.head, *block.rows)
                )
                repeats = "false" if "#footnote" in head else "true"
                return f"#table(columns: ({widths}), table.header(repeat: {repeats}, {head}), {' '.join(rows)})"
            case CodeBlock():
                return f"#raw({_string(block.text)}, block: true)"
            case Card():
                return f"{self.blocks(block.plain[:1])}\n#details[{self.blocks(block.plain[1:])}]"
            case Composite():
                return self.blocks(block.plain)
        return "#line(length: 100%)"
