"""What a rule has to say about a statement."""

from typing import NamedTuple

from dr.model.states import State


class FlagCode(State):
    FIGURE_UNSUPPORTED = "figure-unsupported"
    FIGURE_MISATTACHED = "figure-misattached"
    UNIT_MISMATCH = "unit-mismatch"
    BOUND_MISMATCH = "bound-mismatch"
    WORKING_WRONG = "working-wrong"
    QUOTATION_UNSUPPORTED = "quotation-unsupported"
    DIRECTION_REVERSED = "direction-reversed"
    NEGATION_REVERSED = "negation-reversed"
    HEDGE_DROPPED = "hedge-dropped"
    CAUSE_UNSUPPORTED = "cause-unsupported"
    NAME_UNSUPPORTED = "name-unsupported"
    CITATION_UNRELATED = "citation-unrelated"
    STATEMENT_UNCITED = "statement-uncited"


class Flag(NamedTuple):
    code: FlagCode
    message: str
    remedy: str
    # Only a suspicion, which never warns.
    is_note: bool = False
    # The check of whole paragraphs finds it too, so it warns even without `policy.check_statements`.
    is_released: bool = False
    # The figure or quotation that it is about, as the statement writes it.
    wording: str = ""
