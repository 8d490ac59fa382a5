"""What the formats that arrive as tokens share: unmarked sentence ends, missing lemmas and --tag-map."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain
from pathlib import Path

from wordkin.errors import UsageError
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


def tag_rules(given: Iterable[str]) -> tuple[str, ...]:
    """Return the rules of --tag-map as TAG=POS. An item that is no rule is a file of two columns."""
    rules = []
    for item in given:
        tag, _, name = item.rpartition("=")
        if tag and not Path(item).suffix.strip(".").isalpha():
            rules.append(_rule("--tag-map", tag, name))
            continue
        from wordkin.reading.small_tables import read_rows

        rows = read_rows(item, 2, "a tag of the corpus, and its part of speech")
        if len(rows) > 1 and rows[0][0].isalpha() and rows[0][1].upper() not in UNIVERSAL_TAGS:
            rows = rows[not rows[0][0].isupper() :]  # the names of the columns
        rules += [_rule(row.place, row[0], row[1]) for row in rows]
    return tuple(rules)


def _rule(place: str, tag: str, name: str) -> str:
    if name.strip().upper() not in UNIVERSAL_TAGS:
        raise UsageError(
            f"{place} has {name!r} as a part of speech. Choose from: {', '.join(UNIVERSAL_TAGS)}."
        )
    return f"{tag.strip()}={name.strip().upper()}"


@lru_cache(1 << 14)
def mapped_tag(rules: tuple[str, ...], tag: str) -> str | None:
    """Return a tag's part of speech: by its own rule, or else by the first whose wildcards fit it."""
    pairs = [rule.rpartition("=")[::2] for rule in rules if tag]
    exact = (name for pattern, name in pairs if pattern == tag)
    return next(chain(exact, (name for pattern, name in pairs if fnmatchcase(tag, pattern))), None)


def with_mapped_tag(rules: tuple[str, ...], tag: str, attributes: Attributes) -> tuple[str, Attributes]:
    """The part of speech that --tag-map gives to a token's own tag, which patterns can still ask for."""
    own = dict(attributes).get("tag") or tag
    found = mapped_tag(rules, own) if rules else None
    return (found, tuple((dict(attributes) | {"tag": own}).items())) if found else (tag, attributes)
