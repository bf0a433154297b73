"""Words that carry a negation, a quantity or the edge of a clause."""

import re

_NEGATIONS = frozenset(
    "no not never none neither nor nobody nothing nowhere without cannot hardly scarcely barely rarely seldom unable "
    "unlikely fail fails failed failing lack lacks lacked lacking deny denies denied "
    "nicht kein keine keinen keiner keinem nie niemals ohne pas jamais aucun aucune sans non nunca sin ningún "
    "ninguna não sem не нет ни без".split()
)
NEGATING_CHARACTERS = "不没沒未无無非否勿别"
# Words in which those characters do not negate the clause.
_NOT_NEGATING = (
    "非常|不仅|不僅|不但|不断|不斷|不过|不同|未来|未來|无论|無論|"
    + "无线|是否|非洲|南非|[特分区级类性差个识告]别|别人|少ない"
)
JAPANESE_NEGATIONS = "ない|なかっ|なく|ません|ず(?![かっつ])"
_UNSPACED_NEGATION = f"{_NOT_NEGATING}|([{NEGATING_CHARACTERS}]|{JAPANESE_NEGATIONS})"

NUMERALS = "〇零一二两三四五六七八九十百千万萬亿億兆"
MAGNITUDES = frozenset("hundred thousand million billion trillion bn percent 百 千 万 萬 亿 億 兆".split())
NUMBER_WORDS = MAGNITUDES | frozenset(
    "zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety half twice double dozen dozens hundreds "
    "thousands millions billions".split()
)
PRONOUNS = frozenset(
    "it its he him his she her they them their we us our i me my you your this that these those there "
    "它 他 她 其 这 该 此".split()
)
CONTRASTS = frozenset("but whereas while although though because yet 但 却 而".split())
ASIDE_OPENERS = CONTRASTS | frozenset("which who whose whom where when if unless with without not despite".split())
ABBREVIATIONS = frozenset("dr mr mrs ms prof st vs etc al fig no inc ltd co jr approx cf".split())


def is_negation(word: str) -> bool:
    lowered = word.lower()
    return lowered in _NEGATIONS or lowered.endswith("n't")


def count_unspaced_negations(text: str) -> int:
    return sum(map(bool, re.findall(_UNSPACED_NEGATION, text)))


def without_unspaced_negations(text: str) -> str:
    return re.sub(_UNSPACED_NEGATION, lambda found: "" if found[1] else found[0], text)
