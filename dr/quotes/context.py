"""Whether what a matching quote leaves out of its sentences negates or conditions it.

Only words that can govern the quoted part are looked at, since a false alarm fails `check --strict`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from dr.quotes import quantities, vocabulary
from dr.quotes.folding import Folded
from dr.quotes.readable import Span
from dr.quotes.remarks import Remark
from dr.quotes.stretch import Stretch, spelled, visible
from dr.quotes.tokens import Kind, Token
from dr.quotes.vocabulary import phrases, words

_REACH = 400
_TURNS = ("but", "whereas", "但", "却")
_KANA = re.compile("[\u3040-\u30ff]")

Clause = list[Token]


def remark_on(folded: Folded, spans: list[Span]) -> Remark:
    """The spans are in the folded text."""
    stretch = Stretch(folded, spans[0][0] - _REACH, spans[-1][1] + _REACH)
    edges = [0, *(edge for span in spans for edge in span), len(folded.text)]
    runs = [_between(stretch, start, end) for start, end in pairwise(edges)]
    for number in range(1, len(runs), 2):
        before, quoted, after = runs[number - 1 : number + 2]
        if not quoted:
            continue
        if remark := _before(_clauses_before(stretch, before, quoted), quoted):
            return remark
        opens_another_clause = quoted[-1].key in words("subordinators") or _is_joiner(quoted[-1])
        if not opens_another_clause and (remark := _after(_clauses_after(stretch, quoted, after))):
            return remark
    for number in range(2, len(runs) - 1, 2):
        if all(runs[number - 1 : number + 2]) and (remark := _gap(stretch, *runs[number - 1 : number + 2])):
            return remark
    return Remark.NONE


def _between(stretch: Stretch, start: int, end: int) -> list[Token]:
    return visible(token for token in stretch.tokens if start <= token.start < end)


def _clauses_before(stretch: Stretch, omitted: list[Token], quoted: list[Token]) -> list[Clause]:
    """Back to the start of the sentence, nearest first. Each but the nearest ends with its pause."""
    clauses: list[Clause] = [[]]
    following = quoted[0]
    for token in reversed(omitted):
        is_label = token.key == ":"
        if stretch.is_stop(token) or token.key == ";" or (stretch.is_apart(token, following) and not is_label):
            break
        if stretch.is_pause(token):
            clauses.append([])
        clauses[-1].insert(0, token)
        following = token
    return clauses


def _clauses_after(stretch: Stretch, quoted: list[Token], omitted: list[Token]) -> list[Clause]:
    """On to the end of the sentence, without their pauses. The first is the rest of the clause that was cut."""
    clauses: list[Clause] = [[]]
    previous = quoted[-1]
    if stretch.is_stop(previous):
        return clauses
    for token in omitted:
        if stretch.is_stop(token) or token.key in ";:" or stretch.is_apart(previous, token):
            break
        if stretch.is_pause(token):
            clauses.append([])
        else:
            clauses[-1].append(token)
        previous = token
    return clauses


def _before(clauses: list[Clause], quoted: list[Token]) -> Remark:
    if _is_joiner(quoted[0]):
        return Remark.NONE
    nearest = _since_joiner(clauses[0])
    is_whole_clause = len(nearest) == len(clauses[0])
    governing = nearest
    if is_whole_clause and len(clauses) > 1 and _is_reported(clauses[1], [*nearest, quoted[0]]):
        governing = _since_joiner(clauses[1]) + nearest
    said = _said(_without_relative_clause(governing))
    # Japanese negates what comes before, not what follows.
    if not _KANA.search(said) and (_negates(said) or phrases("weakeners").within(said)):
        return Remark.NEGATION_BEFORE
    if _denies_what_follows(_said(governing + quoted[:1]), clauses):
        return Remark.NEGATION_BEFORE
    if phrases("conditions").within(_said(nearest)):
        return Remark.CONDITION
    if is_whole_clause and any(map(_is_condition, _leading(clauses[1:]))):
        return Remark.CONDITION
    return Remark.NONE


def _leading(clauses: list[Clause]) -> Iterator[Clause]:
    """The earlier clauses, as far back as one that opens a statement of its own."""
    for clause in clauses:
        yield clause
        if _is_joiner(clause[0]) or clause[-1].key == ":":
            return


def _after(clauses: list[Clause]) -> Remark:
    rest = _until_joiner(clauses[0])
    is_whole_clause = len(rest) == len(clauses[0])
    following = next((clause for clause in clauses[1:] if clause), [])
    governing = _until_subordinator(rest)
    if not clauses[0] and following and following[0].key == "と":
        governing = following
    said = _said([token for token in governing if token.key.lower() not in words("privatives")])
    if _negates(said) or phrases("denials").close(said):
        return Remark.NEGATION_AFTER
    if phrases("conditions").within(_said(_until_subordinator(rest, spare=2))):
        return Remark.CONDITION
    beyond = following if is_whole_clause else clauses[0][len(rest) :]
    if len(governing) == len(rest) and _is_condition(beyond, may_follow_and=False):
        return Remark.CONDITION
    return Remark.NONE


def _gap(stretch: Stretch, left: list[Token], omitted: list[Token], right: list[Token]) -> Remark:
    """What an ellipsis does to the two parts that it joins."""
    if any(map(stretch.is_stop, [left[-1], *omitted])):
        return Remark.NONE
    if quantities.is_figure(right[0]) and phrases("bounds").close(spelled(omitted)):
        return Remark.BOUND_DROPPED
    sides = (left[-1], omitted[0], omitted[-1], right[0])
    if any(stretch.is_pause(token) or _is_joiner(token) for token in sides):
        return Remark.NEGATION_BEFORE if phrases("weakeners").close(_said(omitted)) else Remark.NONE
    if any(token.key in _TURNS for token in omitted):
        return Remark.ACROSS_CONTRAST
    parts = _parts(omitted)
    takes_later_subject = _has_amount(_parts(left)[-1]) and _has_amount(parts[-1])
    takes_later_figure = _has_amount(parts[0]) and _has_amount(_parts(right)[0])
    return Remark.FIGURE_MOVED if len(parts) > 1 and (takes_later_subject or takes_later_figure) else Remark.NONE


def _parts(tokens: list[Token]) -> list[Clause]:
    parts: list[Clause] = [[]]
    for token in tokens:
        if token.key in (",", ";", "versus", "vs", "compared", "against") or _is_joiner(token):
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _has_amount(clause: Clause) -> bool:
    return any(map(quantities.is_amount, clause))


def _said(tokens: list[Token]) -> str:
    """Without idioms, and without compounds such as “non-profit” and “no-fly”."""
    compounds = {
        word.start for word, dash in pairwise(tokens) if dash.key == "-" and dash.start == word.end == dash.end - 1
    }
    return phrases("idioms").removed_from(spelled(token for token in tokens if token.start not in compounds))


def _negates(said: str) -> bool:
    return any(map(vocabulary.is_negation, said.split())) or vocabulary.count_unspaced_negations(said) > 0


def _denies_what_follows(said: str, clauses: list[Clause]) -> bool:
    """As in “It is a myth that” and “Myth:”, and not in “the false positive rate”."""
    if not clauses[0] and len(clauses) > 1 and clauses[1][-1].key == ":":
        return phrases("denials").close(_said(clauses[1][:-1]))
    spoken = said.split()
    openings = (number for number, word in enumerate(spoken) if word in words("complementisers"))
    return any(word in words("denials") for number in openings for word in spoken[max(number - 3, 0) : number])


def _is_condition(clause: Clause, may_follow_and: bool = True) -> bool:
    if clause and (clause[0].key.lower() in _TURNS or (may_follow_and and _is_joiner(clause[0]))):
        clause = clause[1:]
        # “…, but if it rains, we stay” has a main clause of its own; “…, but only if” has not.
        if not may_follow_and and clause and clause[0].key == "if":
            return False
    opening = _said(clause[:6])
    if opening.startswith((" only ", " nur ", " seulement ", " solo ", " sólo ", " только ")):
        return phrases("conditions").within(_said(clause[:3]))
    is_unspaced = bool(clause) and clause[0].kind is Kind.CHARACTER
    return phrases("conditions").within(_said(clause)) if is_unspaced else phrases("conditions").open(opening)


def _is_reported(earlier: Clause, later: Clause) -> bool:
    """Whether a comma only parts a verb from what it reports: “keine Belege, dass” or “没有证据表明，”."""
    if later[0].key.lower() in words("complementisers"):
        return earlier[-1].key == ","
    return later[0].kind is Kind.CHARACTER and phrases("reporting-verbs").close(spelled(earlier[:-1]))


def _without_relative_clause(clause: Clause) -> Clause:
    """In “Doctors who did not take part said that”, the negation is not about what they said."""
    keys = [token.key.lower() for token in clause]
    opening = next((number for number, key in enumerate(keys) if key in ("who", "which", "without")), len(keys))
    verbs = (number for number in range(opening + 2, len(keys)) if keys[number] in words("reporting-verbs"))
    verb = next(verbs, None)
    if verb is None or vocabulary.is_negation(keys[verb - 1]):
        return clause
    return clause[:opening] + clause[verb:]


def _is_joiner(token: Token) -> bool:
    key = token.key.lower()
    return key in vocabulary.CONTRASTS or key in words("conjunctions")


def _since_joiner(clause: Clause) -> Clause:
    """“Yet” and “but” join nothing in “has not yet shown” and “anything but”."""
    for number in reversed(range(len(clause))):
        is_idiom = number > 0 and clause[number - 1].key in ("not", "anything", "has", "have", "as")
        is_result = clause[number].key == "so" and number == len(clause) - 1
        if (_is_joiner(clause[number]) or is_result) and not is_idiom:
            return clause[number + 1 :]
    return clause


def _until_joiner(clause: Clause) -> Clause:
    end = next((number for number, token in enumerate(clause) if _is_joiner(token)), len(clause))
    return clause[:end]


def _until_subordinator(clause: Clause, spare: int = 0) -> Clause:
    """With `spare` tokens more, a phrase such as “only when” or “as long as” is kept whole."""
    for number, token in enumerate(clause):
        if token.key in words("subordinators"):
            is_phrase = phrases("conditions").within(spelled(clause[max(number - 2, 0) : number + spare + 1]))
            return clause[: number + spare + 1] if spare and is_phrase else clause[:number]
    return clause
