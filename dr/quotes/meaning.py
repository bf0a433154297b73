"""Cuts and insertions that would change what a passage says."""

import re
import unicodedata
from itertools import pairwise

from dr.quotes import vocabulary
from dr.quotes.folding import THIN_SPACE
from dr.quotes.remarks import Remark
from dr.quotes.tokens import MINUS, Token, breaks_line

MAX_GAP_CHARS = 1000


class Passage:
    """A stretch of a source. Positions are indexes into its tokens; a cut at `i` falls just before token `i`."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens

    def cuts_start(self, cut: int) -> bool:
        """Whether a quote that begins here loses part of its first word or number."""
        before, after = self._sides(cut)
        if not before or not after:
            return False
        left, right = before[0], after[0]
        if self._splits(before, after):
            return True
        if right.kind == "number" or _is_currency(right):
            signed = left.key in (MINUS, "+") and self._touch(left, right)
            return signed or left.key in "<>≤≥≈±~" or (_is_currency(left) and self._touch(left, right))
        negated = left.kind == "character" and left.key in vocabulary.NEGATING_CHARACTERS
        return negated and right.kind == "character" and has_negation([*reversed(before), right])

    def cuts_end(self, cut: int) -> bool:
        """Whether a quote that ends here loses part of its last word or number."""
        before, after = self._sides(cut)
        if not before or not after:
            return False
        left, right = before[0], after[0]
        if self._splits(before, after) or right.kind == "raised":
            return True
        if left.kind == "number":
            is_fraction = re.match(r"\s+\d/\d(?!\d)", self.text[left.end : left.end + 6])
            return right.key in "%‰°" or right.key.lower() in (*vocabulary.MAGNITUDES, "percent") or bool(is_fraction)
        if left.kind == "character":
            following = unicodedata.normalize("NFC", self.text[right.start : right.start + 12])
            return bool(re.match(rf"[しせ]?(?:[てで]い)?(?:{vocabulary.JAPANESE_NEGATIONS})", following))
        is_unit = len(before) > 1 and before[1].kind == "number" and right.key == "/"
        return left.kind == "word" and self._touch(left, right) and (right.key in "+#" or is_unit)

    def starts_block(self, cut: int) -> bool:
        """Whether a new paragraph or list item begins here, which a quoter may mark with punctuation."""
        if not 0 < cut < len(self.tokens):
            return False
        left, right = self.tokens[cut - 1 : cut + 1]
        is_bullet = right.is_markup and self.text[right.end : right.end + 1] in " .)"
        return self.text.count("\n", left.end, right.start) > (not is_bullet)

    def doubt(self, ranges: tuple[tuple[int, int], ...]) -> Remark:
        """What a reviewer should look at, in a quote that matches."""
        before, _ = self._sides(ranges[0][0])
        if before and vocabulary.is_negation(before[0].key):
            return Remark.NEGATION_BEFORE
        if self.precedes_negation(ranges[-1][1]):
            return Remark.NEGATION_AFTER
        for (_, start), (end, _) in pairwise(ranges):
            turns = [token.key for token in self.tokens[start:end] if token.key in ("but", "whereas", "但", "却")]
            if turns and self._is_mid_clause(start) and self._is_mid_clause(end):
                return Remark.ACROSS_CONTRAST
        return Remark.NONE

    def precedes_negation(self, cut: int) -> bool:
        before, after = self._sides(cut)
        in_line = before and after and not self.starts_block(cut) and after[0].key.islower()
        return (
            bool(in_line) and vocabulary.is_negation(after[0].key) and [token.key for token in after[1:2]] != ["only"]
        )

    def has_room_for_brackets(self, cut: int) -> bool:
        """At the edge of a quote, brackets hide what stood there. They may follow a pronoun, or sit between clauses."""
        before, after = self._sides(cut)
        return not self._is_mid_clause(cut) or any(
            token.key.lower() in vocabulary.PRONOUNS for token in (*before, *after[:1])
        )

    def _sides(self, cut: int) -> tuple[list[Token], list[Token]]:
        """The nearest visible tokens on each side, nearest first."""
        before, after = self.tokens[max(cut - 8, 0) : cut], self.tokens[cut : cut + 8]
        if not any(token.is_markup and token.is_wordlike for token in (*before[-1:], *after[:1])):
            before, after = ([token for token in side if not token.is_markup] for side in (before, after))
        return before[:-3:-1], after[:3]

    def _touch(self, left: Token, right: Token) -> bool:
        return not self.text[left.end : right.start].strip("*_`")

    def _splits(self, before: list[Token], after: list[Token]) -> bool:
        left, right = before[0], after[0]
        if left.is_wordlike and right.is_wordlike:
            thousands = left.kind == right.kind == "number" and self.text[left.end : right.start] == THIN_SPACE
            return self._touch(left, right) or (thousands and len(right.key) == 3)
        if left.key in vocabulary.NUMERALS and right.key in vocabulary.NUMERALS:
            return True
        return (len(before) > 1 and self._joins(before[1], left, right)) or (
            len(after) > 1 and self._joins(left, right, after[1])
        )

    def _joins(self, left: Token, middle: Token, right: Token) -> bool:
        if not (left.is_wordlike and right.is_wordlike):
            return False
        if breaks_line(self.text, middle) and (self._touch(left, middle) or right.key.islower()):
            return True
        hyphen = middle.key == "-" and middle.end - middle.start == 1
        fraction = middle.key in "/×" and left.kind == right.kind == "number"
        return (hyphen or fraction) and self._touch(left, middle) and self._touch(middle, right)

    def gap_fault(self, start: int, end: int) -> Remark:
        """Why the tokens from `start` up to `end` may not be left out, if they may not."""
        if self.cuts_end(start) or self.cuts_start(end):
            return Remark.CUT
        if self.drops_negation_after(start, end) or self.drops_negation_before(end, start):
            return Remark.NEGATION_DROPPED
        if any(self._ends_sentence(index) for index in range(start, end)):
            return Remark.SPLICED if self._is_mid_clause(start) and self._is_mid_clause(end) else Remark.NONE
        # Both sides are read as one sentence, so only an aside between them may take a negation with it.
        segments = self._segments(start, end)
        if any(token.key == ";" or token.key.lower() in vocabulary.CONTRASTS for token in self.tokens[start : end + 1]):
            return Remark.NONE
        main = (part for part in segments if part and part[0].key.lower() not in (*vocabulary.ASIDE_OPENERS, "("))
        return Remark.NEGATION_DROPPED if any(map(has_negation, main)) else Remark.NONE

    def drops_negation_after(self, cut: int, limit: int) -> bool:
        if cut and self._ends_clause(cut - 1):
            return cut < limit and vocabulary.is_negation(self.tokens[cut].key) and self.tokens[cut - 1].key == ","
        end = cut
        while end < limit and not self._ends_clause(end) and self.tokens[end].key not in ("and", "which"):
            end += 1
        return has_negation(self.tokens[cut:end])

    def drops_negation_before(self, cut: int, limit: int) -> bool:
        start = cut
        if self.tokens[cut].key in vocabulary.CONTRASTS:
            return False
        while start > limit and not self._ends_clause(start - 1):
            start -= 1
        if has_negation(self.tokens[start:cut]):
            return True
        # "did not, in the end, improve": a negation that hangs before an aside belongs to the clause after it.
        while start > limit + 1 and not self._ends_sentence(start - 1):
            start -= 1
            if self.tokens[start].key in ",(" and has_negation(self.tokens[start - 1 : start]):
                return True
        return False

    def _segments(self, start: int, end: int) -> list[list[Token]]:
        segments: list[list[Token]] = [[]]
        for index in range(start, end):
            token = self.tokens[index]
            if self._ends_clause(index):
                segments.append([token] if token.key == "(" else [])
            else:
                segments[-1].append(token)
        return segments

    def _is_mid_clause(self, cut: int) -> bool:
        before, after = self._sides(cut)
        sides = (*before[:1], *after[:1])
        if len(sides) < 2 or any(token.key in vocabulary.CONTRASTS or token.key == "and" for token in sides):
            return False
        return all(token.is_wordlike or token.kind == "character" for token in sides) and not self._new_block(*sides)

    def _new_block(self, left: Token, right: Token) -> bool:
        return self.text.count("\n", left.end, right.start) > 1

    def _ends_clause(self, index: int) -> bool:
        token = self.tokens[index]
        if token.is_markup:
            return False
        if token.key == "-":
            return token.end - token.start > 1 or self.text[token.start - 1 : token.end + 1] == " - "
        return token.key in ",;:()" or token.key in vocabulary.CONTRASTS or self._ends_sentence(index)

    def _ends_sentence(self, index: int) -> bool:
        token = self.tokens[index]
        if token.is_markup or token.key not in ".?!":
            return False
        word = self.tokens[index - 1] if index else token
        if word.kind == "word" and (len(word.key) == 1 or word.key.lower() in vocabulary.ABBREVIATIONS):
            return False
        following = self.text[token.end : token.end + 4]
        return not following[:1].isalnum() and not following.lstrip()[:1].islower()


def has_negation(tokens: list[Token]) -> bool:
    keys = [token.key.lower() for token in tokens if not token.is_markup]
    for key, following in zip(keys, [*keys[1:], ""], strict=False):
        if vocabulary.is_negation(key) and (key, following) != ("not", "only"):
            return True
    joined = "".join(keys)
    return not joined.isascii() and vocabulary.count_unspaced_negations(unicodedata.normalize("NFC", joined)) > 0


def adds_meaning(text: str, inserted: list[Token]) -> bool:
    """Whether an editor's insertion holds a figure or a negation. Digits in a name, as in COVID-19, are no figure."""
    for token in inserted:
        if token.kind == "number" and not re.search(r"[A-Z]-?$", text[max(token.start - 2, 0) : token.start]):
            return True
        if token.key.lower() in vocabulary.NUMBER_WORDS or token.key in vocabulary.NUMERALS:
            return True
        if token.kind == "raised" or token.key in "%<>+±" or _is_currency(token):
            return True
    keys = [token.key.lower() for token in inserted]
    return has_negation(inserted) or keys == ["-"] or not vocabulary.NEGATING_PHRASES.isdisjoint(pairwise(keys))


def _is_currency(token: Token) -> bool:
    return token.kind == "other" and unicodedata.category(token.key[0]) == "Sc"
