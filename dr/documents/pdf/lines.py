"""From a page's characters to its lines, in the order in which the file draws them."""

import re
import unicodedata
from itertools import pairwise

from dr.documents.pdf.glyphs import Glyphs
from dr.documents.pdf.layout import RAISED_DIGITS, RIGHT_TO_LEFT, UNSPACED, Line
from dr.quotes.tokens import LOST_GLYPH

Span = tuple[int, int]

# PDFium writes U+FFFE for a hyphen at the end of a line, with no line break after it.
_RUN = re.compile("[^ \r\n][^\n\ufffe]*\ufffe?")
_WORD = re.compile(r"[^ ]+")
_LETTERS = re.compile(r"[^\W\d_]{3}")
_LETTER_OR_DIGIT = re.compile(r"\w")
_DIGITS = re.compile(r"[0-9]+")
_SIGNS = "-−–+"
_RAISE = str.maketrans("0123456789" + _SIGNS, RAISED_DIGITS + "⁻⁻⁻⁺")
_UNSPELT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_COMBINING = dict(zip("¨´ˆ˜ˇ˘˚˝¸", "\u0308\u0301\u0302\u0303\u030c\u0306\u030a\u030b\u0327", strict=True))
_LOOSE_ACCENT = re.compile("[¨ˆ˜ˇ˘˚˝][A-Za-zı]|´[AEIOUaeiouyı]|¸[Cc]")
_FRONT_LINES = 80


def read_lines(glyphs: Glyphs, *, is_first_page: bool) -> list[Line]:
    spans = [(run.start(), run.start() + len(run[0].rstrip())) for run in _RUN.finditer(glyphs.text) if run[0].strip()]
    rows: list[tuple[Line, list[Span]]] = []
    for span in _split_at_gutters(glyphs, spans):
        for piece, piece_span in _pieces(glyphs, span):
            if rows and _is_rest_of(rows[-1][0], piece):
                _extend(rows[-1][0], piece)
                rows[-1][1].append(piece_span)
            else:
                rows.append((piece, [piece_span]))
    for line, line_spans in rows:
        line.text = _spelt(_line_text(glyphs, line, line_spans))
    if is_first_page:
        for line, line_spans in rows[:_FRONT_LINES]:
            _describe(glyphs, line, line_spans)
    return [line for line, _ in rows if line.text]


def _pieces(glyphs: Glyphs, span: Span) -> list[tuple[Line, Span]]:
    """PDFium sometimes runs two lines together."""
    line, is_level = _measure(glyphs, span)
    if is_level:
        return [(line, span)]
    words = _words(glyphs, span)
    return [(_measure(glyphs, word)[0], word) for word in words]


def _words(glyphs: Glyphs, span: Span) -> list[Span]:
    return [word.span() for word in _WORD.finditer(glyphs.text, *span)]


def _typical_glyph(text: str, span: Span) -> int:
    """One that is unlikely to be a bullet, a mark or part of a formula."""
    start, end = span
    for pattern, origin in ((_LETTERS, (start + end) // 2), (_LETTERS, start), (_LETTER_OR_DIGIT, start)):
        if found := pattern.search(text, origin, end):
            return found.end() - 1
    return start


def _measure(glyphs: Glyphs, span: Span) -> tuple[Line, bool]:
    """The line, and whether both of its ends are level with it."""
    start, end = span
    typical = _typical_glyph(glyphs.text, span)
    size, turn = glyphs.size_and_turn(typical)
    first = glyphs.box(start, turn)
    last = glyphs.box(end - 1, turn)
    if abs(last[0] - first[0]) < size and last[2] - first[2] > 2 * size and UNSPACED.match(glyphs.text, typical):
        turn = 3
        first = glyphs.box(start, turn)
        last = glyphs.box(end - 1, turn)
    left = min(first[0], last[0])
    right = max(first[1], last[1])
    # Fonts made of bitmaps declare no true size.
    if size < 2:
        size = max(round(2 * (right - left) / (end - start)), 2)
    baseline = glyphs.baseline(typical, turn)
    is_level = abs(first[3] - baseline) < 0.85 * size and abs(last[3] - baseline) < 0.85 * size
    return Line(glyphs.text[start:end], left, right, baseline, size, turn), is_level


def _is_rest_of(line: Line, piece: Line) -> bool:
    size = max(line.size, piece.size)
    if abs(piece.baseline - line.baseline) > 0.6 * size:
        return _is_drop_cap(line, piece)
    if line.turn != piece.turn:
        return False
    if RIGHT_TO_LEFT.search(line.text):
        return piece.right > line.left - size and piece.left < line.right + size
    return piece.left > line.left and -2 * size < piece.left - line.right < 0.9 * size


def _is_drop_cap(line: Line, piece: Line) -> bool:
    if len(line.text) != 1 or not line.text.isupper() or line.size < 1.8 * piece.size:
        return False
    return abs(piece.left - line.right) < piece.size and 0 < line.baseline - piece.baseline < line.size


def _extend(line: Line, piece: Line) -> None:
    """A line has the size and baseline of its main text, not those of a mark or a drop cap."""
    is_after_mark = len(line.text) < 12 and piece.size > 1.1 * line.size
    is_longer = len(piece.text) > len(line.text) and (piece.size > 0.9 * line.size or len(piece.text) > 12)
    if is_after_mark or is_longer or _is_drop_cap(line, piece):
        line.size = piece.size
        line.baseline = piece.baseline
    line.text += piece.text
    line.left = min(line.left, piece.left)
    line.right = max(line.right, piece.right)


def _line_text(glyphs: Glyphs, line: Line, spans: list[Span]) -> str:
    text = _with_superscripts(glyphs, line, spans[0])
    for before, span in pairwise(spans):
        gap = glyphs.box(span[0], line.turn)[0] - glyphs.box(before[1] - 1, line.turn)[1]
        is_spaced = glyphs.text[before[1]] == " " or gap > 0.22 * line.size or gap < -2 * line.size
        piece = _with_superscripts(glyphs, line, span)
        if is_spaced or (text[-1].isdecimal() and piece[0].isdecimal()):
            text += " "
        text += piece
    return text


def _with_superscripts(glyphs: Glyphs, line: Line, span: Span) -> str:
    """Judged by where the ink is, since some fonts have raised digits of their own at the full size."""
    start, end = span
    text = glyphs.text[start:end]
    floor = line.baseline - 0.2 * line.size
    raised: list[int] = []
    for digits in _DIGITS.finditer(text):
        first, after = digits.span()
        is_last_raised = glyphs.box(start + after - 1, line.turn)[3] < floor
        if is_last_raised or (after - first > 1 and glyphs.box(start + first, line.turn)[3] < floor):
            raised += [index for index in range(first, after) if glyphs.box(start + index, line.turn)[3] < floor]
    if not raised:
        return text
    characters = list(text)
    for index in raised:
        characters[index] = text[index].translate(_RAISE)
        is_signed = index > 0 and text[index - 1] in _SIGNS
        if is_signed and index - 2 not in raised and _is_raised_sign(glyphs, line, start + index - 1):
            characters[index - 1] = text[index - 1].translate(_RAISE)
    return "".join(characters)


def _is_raised_sign(glyphs: Glyphs, line: Line, index: int) -> bool:
    _, _, top, bottom = glyphs.box(index, line.turn)
    return (top + bottom) / 2 < line.baseline - 0.4 * line.size


def _spelt(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = re.sub("[\ufffe\xad]$", "-", text)
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return _LOOSE_ACCENT.sub(_accented, _UNSPELT.sub(LOST_GLYPH, text)).strip()


def _accented(found: re.Match[str]) -> str:
    """TeX draws an accent, and then the letter under it."""
    accent = found[0][0]
    letter = found[0][1]
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + _COMBINING[accent])


def _cells(glyphs: Glyphs, span: Span) -> list[Span]:
    """The parts between gaps that are wider than any between words."""
    size, turn = glyphs.size_and_turn(_typical_glyph(glyphs.text, span))
    cells: list[Span] = []
    for start, end in _words(glyphs, span):
        if cells and glyphs.box(start, turn)[0] - glyphs.box(cells[-1][1] - 1, turn)[1] < 0.95 * size:
            cells[-1] = (cells[-1][0], end)
        else:
            cells.append((start, end))
    return cells


def _describe(glyphs: Glyphs, line: Line, spans: list[Span]) -> None:
    line.font = glyphs.font(_typical_glyph(glyphs.text, spans[0]))
    if len(spans) > 1:
        line.cells = (line.text,)
    else:
        line.cells = tuple(_spelt(_with_superscripts(glyphs, line, cell)) for cell in _cells(glyphs, spans[0]))


def _split_at_gutters(glyphs: Glyphs, spans: list[Span]) -> list[Span]:
    """A few files draw a row of every column at a time. Their lines are parted, and put column by column."""
    long_spans = [span for span in spans if span[1] - span[0] > 55]
    if len(long_spans) < 5:
        return spans
    samples = (long_spans[len(long_spans) * fifth // 5] for fifth in (2, 3, 1))
    gutters = _gutters(glyphs, next(samples))
    if not gutters or any(_gutters(glyphs, sample) != gutters for sample in samples):
        return spans
    ordered: list[Span] = []
    columns: list[list[Span]] = [[] for _ in range(len(gutters) + 1)]
    for span in spans:
        for cell in _cells(glyphs, span):
            left = glyphs.box(cell[0], 0)[0]
            columns[sum(left > (gutter - 1) * 8 for gutter in gutters)].append(cell)
    for column in columns:
        ordered += column
    return ordered


def _gutters(glyphs: Glyphs, span: Span) -> list[int]:
    """Roughly where each later column starts, if every cell is a line of prose."""
    cells = _cells(glyphs, span)
    if any(len(_LETTERS.findall(glyphs.text, *cell)) < 5 for cell in cells):
        return []
    return [round(glyphs.box(start, 0)[0] / 8) for start, _ in cells[1:]]
