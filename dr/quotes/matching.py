"""Find a quote in a source. Only the stretches that share a run of letters with the quote are tokenised."""

import re
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from dr.quotes.alignment import Quote, align
from dr.quotes.folding import THIN_SPACE, Folded
from dr.quotes.meaning import MAX_GAP_CHARS, Passage
from dr.quotes.remarks import Remark
from dr.quotes.tokens import mark_markup, tokenise

NOT_FOUND = Remark.NOT_FOUND

_BLOCK = 512
_STEP = 16
_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_NOT_LETTERS = (string.punctuation + string.whitespace).encode()
_MAX_WINDOWS = 400


class Verdict(NamedTuple):
    """Where the quote stands, as one span for each part between ellipses. No spans: it is not there."""

    spans: tuple[tuple[int, int], ...]
    remark: Remark = Remark.NONE


def _letters(text: str) -> bytes:
    return text.replace(THIN_SPACE, "").encode("utf-8", "replace").translate(_LOWER, _NOT_LETTERS)


class Source:
    """A source's text, prepared once for any number of quotes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded = Folded(text)
        folded = self._folded.text
        blocks = [_letters(folded[start : start + _BLOCK]) for start in range(0, len(folded), _BLOCK)]
        self._letters = b"".join(blocks)
        self._block_ends = list(accumulate(map(len, blocks)))

    def verify(self, excerpt: str) -> Verdict:
        quote, text = Quote(excerpt), self._folded.text
        if not quote.tokens:
            return Verdict((), Remark.NO_WORDS)
        # Tokens at the edge of a window may be cut, so a match must keep this far from it.
        context = 400 if quote.is_edited else 40
        for first, last in islice(self._windows(quote), _MAX_WINDOWS):
            tokens = tokenise(text, max(first - context, 0), last + context)
            mark_markup(text, tokens)
            passage = Passage(text, tokens)
            quote.steps += len(tokens)
            if ranges := align(quote, passage, first, last):
                offset = self._folded.original_offset
                spans = tuple((offset(tokens[start].start), offset(tokens[end - 1].end)) for start, end in ranges)
                start, end = spans[-1]
                if self.text[end : end + 1] in (".", "。") and quote.has_full_stop:
                    spans = (*spans[:-1], (start, end + 1))
                return Verdict(spans, passage.doubt(ranges))
            if quote.is_exhausted:
                return Verdict((), Remark.TOO_REPETITIVE)
        return Verdict((), quote.fault or NOT_FOUND)

    def likely_places(self, excerpt: str) -> list[int]:
        """Up to three offsets in the original text near which most of the excerpt's letters are, best first."""
        letters = _letters(Folded(excerpt[:2000]).text)
        votes: Counter[int] = Counter()
        for length in (18, 9, 5):
            starts = range(0, max(len(letters) - length, 0) + 1, max(length // 2, len(letters) // 12))
            for start in starts:
                places = list(islice(self._occurrences(letters[start : start + length]), 50))
                votes.update(
                    dict.fromkeys((max(place - start, 0) // 128 for place in places), 50 // (len(places) + 1) + 1)
                )
            if votes:
                break
        return [self._folded.original_offset(self._offset(place * 128 + 64)) for place, _ in votes.most_common(3)]

    def _windows(self, quote: Quote) -> Iterator[tuple[int, int]]:
        letters = _letters(quote.text)
        for found in islice(self._occurrences(letters), 100):
            yield self._offset(found), self._offset(found + len(letters)) + _STEP + 8
        # Links and citation markers make the source longer than the quote, by an amount that is not known yet.
        reach = 4 * len(quote.text) + 600 + quote.gaps * MAX_GAP_CHARS
        parts = [_letters(part) for part in re.split(r"\.\s?\.\s?\.|[\[\]]", quote.text)]
        covered: list[tuple[int, int]] = []
        for length in (24, 8, 3):
            pieces = [part[start:][:length] for part in parts for start in range(0, len(part), length)]
            pieces = [piece for piece in pieces[:: len(pieces) // 24 + 1] if len(piece) >= min(length, len(letters))]
            counted = sorted((number, piece) for piece in pieces if piece and (number := self._letters.count(piece)))
            for _, piece in counted[:3]:
                for found in self._occurrences(piece):
                    middle = self._offset(found)
                    if not any(first <= middle <= last for first, last in covered):
                        covered.append((middle, middle + reach // 2))
                        yield max(middle - reach, 0), middle + reach + reach // 2
            if len(counted) >= 3:
                return
        if not covered and len(self._folded.text) <= 4 * reach:
            yield 0, len(self._folded.text)

    def _occurrences(self, piece: bytes) -> Iterator[int]:
        found = self._letters.find(piece) if piece else -1
        while found >= 0:
            yield found
            found = self._letters.find(piece, found + 1)

    def _offset(self, letter: int) -> int:
        """An offset in the folded text a little before this letter."""
        block = bisect_right(self._block_ends, letter)
        start, wanted = block * _BLOCK, letter - (self._block_ends[block - 1] if block else 0)
        steps = range(start + _STEP, start + _BLOCK, _STEP)
        passed = bisect_right(steps, wanted, key=lambda end: len(_letters(self._folded.text[start:end])))
        return max(start + passed * _STEP - 4, 0)
