"""Words that carry a negation, a quantity or the edge of a clause."""

import re

_NEGATIONS = frozenset(
    "no not never none neither nor nobody nothing nowhere without cannot hardly scarcely barely rarely seldom unable "
    "unlikely fail fails failed failing lack lacks lacked lacking deny denies denied "
    "nicht nichts kein keine keinen keiner keinem keines keinerlei keineswegs weder nie niemals ohne "
    "ne pas rien jamais aucun aucune sans non nunca sin ningún "
    "ninguna não sem не нет ни без".split()
)
NEGATING_PHRASES = {("far", "from"), ("anything", "but"), ("instead", "of"), ("rather", "than")}
NEGATING_CHARACTERS = "不没沒未无無非否勿别"
# Words in which those characters do not negate the clause.
_NOT_NEGATING = (
    "非常|不仅|不僅|不但|不断|不斷|不过|不同|未来|未來|无论|無論|"
    + "无线|是否|非洲|南非|[特分区级类性差个识告]别|别人|少ない"
)
JAPANESE_NEGATIONS = "ない|なかっ|なく|ません|ず(?![かっつ])"
_UNSPACED_NEGATION = f"{_NOT_NEGATING}|([{NEGATING_CHARACTERS}]|{JAPANESE_NEGATIONS})"

NUMERALS = "〇零一二两三四五六七八九十百千万萬亿億兆"
MAGNITUDES = {
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "bn": 10**9,
    "trillion": 10**12,
    "百": 100,
    "千": 10**3,
    "万": 10**4,
    "萬": 10**4,
    "百万": 10**6,
    "千万": 10**7,
    "亿": 10**8,
    "億": 10**8,
}
_UNITS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
SMALL_NUMBERS = {
    **{word: value for value, word in enumerate([*_UNITS.split(), "eighteen", "nineteen"], 2)},
    **{word: tens * 10 for tens, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)},
}
NUMBER_WORDS = frozenset(
    [*MAGNITUDES, *SMALL_NUMBERS, *"zero half twice double percent dozen dozens hundreds thousands millions".split()]
)
PRONOUNS = frozenset(
    "it its he him his she her they them their we us our i me my you your this that these those there "
    "它 他 她 其 这 该 此".split()
)
CONTRASTS = frozenset("but whereas while although though because yet 但 却 而".split())
ASIDE_OPENERS = CONTRASTS | frozenset("which who whose whom where when if unless with without not despite".split())
ABBREVIATIONS = frozenset("dr mr mrs ms prof st vs etc al fig no inc ltd co corp bros jr approx cf resp incl".split())


def is_negation(word: str) -> bool:
    lowered = word.lower()
    return lowered in _NEGATIONS or lowered.endswith("n't") or lowered.startswith("n'")


def count_unspaced_negations(text: str) -> int:
    return sum(map(bool, re.findall(_UNSPACED_NEGATION, text)))


def without_unspaced_negations(text: str) -> str:
    return re.sub(_UNSPACED_NEGATION, lambda found: "" if found[1] else found[0], text)
