"""Sorts a concordance's lines. Only as much is sorted as the page needs."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from wordkin.arrays import Array, scrambled
from wordkin.lookup.index import Index
from wordkin.lookup.words import without_accents
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.usage.examples import example_costs
from wordkin.usage.matched import matched_texts

ORDERS = ("left", "right", "match", "random", "good")
_WORDS_COMPARED = 10
# From some lines to what each is sorted by.
Key = Callable[[Spans], Array]


def _alphabetical(texts: list[str]) -> Array:
    """Return the rank of each text, with letter case and accents deciding only ties."""

    def letters(number: int) -> tuple[str, str]:
        return without_accents(texts[number]).casefold(), texts[number]

    return np.argsort(sorted(range(len(texts)), key=letters))


def _word_beside(index: Index, offset: int, found: Spans) -> Array:
    """Return the alphabetical rank of the word at an offset from each span, or -1 outside its document."""
    words, (starts, stops) = found.words(), index.document_bounds(found.starts)
    positions = words.starts + offset if offset < 0 else words.ends + offset
    terms = np.where((positions >= starts) & (positions < stops), index.terms_at(positions, "form"), -1)
    ranks = np.full(len(index.vocabulary("form")) + 1, -1, np.int32)
    ranks[terms] = 0
    seen = np.flatnonzero(ranks[:-1] == 0)
    ranks[seen], ranks[-1] = _alphabetical(index.vocabulary("form").texts(seen)), -1
    return ranks[terms]


def _own_text(matches: Matches, found: Spans) -> Array:
    texts = matched_texts(matches, found, "form")
    return _alphabetical([texts.text(number) for number in range(len(texts))])[texts.numbers]


def _by_field(index: Index, name: str) -> tuple[Key, tuple[str, ...]]:
    """Return the key of a field, and its warnings. A line sorts by its least value, or else last."""
    from wordkin.lookup.fields import fields_of

    field = fields_of(index).named(name)
    (places, values), ranks = field.assignments(field.ranges), np.full(len(field.ranges), len(field.values))
    np.minimum.at(ranks, places, np.argsort(field.order)[values])
    return lambda found: ranks[field.ranges.containing(found.starts)], tuple(field.warnings)


def sort_keys(matches: Matches, order: str, seed: int) -> tuple[list[Key], tuple[str, ...]]:
    """Return the sort keys of an order or a field, first key first, and any warnings."""
    index = matches.index
    if order not in ORDERS:
        key, warnings = _by_field(index, order)
        return [key], warnings

    def side(sign: int) -> Iterator[Key]:
        return (partial(_word_beside, index, sign * step) for step in range(1, _WORDS_COMPARED + 1))

    keys: dict[str, list[Key]] = {
        "left": [*side(-1)],
        "right": [*side(1)],
        "match": [partial(_own_text, matches), *side(1)],
        "random": [lambda found: scrambled(found.starts, seed)],
        "good": [partial(example_costs, index)],
    }
    return keys[order], ()


def sorted_page(found: Spans, keys: list[Key], page: slice) -> Array:
    """Return the numbers of a page's lines. Each key is computed only for lines that may still be on it."""
    rows, ranks, skipped = np.arange(len(found)), np.zeros(len(found), np.int64), 0
    start, stop = page.start, min(page.stop, len(found))
    if start >= stop:
        return rows[:0]
    for key in keys:
        values = key(found[rows])
        if ranks.any():
            values = ranks * len(rows) + np.unique(values, return_inverse=True)[1]
        low, high = np.partition(values, ends := [start - skipped, stop - 1 - skipped])[ends]
        skipped += int(np.count_nonzero(values < low))
        kept = (values >= low) & (values <= high)
        distinct, ranks = np.unique(values[kept], return_inverse=True)
        rows = rows[kept]
        if len(distinct) == len(rows):
            break
    return rows[np.argsort(ranks, kind="stable")][start - skipped : stop - skipped]
