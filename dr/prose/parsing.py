"""Parse a host's findings. HTML in them is text, and an image is a link, so prose can bring nothing active along."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from dr.base import limits
from dr.prose.document import (
    Block,
    Break,
    Bullets,
    Citation,
    Code,
    CodeBlock,
    Heading,
    Inline,
    Link,
    Paragraph,
    Quotation,
    Rule,
    Styled,
    Table,
)
from dr.syntax import addresses

_BARE_URL = re.compile(r"(https?://[^\s<>，。；）]*[^\s<>.,;:!?'\")\]，。；）])")
_CITATION = re.compile(r"\[(?:\s*@[^\[\]]{0,2000}\](?!\(https?:)|[^\[\]@]{1,100}[\s-]@\w[^\[\]]{0,2000}\](?![(\[]))")
_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]{1,100}\]")
_HIGHEST_HEADING = 4


class ProseFault(NamedTuple):
    line: int
    code: str
    message: str
    remedy: str


class Prose(NamedTuple):
    blocks: list[Block]
    citations: list[Citation]
    faults: list[ProseFault]


def parse(text: str) -> Prose:
    """Headings are lowered to fit under a sub-question, and relative links are rebased from findings/ to the study."""
    prose = Prose([], [], [])
    # Markdown would take `[^1]: x` or `[@id]: x` for a link definition and drop the line without a trace.
    text = re.sub(r"(?m)^([ >]*\[[\^@][^\]\n]*\]):", "\\1\ue000:", text)
    tokens = _parser().parse(text)
    prose.faults.extend(_dropped(tokens, text.split("\n")))
    prose.blocks.extend(_block(node, prose) for node in SyntaxTreeNode(tokens).children)
    return prose


def _dropped(tokens: list[Token], lines: list[str]) -> Iterator[ProseFault]:
    """Markdown silently drops a table's surplus cells, and its parser drops what is nested too deeply."""
    columns = 0
    for token in tokens:
        line = (token.map or [0])[0]
        if token.level > limits.PROSE_NESTING and token.map:
            yield ProseFault(line + 1, "prose-malformed", "Lists or quotes are nested too deeply.", "Flatten them.")
            return
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "tr_open" and columns:
            cells = re.split(r"(?<!\\)\|", lines[line].lstrip("> \t").removeprefix("|"))
            if "".join(cells[columns:]).strip():
                remedy = r"Write a | inside a cell as \|, even in code."
                yield ProseFault(line + 1, "prose-malformed", "This row has more cells than the header.", remedy)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": limits.NESTING}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "citation", _citation_rule)
    parser.inline.ruler2.before("balance_pairs", "flat_emphasis", _bound_emphasis)
    return parser


def _citation_rule(state: StateInline, silent: bool) -> bool:
    found = _CITATION.match(state.src, state.pos, state.posMax) or _FOOTNOTE.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        token = state.push("citation" if found.re is _CITATION else "footnote", "", 0)
        token.content, token.meta = found[0], {"line": state.src.count("\n", 0, state.pos)}
    state.pos = found.end()
    return True


def _bound_emphasis(state: StateInline) -> None:
    """The parser's nesting limit does not cover emphasis, so a paragraph with a vast amount of it keeps its stars."""
    for delimiters in (state.delimiters, *(meta["delimiters"] for meta in state.tokens_meta if meta)):
        if sum(delimiter.open for delimiter in delimiters) > 200:
            delimiters.clear()


def _block(node: SyntaxTreeNode, prose: Prose) -> Block:
    line = node.map[0] + 1 if node.map else 1
    match node.type:
        case "paragraph":
            return Paragraph(_inlines(node, line, prose), line)
        case "heading":
            return Heading(min(max(int(node.tag[1]) + 2, _HIGHEST_HEADING), 6), _inlines(node, line, prose))
        case "blockquote":
            return Quotation([_block(child, prose) for child in node.children])
        case "bullet_list" | "ordered_list":
            items = [[_block(child, prose) for child in item.children] for item in node.children]
            return Bullets(items, int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None)
        case "table":
            rows = [row for part in node.children for row in part.children]
            cells = [[_inlines(cell, (row.map or (0,))[0] + 1, prose) for cell in row.children] for row in rows]
            return Table(cells[0], cells[1:], line)
        case "hr":
            return Rule()
    return CodeBlock(node.content.replace("\ue000:", ":").rstrip("\n"))


def _inlines(parent: SyntaxTreeNode, line: int, prose: Prose, in_link: bool = False) -> list[Inline]:
    content: list[Inline] = []
    for node in parent.children:
        match node.type:
            case "inline":
                content += _inlines(node, line, prose)
            case "citation" | "footnote":
                _cite(node.token, line, prose, content)
            case "em" | "strong" | "s":
                content.append(Styled(node.type, _inlines(node, line, prose, in_link)))
            case "code_inline":
                content.append(Code(node.content))
            case "softbreak" | "hardbreak":
                content.append(Break(node.type == "hardbreak"))
            case "link" | "image":
                given = str(node.attrs.get("href") or node.attrs.get("src") or "")
                label = _inlines(node, line, prose, in_link=True) or [given]
                notes = [inline for inline in label if isinstance(inline, Citation)]
                label = [inline for inline in label if not isinstance(inline, Citation)]
                content += [Link(label, url), *notes] if (url := _safe(given)) and not in_link else label + notes
            case _:
                text = node.content.replace("\ue000:", ":")
                for index, part in enumerate([text] if in_link else _BARE_URL.split(text)):
                    content.append(Link([part], url) if index % 2 and (url := _safe(part)) else part)
    return [inline for inline in content if inline != ""]


def _cite(token: Token | None, first_line: int, prose: Prose, content: list[Inline]) -> None:
    assert token is not None
    line = first_line + token.meta["line"]
    if token.type == "footnote":
        prose.faults.append(ProseFault(line, "manual-footnote", "Footnotes are made by dr.", "Cite evidence as [@id]."))
        return
    names = re.split(r"[;,；，]|\s(?=@)", token.content[1:-1])
    names = [name.strip() for name in names if name.strip()]
    if any(name[0] != "@" for name in names):
        remedy = "Put only ids in the brackets, as [@a] or [@a; @b], and other words outside."
        prose.faults.append(ProseFault(line, "citation-unknown", f"{token.content[:80]} is not a citation.", remedy))
    citation = Citation(tuple(name[1:] for name in names if name[0] == "@"), line)
    prose.citations.append(citation)
    # A footnote mark sits against the word before it.
    if content and isinstance(content[-1], str):
        content[-1] = content[-1].rstrip(" ")
    content.append(citation)


def _safe(url: str) -> str:
    if re.match(r"[^/?#]*:|[/\\]", url):
        return url if re.fullmatch(r"mailto:[\w.+@-]+", url) else "" if url[:5] == "file:" else addresses.link(url)
    return posixpath.normpath("findings/" + url) if url and url[0] != "#" else url
