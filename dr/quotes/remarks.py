"""What the matcher has to say about a quote. Each value is the clause that messages use."""

from dr.model.states import State


class Remark(State):
    NONE = ""

    # Why a quote is refused.
    NOT_FOUND = "the saved source does not have these words"
    NO_WORDS = "it quotes no words"
    TOO_REPETITIVE = "the text repeats itself too much to be checked"
    SOURCE_EDITED = "its saved source was edited"
    CUT = "it starts or ends inside a word or a number"
    NEGATION_DROPPED = "an ellipsis or a bracket drops a negation from the clause it cuts"
    SPLICED = "an ellipsis joins parts of two sentences into one"
    BRACKETS_REPLACE = "its brackets stand in for words of the source that are not a pronoun"
    BRACKETS_ADD = "its brackets add a figure or a negation"
    STOPS_EARLY = "it ends with a full stop where the source goes on to a negation"

    # What to look at in a quote that matches.
    HIDDEN = "the page hides these words from its readers"
    NEGATION_BEFORE = "the source has a negation just before it"
    NEGATION_AFTER = "the source has a negation just after it"
    ACROSS_CONTRAST = "an ellipsis joins two clauses across “but” or the like"
