"""Groups the matches of a wildcard or a pattern by their text, for counting and sorting."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, run_starts
from wordkin.lookup.annotations import decode_annotation
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.structs import struct

MAX_TOKENS = 100  # of a match's text. Any more show as an ellipsis.
_LONGEST_READ = MAX_TOKENS + 2  # in words, of which the first and the last may lie outside the match
_WORDS_AT_ONCE = 1 << 18


@struct
class MatchedTexts:
    """An id for each match's text. Equal terms, and for a pattern equal punctuation, share an id."""

    numbers: Array
    _tokens: Array  # all that the matches cover, as places in `_names`
    _starts: Array  # among those, of one match for each number
    _lengths: Array
    _names: list[str]

    def __len__(self) -> int:
        return len(self._starts)

    def text(self, number: int) -> str:
        start, length = self._starts.item(number), self._lengths.item(number)
        tokens = self._tokens[start : start + min(length, MAX_TOKENS)].tolist()
        return " ".join(map(self._names.__getitem__, tokens)) + " …" * (length > MAX_TOKENS)

    def number_of(self, text: str) -> int | None:
        firsts = [place for place, name in enumerate(self._names) if text.startswith(name)]
        likely = np.flatnonzero(np.isin(self._tokens[self._starts], firsts))
        return next((number for number in likely.tolist() if self.text(number) == text), None)


def _blocks(found: Spans) -> Iterator[tuple[slice | Array, Array, Array]]:
    """Yield some matches at a time, with the starts and stops of the stretches of words that they cover."""
    order = np.argsort(found.starts, kind="stable") if (found.starts[1:] < found.starts[:-1]).any() else None
    for low in range(0, len(found), _WORDS_AT_ONCE):
        chosen = slice(low, low + _WORDS_AT_ONCE) if order is None else order[low : low + _WORDS_AT_ONCE]
        starts = found.starts[chosen]
        stops = np.maximum.accumulate(np.minimum(found.ends[chosen], starts + _LONGEST_READ) + 1)
        previous = np.append(0, stops[:-1])
        cuts = run_starts(np.cumsum(stops - np.maximum(starts, previous)) // _WORDS_AT_ONCE).tolist()
        for first, last in pairwise([*cuts, len(starts)]):
            fresh = first + np.flatnonzero(
                np.append(True, starts[first + 1 : last] >= previous[first + 1 : last])
            )
            part = slice(low + first, low + last)
            yield part if order is None else order[part], starts[fresh], stops[np.append(fresh[1:], last) - 1]


def _covered(
    index: Index, found: Spans, unit: str, with_marks: bool
) -> tuple[Array, Array, Array, list[str]]:
    """Return the tokens that the matches cover, each match's start among them and its length, and the marks.

    A word is its term, and the marks are numbered after the terms. Overlapping matches share their tokens.
    """
    from wordkin.matching.patterns.tokens import GapTable, Tokens

    gaps, size, rows, total = GapTable(index), len(index.vocabulary(unit)), [], 0
    offsets, lengths = np.empty(len(found), np.int64), np.empty(len(found), np.uint8)
    for chosen, starts, stops in _blocks(found):
        part = found[chosen]
        part = Spans(part.starts, np.minimum(part.ends, part.starts + _LONGEST_READ), steps=part.steps)
        if with_marks:
            tokens = Tokens(index, gaps, starts, stops)
            marks = np.arange(len(tokens.mark_texts)) + size
            row = tokens.spread(index.terms_at(tokens.positions, unit), marks, size)
            firsts, lasts = tokens.tokens_of(part)
            lasts = np.where(part.ends < found.ends[chosen], firsts + MAX_TOKENS, lasts)
        else:
            positions = expand_ranges(starts, stops)
            row, firsts = index.terms_at(positions, unit), positions.searchsorted(part.starts)
            lasts = firsts + (part.ends - part.starts)
        offsets[chosen], lengths[chosen] = total + firsts, np.minimum(lasts + 1 - firsts, MAX_TOKENS + 1)
        rows.append(row)
        total += len(row)
    return joined(rows, np.int32), offsets, lengths, [decode_annotation(m)[0] for m in gaps.mark_numbers]


def _dense(values: Array) -> tuple[Array, Array]:
    """Return the rank of each value among the distinct ones, and for each rank an item that has it."""
    examples = np.full(int(values.max(initial=0)) + 1, -1, np.int64)
    examples[values] = np.arange(len(values))
    return (np.cumsum(examples >= 0, dtype=np.int32) - 1)[values], examples[examples >= 0]


def _numbered(tokens: Array, starts: Array, lengths: Array, names: int) -> Array:
    """Number runs of tokens, equal ones alike. Each round tells those still alike apart by one more token."""
    numbers, used = tokens[starts].astype(np.int64), names
    rows, depth = np.flatnonzero(lengths > 1), 1
    while len(rows):
        following = tokens[starts[rows] + depth] if depth < MAX_TOKENS else 0
        _, slots, counts = np.unique(
            numbers[rows] * names + following, return_inverse=True, return_counts=True
        )
        numbers[rows], used, depth = used + slots, used + len(counts), depth + 1
        rows = rows[(lengths[rows] > depth) & (counts > 1)[slots]]
    return numbers


def matched_texts(matches: Matches, found: Spans, unit: str) -> MatchedTexts:
    """Number the texts of some of the matches. A lemma's parts of speech are one text."""
    index, vocabulary = matches.index, matches.index.vocabulary(unit)
    if found.single:
        tokens, marks = index.terms_at(found.starts, unit), list[str]()
        starts, lengths = np.arange(len(found)), np.ones(len(found), np.uint8)
    else:
        tokens, starts, lengths, marks = _covered(index, found, unit, matches.query.pattern is not None)
    ranks, examples = _dense(tokens)
    used, names = tokens[examples], dict[str, int]()
    words = int(used.searchsorted(len(vocabulary)))
    texts = [
        *vocabulary.texts(used[:words]),
        *(marks[mark - len(vocabulary)] for mark in used[words:].tolist()),
    ]
    tokens = np.array([names.setdefault(text, len(names)) for text in texts], np.int32)[ranks]
    numbers, examples = _dense(_numbered(tokens, starts, lengths, len(names)))
    return MatchedTexts(numbers, tokens, starts[examples], lengths[examples], list(names))
