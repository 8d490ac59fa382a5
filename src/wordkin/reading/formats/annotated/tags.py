"""Rules shared by the annotated formats: unmarked sentence ends, missing lemmas and --tag-map."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain

from wordkin.reading.documents import Attributes, Token
from wordkin.reading.limits import MAX_SENTENCE_TOKENS

UNIVERSAL_TAGS = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
    "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
# What taggers write where they have no lemma.
NO_LEMMA = frozenset({"", "_", "-", "<unknown>", "@card@", "@ord@", "[number]", "[url]"})

TOO_LONG = f"a sentence is longer than the limit of {MAX_SENTENCE_TOKENS:,} tokens"

STOPS = ".!?。！？।"
CLOSERS = ("”", "»", ")", "''", "」")
# Text with no sentence tags and no punctuation must still stream.
LONGEST_UNMARKED_SENTENCE = 1_000


def ends_before(tokens: Sequence[Token], form: str) -> bool:
    """Whether a sentence that no tag marks ends before the next token."""
    if len(tokens) >= LONGEST_UNMARKED_SENTENCE:
        return True
    if not form.strip(STOPS) or form in CLOSERS:
        return False
    last = next((token.form for token in reversed(tokens) if token.form not in CLOSERS), "a")
    return not last.strip(STOPS)


@lru_cache(1 << 14)
def mapped_tag(rules: tuple[str, ...], tag: str) -> str | None:
    """Return a tag's part of speech: by its own rule, or else by the first whose wildcards fit it."""
    pairs = [rule.rpartition("=")[::2] for rule in rules if tag]
    exact = (name for pattern, name in pairs if pattern == tag)
    return next(chain(exact, (name for pattern, name in pairs if fnmatchcase(tag, pattern))), None)


def with_mapped_tag(rules: tuple[str, ...], tag: str, attributes: Attributes) -> tuple[str, Attributes]:
    """Apply --tag-map: return the part of speech, and the attributes with the original as `tag`."""
    own = dict(attributes).get("tag") or tag
    found = mapped_tag(rules, own) if rules else None
    return (found, tuple((dict(attributes) | {"tag": own}).items())) if found else (tag, attributes)
