"""What follows from one item alone. It is worked out once per file, and cached with it."""

from msgspec import structs

from dr.analysis.statements import signatures
from dr.identity import source_key
from dr.model import Evidence, Item, rating_from
from dr.quotes.folding import quote_key
from dr.quotes.matching import Source
from dr.text import is_unspaced, sha256

# Two authors may hit on the same short sentence; a passage this long was copied.
_LONG_QUOTE_WORDS = 25
_LONG_QUOTE_CHARACTERS = 50


def describe(item: Item, path: str = "", excerpt_line: int = 1) -> Evidence:
    excerpt = item.excerpt
    is_long = len(excerpt.split()) >= _LONG_QUOTE_WORDS or (
        not excerpt.isascii() and sum(map(is_unspaced, excerpt)) >= _LONG_QUOTE_CHARACTERS
    )
    evidence = Evidence(*structs.astuple(item)[: len(Item.__struct_fields__)])
    evidence.path, evidence.excerpt_line = path, excerpt_line
    evidence.rating = item.relevance if item.relevance is not None else rating_from(item.scores)
    evidence.source = source_key(item.url, item.title)
    evidence.doi_source = source_key("doi:" + item.doi) if item.doi else ""
    evidence.quote_key = sha256(quote_key(excerpt))[:16] if excerpt else ""
    evidence.long_quote = is_long and not item.paraphrase
    evidence.statements = signatures(excerpt)
    return evidence


def with_verdict(item: Evidence, state: str, source: Source | None) -> Evidence:
    quote, remark = "unchecked", ""
    spans: tuple[tuple[int, int], ...] = ()
    if item.excerpt and not item.paraphrase:
        if source is not None:
            spans, remark = source.verify(item.excerpt)
            quote = "verified" if spans else "mismatch"
        elif state == "edited":
            quote, remark = "mismatch", "its saved source was edited"
    return structs.replace(item, snapshot_state=state, quote=quote, spans=spans, quote_remark=remark)
