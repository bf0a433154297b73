"""Folded text as a row of tokens. Spacing between tokens is ignored; words and numbers only match whole."""

import re
import unicodedata
from functools import cache

from msgspec import Struct

from dr.base.text import is_unspaced
from dr.quotes.folding import SUPERSCRIPTS

ELLIPSIS = "…"
MINUS = "−"
QUOTE_MARK = '"'
# Stands in text from a PDF for a glyph with no spelling, which is nearly always a ligature.
LOST_GLYPH = "\ufffd"
_RAISED = str.maketrans(SUPERSCRIPTS, "0123456789-+")

# Letters of scripts that put spaces between words, with their combining marks.
_ANY_LETTER = (
    r"(?:[A-Za-z\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\ufffd]"
    r"|(?![\u0e00-\u0eff\u2070-\u207f¹²³])(?=[\xaa-\u2fff])[^\W\d])"
)


@cache
def _token_pattern(is_ascii: bool) -> re.Pattern[str]:
    """The pattern for all scripts is slow to compile and to run, and most folded text does not need it."""
    letter = "[A-Za-z]" if is_ascii else _ANY_LETTER
    return re.compile(
        rf"\s?(?:(?P<word>{letter}++(?:(?:'|_+){letter}++)*)"
        r"|(?P<number>(?:(?<![\w.)\]%])\.)?\d+(?:[.,:]\d+)*)"
        r"|(?P<ellipsis>[\[(]\s?(?:\.\s?){3,6}[\])]|\.{3,}|\.(?:\s\.){2,3})"
        rf"|(?P<raised>[{SUPERSCRIPTS}]+|\^-?\d+)"
        r"|(?P<dash>-+)"
        r"|(?P<mark>''|[\"'])"
        r"|(?P<other>`+|[^\s\x00-\x1f][\u3099\u309a]?))"
    )


# What a source may hold that its reader does not see, or that a careful quoter leaves out.
_MARKUP = re.compile(
    r"""(?=[][(`*_\\:<{|#>+•\d~!-])(?:
      \[(?:\^[\w-]{1,30}|[1-9]\d{0,2}(?:\s?[,;-]\s?\d{1,3})*|[a-z]|(?:note|nb)\s\d+|[a-z]+\sneeded|edit|\#[\w-]*)\]
        (?:_|\([^\s)]{1,500}\))?                                                            # citation markers
    | (?<=[a-z]{4}\.)\d{1,3}(?:[,-]\d{1,3})*(?=\s+[A-Z]|\s*$)                    # the same, flattened by a PDF
    | (?<=[a-z]{4})\d{1,3}(?:,\d{1,2})+(?!\d)
    | \](?:\((?:[^\s()]|\([^\s()]*\)){0,2000}(?:\s"[^"\n]*")?\)|\[[\w\s.`-]{0,80}\])            # a link's target
    | !?\[(?=(?:[^\[\]]|\[[^\[\]]{0,20}\]){1,400}\][(\[])                                     # a link's opening
    | </?(?!del\b|s\b|sup\b)[a-z][a-z0-9]*(?:\s+[\w-]+=(?:"[^"]{0,2000}"|'[^']{0,2000}'))*\s*/?>  # HTML tags
    | <[^\s<>]{1,2000}>(?=`) | (?::[\w-]{1,20}){1,3}:(?=`) | \{[\w:-]{1,20}\}(?=`) | (?<=`)[~!]   # Sphinx roles
    | `+ | \\(?=[^\w\s]|_) | \|
    | (?<![\d*])\*{1,3}(?=[^\s*]) | (?<=[^\s*])\*{1,3}(?![\d*]) | (?<!\w)_{1,3} | _{1,3}(?!\w)    # emphasis
    )""",
    re.VERBOSE,
)
_LINE_OPENING = re.compile(r"^[ \t]*(?:>[ \t]*)*(?:(?:[-*+•]|#{1,6}|\d{1,2}[.)])(?=\s)|[=~^-]{3,}$)?", re.MULTILINE)


class Token(Struct, gc=False):
    # "word", "number", "character" (of an unspaced script), "ellipsis", "raised", "dash", "mark" or "other"
    kind: str
    key: str
    start: int
    end: int
    # When this token opens a stretch that may be passed over: the index of the token after it.
    skip_to: int = 0
    is_markup: bool = False

    @property
    def is_wordlike(self) -> bool:
        return self.kind == "word" or self.kind == "number"


def tokenise(text: str, start: int, end: int) -> list[Token]:
    tokens = []
    for found in _token_pattern(text[start:end].isascii()).finditer(text, start, end):
        kind = found.lastgroup or "other"
        key, after = found[kind], found.end()
        first = after - len(key)
        if kind != "word":
            kind, key = _classify(kind, key, text, first)
        elif not key.isascii():
            key = unicodedata.normalize("NFC", key)
        tokens.append(Token(kind, key, first, after))
    return tokens


def _classify(kind: str, key: str, text: str, start: int) -> tuple[str, str]:
    if kind == "number":
        return kind, key
    if kind == "dash":
        before = text[start - 1 : start] or " "
        opens = before.isspace() or before in "([{=<>,;:~≈\"'*`_/" or is_unspaced(before)
        is_sign = key == "-" and opens and re.match(r"[$€£¥]?\.?\d", text[start + 1 : start + 4])
        return kind, MINUS if is_sign else "-"
    if kind == "raised":
        return kind, "^" + key.lstrip("^").translate(_RAISED)
    if kind == "other":
        return ("character" if is_unspaced(key[0]) else kind), ("`" if key[0] == "`" else key)
    return kind, ELLIPSIS if kind == "ellipsis" else QUOTE_MARK


def mark_markup(text: str, tokens: list[Token]) -> None:
    """Mark the tokens of a source that a quote may leave out."""
    if not tokens:
        return
    start, end = tokens[0].start, tokens[-1].end
    spans = [found.span() for found in _MARKUP.finditer(text, start, end)]
    if text.find("\n", start, end) >= 0:
        spans += [found.span() for found in _LINE_OPENING.finditer(text, start, end) if _is_layout(text, found)]
    index = 0
    for first, last in sorted(spans):
        while index < len(tokens) and tokens[index].start < first:
            index += 1
        after = index
        while after < len(tokens) and tokens[after].end <= last:
            tokens[after].is_markup = True
            after += 1
        if after > index:
            tokens[index].skip_to = after
    for index, token in enumerate(tokens):
        if token.kind == "raised" and index and _is_footnote_mark(tokens[index - 1], token):
            token.skip_to, token.is_markup = index + 1, True
            if [later.kind for later in tokens[index + 2 : index + 3]] == ["raised"] and tokens[index + 1].key in ",-":
                tokens[index + 1].skip_to = index + 2


def _is_layout(text: str, opening: re.Match[str]) -> bool:
    """A wrapped line may begin with `> 0.05` or `14.` by chance, and those are content."""
    if not opening[0].strip():
        return False
    if not re.search(r"\d", text[opening.start() : opening.end() + 2]):
        return True
    previous = text[text.rfind("\n", 0, max(opening.start() - 1, 0)) + 1 : opening.start()].strip()
    return not previous or previous[-1] in ".:;" or bool(re.match(r"[>*+•-]|\d{1,2}[.)]\s", previous))


def _is_footnote_mark(before: Token, raised: Token) -> bool:
    """After a number or a short unit, raised digits are a power."""
    if not raised.key[1:].isdigit():
        return False
    if before.kind == "word":
        return len(before.key) > 2 or raised.key not in ("^2", "^3")
    return before.kind != "number"


def breaks_line(text: str, dash: Token) -> bool:
    """Whether this is a hyphen at the end of a line."""
    return dash.key == "-" and dash.end - dash.start == 1 and text[dash.end : dash.end + 8].lstrip(" \t")[:1] == "\n"
