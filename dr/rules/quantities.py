"""The figures in a text, each with its scale, unit and bound."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from dr.model.states import State
from dr.rules.languages import ENGLISH, small_words
from dr.rules.numerals import Numeral, read_numeral
from dr.rules.tokens import PhraseTable, TextToken, grammar, lower_at
from dr.rules.units import CURRENCIES, MONTH, NO_UNIT, TIME, YEAR, Measure, Unit, number_words, share, units
from dr.syntax import word_lists

_MINUS = ("-", "minus", "下")
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")
_DASHES = ("-", "–", "~", "至", "到")
_SHARE_JOINTS = (["in"], ["of"], ["out", "of"], ["of", "the"], ["in", "every"], ["out", "of", "every"], ["/"], ["sur"])


class Bound(State):
    EXACT = ""
    ABOUT = "about"
    ABOVE = "above"
    AT_LEAST = "at-least"
    BELOW = "below"
    AT_MOST = "at-most"
    # Wording such as "over five years", which may or may not be a bound.
    OPEN = "open"


@dataclass(eq=False)
class Quantity:
    # Token positions, which take in its unit and its bound.
    start: int
    end: int
    digits: str
    # Empty for a version such as 3.14.7.
    measures: list[Measure]
    is_spelt: bool = False
    is_faint: bool = False
    is_version: bool = False
    bound: Bound = Bound.EXACT
    # The other end of its range.
    partner: "Quantity | None" = None
    # The lengths, in seconds, of the periods that it is given for.
    periods: set[float] = field(default_factory=set)

    @property
    def unit(self) -> Unit:
        return self.measures[0].unit if self.measures else NO_UNIT

    @property
    def is_approximate(self) -> bool:
        return self.bound in (Bound.ABOUT, Bound.OPEN)

    @property
    def is_date(self) -> bool:
        return self.unit in (YEAR, MONTH)


@cache
def _bounds(ending: str) -> PhraseTable[Bound]:
    phrases: PhraseTable[Bound] = PhraseTable()
    for bound in Bound.words():
        phrases.add(" ".join(word_lists.sections("rules/bounds").get(bound + ending, [])), Bound(bound))
    return phrases


def read_quantities(tokens: Sequence[TextToken], decimal_comma: bool) -> list[Quantity]:
    found: list[Quantity] = []
    position = 0
    while position < len(tokens):
        quantity = _month(tokens, position)
        if quantity is None and (numeral := read_numeral(tokens, position, decimal_comma)):
            quantity = _quantity(tokens, position, numeral, found[-1].end if found else 0)
        if quantity:
            found.append(quantity)
        position = quantity.end if quantity else position + 1
    for one, other in pairwise(found):
        _join(tokens, one, other)
    for quantity in found:
        _take_bound(tokens, quantity)
    return found


def _month(tokens: Sequence[TextToken], position: int) -> Quantity | None:
    token = tokens[position]
    before, after = lower_at(tokens, position - 1), lower_at(tokens, position + 1)
    numbers = number_words("month").of([token])
    if numbers and token.written not in ("may", "march") and _is_dated(tokens, position):
        return Quantity(position, position + 1, token.lower, [Measure(numbers[0], MONTH, 1, 1)])
    if not re.fullmatch(r"0?[1-9]|1[0-2]", token.lower):
        return None
    in_iso_date = before == "-" and len(token.lower) == 2 and _is_year(lower_at(tokens, position - 2))
    if after == "月" or (in_iso_date and after == "-"):
        return Quantity(position, position + 1, token.lower, [Measure(int(token.lower), MONTH, 1, 1)])
    return None


def _is_dated(tokens: Sequence[TextToken], position: int) -> bool:
    """Whether the name of a month is no other word, such as "May" or "Jan"."""
    before, after = lower_at(tokens, position - 1), lower_at(tokens, position + 1)
    if after == ".":
        after = lower_at(tokens, position + 2)
    if before[:1].isdigit() or after[:1].isdigit():
        return True
    return len(tokens[position].lower) > 4 or before in grammar("before-months")


def _is_year(digits: str) -> bool:
    return len(digits) == 4 and digits.isdecimal() and "1500" <= digits <= "2199"


def _quantity(tokens: Sequence[TextToken], start: int, numeral: Numeral, free_from: int) -> Quantity:
    quantity = Quantity(start, numeral.end, tokens[start].lower, numeral.measures, numeral.is_spelt, numeral.is_faint)
    if not quantity.measures or quantity.unit != NO_UNIT:
        return quantity
    length, before = units().ending(tokens, start)
    currencies = [unit for unit in before if unit.dimension in CURRENCIES and unit.size == 1]
    if currencies and start - length >= free_from and len(tokens[start - 1].lower) <= 3:
        quantity.start -= length
        quantity.measures = [measure._replace(unit=unit) for measure in quantity.measures for unit in currencies]
    _take_half(tokens, quantity)
    _take_scale(tokens, quantity)
    touching = lower_at(tokens, quantity.end) if _touches(tokens, quantity.end) else ""
    is_bare = quantity.unit == NO_UNIT and quantity.end == numeral.end
    if is_bare and _is_year(quantity.digits) and (touching in ("年", "s") or not _has_unit(tokens, quantity.end)):
        quantity.measures = [quantity.measures[0]._replace(unit=YEAR), *quantity.measures]
        quantity.is_faint = touching == "s"
        quantity.end += touching in ("年", "s")
    elif touching in _ORDINAL_ENDINGS:
        quantity.end += 1
    elif quantity.unit == NO_UNIT:
        _take_unit(tokens, quantity)
        if is_bare and _is_year(quantity.digits):
            quantity.measures.append(numeral.measures[0]._replace(unit=YEAR))
    if quantity.unit == NO_UNIT and _is_in_name(tokens, quantity):
        quantity.is_faint = True
    quantity.is_version = is_bare and quantity.unit == NO_UNIT and _is_version(tokens, start)
    _take_sign(tokens, quantity, free_from)
    return quantity


def _is_version(tokens: Sequence[TextToken], position: int) -> bool:
    if "." not in tokens[position].lower or not position:
        return False
    before = tokens[position - 1]
    return before.lower == "version" or (before.written[0].isupper() and before.lower not in small_words(ENGLISH))


def _is_in_name(tokens: Sequence[TextToken], quantity: Quantity) -> bool:
    """Such as "3D" and "uranium-235"."""
    following = lower_at(tokens, quantity.end)
    if _touches(tokens, quantity.end) and len(following) == 1 and following.isascii() and following.isalpha():
        return True
    is_hyphenated = lower_at(tokens, quantity.start - 1) == "-" and _touches(tokens, quantity.start - 1)
    return is_hyphenated and lower_at(tokens, quantity.start - 2).isalpha()


def _has_unit(tokens: Sequence[TextToken], position: int) -> bool:
    return bool(units().starting(tokens, position)[0])


def _touches(tokens: Sequence[TextToken], position: int) -> bool:
    return 0 < position < len(tokens) and tokens[position - 1].end == tokens[position].start


def _take_half(tokens: Sequence[TextToken], quantity: Quantity) -> None:
    if [token.lower for token in tokens[quantity.end : quantity.end + 3]] == ["and", "a", "half"]:
        quantity.measures = [measure._replace(value=measure.value + 0.5, step=0.1) for measure in quantity.measures]
        quantity.end += 3
        quantity.is_faint = False


def _take_scale(tokens: Sequence[TextToken], quantity: Quantity) -> None:
    if lower_at(tokens, quantity.end) in ("多", "余") and number_words("scale").starting(tokens, quantity.end + 1)[0]:
        quantity.end += 1
        quantity.bound = Bound.ABOVE
    length, scales = number_words("scale").starting(tokens, quantity.end)
    if scales and units().starting(tokens, quantity.end)[0] <= length:
        quantity.measures = [measure.scaled(scales[0]) for measure in quantity.measures]
        quantity.end += length
        quantity.is_faint = False
        return
    length, scales = number_words("suffix").starting(tokens, quantity.end)
    if scales and _touches(tokens, quantity.end) and units().starting(tokens, quantity.end)[0] <= 1:
        _, others = units().starting(tokens, quantity.end)
        unscaled = [each._replace(unit=unit) for each in quantity.measures for unit in others if each.unit == NO_UNIT]
        quantity.measures = [*(measure.scaled(scales[0]) for measure in quantity.measures), *unscaled]
        quantity.end += length


def _take_unit(tokens: Sequence[TextToken], quantity: Quantity) -> None:
    position = quantity.end
    if lower_at(tokens, position) in ("de", "+", "多", "余") and _has_unit(tokens, position + 1):
        quantity.bound = Bound.EXACT if tokens[position].lower == "de" else Bound.AT_LEAST
        position += 1
    length, found = units().starting(tokens, position)
    if found:
        quantity.measures = [measure._replace(unit=unit) for measure in quantity.measures for unit in found]
        quantity.end = position + length
        quantity.is_faint &= quantity.digits != "one"
        _take_half(tokens, quantity)


def _take_sign(tokens: Sequence[TextToken], quantity: Quantity, free_from: int) -> None:
    position = quantity.start - 1
    sign = lower_at(tokens, position)
    if sign not in _MINUS or (sign == "下" and lower_at(tokens, position - 1) != "零"):
        return
    follows_word = _touches(tokens, position) and tokens[position - 1].lower[-1].isascii()
    if sign == "-" and (not _touches(tokens, quantity.start) or position == free_from != 0):
        return
    if sign == "-" and follows_word and tokens[position - 1].lower[-1].isalnum():
        return
    quantity.measures = [measure._replace(value=-measure.value) for measure in quantity.measures]
    quantity.start = position - 1 if sign == "下" else position


def _join(tokens: Sequence[TextToken], one: Quantity, other: Quantity) -> None:
    """Read "15 to 20%", "$5-10 million", "2019-20" and "one in five"."""
    if not one.measures or not other.measures or other.start - one.end > 3:
        return
    between = [token.lower for token in tokens[one.end : other.start]]
    part, whole = one.measures[0], other.measures[0]
    if between in _SHARE_JOINTS and part.unit == whole.unit == NO_UNIT and 0 < part.value < whole.value:
        one.measures.append(share(part.value, whole.value))
        other.measures.append(share(part.value, whole.value))
        other.is_spelt &= not one.is_spelt
    if len(between) != 1 or between[0] not in (*_DASHES, "to", "and", "or", "/", "bis", "à"):
        return
    if part.unit == YEAR and len(other.digits) == 2 and whole.unit == NO_UNIT:
        other.measures.insert(0, Measure(part.value // 100 * 100 + whole.value, YEAR, 1, 1))
    if one.is_date and other.is_date and between[0] in _DASHES:
        one.partner, other.partner = other, one
    if one.is_date or other.is_date or between == ["/"]:
        return
    opener = lower_at(tokens, one.start - 1)
    if between[0] in _DASHES or opener == "between" or (between == ["to"] and opener not in ("from", "by")):
        one.partner, other.partner = other, one
    if whole.unit == NO_UNIT and part.unit.dimension in CURRENCIES and one.partner:
        other.measures = [measure._replace(unit=part.unit) for measure in other.measures]
    scale = whole.step if whole.step >= 100 and part.step <= 1 else 0
    if part.unit == NO_UNIT:
        one.measures[:0] = [part._replace(unit=measure.unit) for measure in other.measures]
    if scale:
        _, scales = number_words("scale").starting(tokens, _last_digits(tokens, other) + 1)
        one.measures[:0] = [one.measures[0].scaled(size) for size in scales or [scale]]


def _last_digits(tokens: Sequence[TextToken], quantity: Quantity) -> int:
    return next(index for index in range(quantity.start, quantity.end) if tokens[index].lower == quantity.digits)


def _take_bound(tokens: Sequence[TextToken], quantity: Quantity) -> None:
    if quantity.is_date:
        return
    length, bounds = _bounds("").ending(tokens, quantity.start)
    if bounds:
        quantity.start -= length
        quantity.is_faint &= quantity.unit == NO_UNIT
        is_span = tokens[quantity.start].lower in ("over", "über") and quantity.unit.dimension == TIME
        quantity.bound = Bound.OPEN if is_span else bounds[0]
        outer_length, outer = _bounds("").ending(tokens, quantity.start)
        if outer and quantity.bound == Bound.ABOUT:
            quantity.start -= outer_length
            quantity.bound = outer[0]
        return
    # One word may come between, as in "5 seats or more".
    for position in (quantity.end, quantity.end + 1):
        length, bounds = _bounds("-after").starting(tokens, position)
        is_sum = lower_at(tokens, position) in ("plus", "+") and not _touches(tokens, position)
        if bounds and not is_sum and (position == quantity.end or length > 1):
            quantity.bound = bounds[0]
            quantity.end += length if position == quantity.end else 0
            return
