"""A statement that claims more than its evidence: it drops a hedge, or finds a cause in an association."""

from collections.abc import Iterator

from dr.rules.case import Case, Counterpart, contrast
from dr.rules.clauses import Clause, Word
from dr.rules.flags import Flag, FlagCode
from dr.rules.lexicon import Role
from dr.rules.quantities import Bound
from dr.rules.tokens import is_unspaced
from dr.rules.units import PERCENT

_HEDGES = (Role.DOUBT, Role.CAUTION, Role.PART, Role.MANY, Role.MAJORITY, Role.ASSOCIATION)


def check(case: Case) -> Iterator[Flag]:
    for claimed, counterparts in case.counterparts.items():
        if not counterparts:
            continue
        message = contrast(claimed.written, _wording(counterparts[0].clause))
        if all(_finds_cause(case, claimed, each) for each in counterparts):
            yield Flag(
                FlagCode.CAUSE_UNSUPPORTED,
                message,
                "The source reports an association: say no more than that.",
                case.is_loose,
            )
        elif all(_overstates(case, claimed, each) for each in counterparts):
            yield Flag(FlagCode.HEDGE_DROPPED, message, "Claim no more than the source does.", case.is_loose)
        elif all(_drops_hedge(case, claimed, each) for each in counterparts):
            is_note = case.is_loose or counterparts[0].closeness < 0.75 or len(claimed.terms) < 2
            yield Flag(FlagCode.HEDGE_DROPPED, message, "Keep the source's hedge.", is_note)


def _governing(clause: Clause) -> list[Clause]:
    """The clause with those that lead up to it, whose hedges may reach it."""
    return [*reversed(clause.leading_clauses[:2]), clause]


def _wording(clause: Clause) -> str:
    if clause.having(*_HEDGES, Role.MODEL_SYSTEM):
        return clause.written
    return " … ".join(each.written for each in _governing(clause))


def _having(clauses: list[Clause], *roles: Role) -> list[Word]:
    return [word for clause in clauses for word in clause.having(*roles)]


def _finds_cause(case: Case, claimed: Clause, counterpart: Counterpart) -> bool:
    sentence = counterpart.clause.sentence
    if counterpart.closeness < 0.5 or not _having(sentence, Role.ASSOCIATION):
        return False
    if case.claim.having(Role.ASSOCIATION) or claimed.having(Role.NEGATION):
        return False
    if any(_causes(clause) and not clause.having(Role.NEGATION) for clause in sentence):
        return False
    return _causes(claimed)


def _causes(clause: Clause) -> bool:
    for index, word in enumerate(clause.words):
        before = clause.words[index - 1] if index else None
        after = clause.words[index + 1] if index + 1 < len(clause.words) else None
        if Role.CAUSE in word.roles and not (before and Role.ALL in before.roles):
            return True
        if not before or not after or after.start != word.end:
            continue
        takes_object = bool(after.term) or after.written in ("the", "a", "their", "your", "its", "了")
        if is_unspaced(word.written) or word.written == "lower":
            is_verb = Role.MODAL in before.roles or after.written == "了"
        else:
            is_verb = before.roles.isdisjoint((Role.DETERMINER, Role.ASSOCIATION)) and before.end == word.start
        if takes_object and is_verb and (Role.EFFECT in word.roles or word.written == "lower"):
            return True
    return False


def _overstates(case: Case, claimed: Clause, counterpart: Counterpart) -> bool:
    """Whether it has "all", "proves" or "most" where the evidence has a weaker word."""
    found = counterpart.clause
    if counterpart.closeness < 0.5:
        return False
    governing = _governing(found)
    shares = [figure.measures[0].value for figure in found.quantities if figure.unit == PERCENT]
    is_share = any(_is_share(found, index) for index in range(len(found.quantities)))
    negations = [word for word in claimed.having(Role.NEGATION) if Role.ALL not in word.roles]
    if negations:
        return False
    if _unqualified(claimed, Role.ALL) and not _having(governing, Role.ALL):
        is_hedged = _having(governing, Role.DOUBT, Role.PART, Role.MANY, Role.MAJORITY)
        return bool(is_hedged) or (is_share and not claimed.having(Role.PART) and max(shares) < 100)
    if claimed.having(Role.CERTAINTY) and not _having(found.sentence, Role.CERTAINTY):
        return bool(_having(governing, Role.DOUBT, Role.CAUTION, Role.ASSOCIATION)) and not case.claim.having(
            Role.DOUBT
        )
    if claimed.having(Role.FEW) and found.having(Role.MAJORITY, Role.ALL):
        return counterpart.closeness >= 0.75 and not found.having(Role.NEGATION, Role.PART, Role.FEW)
    if _unqualified(claimed, Role.MAJORITY) and not _having(governing, Role.MAJORITY, Role.ALL, Role.MANY):
        return bool(found.having(Role.PART)) or (is_share and max(shares) < 50 and not found.having(Role.NEGATION))
    return False


def _is_share(clause: Clause, index: int) -> bool:
    figure = clause.quantities[index]
    return figure.unit == PERCENT and any(
        word.start == figure.end and word.written in ("of", "的") for word in clause.words
    )


def _unqualified(clause: Clause, role: Role) -> bool:
    """Leaves out "at all", "the most" and "all 48"."""
    starts = {figure.start for figure in clause.quantities if figure.bound == Bound.EXACT}
    before = {word.end: word.written.lower() for word in clause.words}
    return any(
        before.get(word.start) not in ("at", "the", "above", "after")
        and (word.end not in starts or role != Role.ALL or len(clause.quantities) == 1)
        for word in clause.having(role)
    )


def _drops_hedge(case: Case, claimed: Clause, counterpart: Counterpart) -> bool:
    found = counterpart.clause
    if counterpart.closeness < 0.6:
        return False
    if found.having(Role.MODEL_SYSTEM) and not case.claim.having(Role.MODEL_SYSTEM, Role.DOUBT):
        return "animal" not in case.claim.terms
    if case.claim.having(*_HEDGES) or claimed.having(Role.NEGATION):
        return False
    if any(figure.bound == Bound.AT_MOST for figure in found.quantities):
        return False
    shared = [word.start for word in found.words if word.term in claimed.terms or word.pole]
    hedges = [
        word for word in found.having(Role.DOUBT) if word.written != "May" and word.start < max(shared, default=0)
    ]
    if hedges and not claimed.having(Role.LIMIT):
        return True
    if any(not figure.is_date and not figure.is_faint and figure.unit == PERCENT for figure in claimed.quantities):
        return False
    if found.having(Role.PART) and found.having(Role.MODAL) and found.having(Role.CAUTION):
        return True
    for part in found.having(Role.PART):
        following = [word.term for word in found.words if word.term and word.start > part.start]
        if following and following[0] in claimed.terms and part.written.lower() not in ("several", "a few"):
            return True
    return False
