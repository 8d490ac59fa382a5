"""The text of each match, by which a wildcard's or a pattern's matches are counted and told apart."""

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, offsets_of, run_starts
from wordkin.lookup.annotations import decode_annotation
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.structs import struct

_WORDS_AT_ONCE = 1 << 18


@struct
class MatchedTexts:
    """Matches with the same terms, and for a pattern the same punctuation, have the same number."""

    numbers: Array
    _examples: Array  # a match for each number
    _tokens: Array  # of all the matches, as places in `_names`
    _offsets: Array
    _names: list[str]

    def __len__(self) -> int:
        return len(self._examples)

    def text(self, number: int) -> str:
        start, stop = self._offsets[self._examples[number] :][:2]
        return " ".join(map(self._names.__getitem__, self._tokens[start:stop].tolist()))

    def number_of(self, text: str) -> int | None:
        firsts = [place for place, name in enumerate(self._names) if text.startswith(name)]
        likely = np.flatnonzero(np.isin(self._tokens[self._offsets[self._examples]], firsts))
        return next((number for number in likely.tolist() if self.text(number) == text), None)


def _with_marks(index: Index, found: Spans, unit: str) -> tuple[Array, Array, list[str]]:
    """The tokens of each match, their numbers, and the marks, which are numbered after the terms."""
    from wordkin.matching.patterns.tokens import GapTable, Tokens

    gaps, size, tokens, lengths = GapTable(index), len(index.vocabulary(unit)), [], []
    blocks = run_starts(np.cumsum(found.ends - found.starts + 2) // _WORDS_AT_ONCE).tolist()
    for start, stop in zip(blocks, [*blocks[1:], len(found)], strict=True):
        part = found[start:stop]
        row = Tokens(index, gaps, part.starts, part.ends + 1)
        numbers = row.spread(index.terms_at(row.positions, unit), np.arange(len(row.mark_texts)) + size, -1)
        firsts, lasts = row.tokens_of(part)
        tokens.append(numbers[expand_ranges(firsts, lasts + 1)])
        lengths.append(lasts + 1 - firsts)
    return (
        joined(tokens, np.int32),
        joined(lengths),
        [decode_annotation(mark)[0] for mark in gaps.mark_numbers],
    )


def _numbered(tokens: Array, offsets: Array, names: int) -> Array:
    """Equal runs of tokens get the same number. Each round tells them apart by one more token."""
    numbers, lengths, used = tokens[offsets[:-1]].astype(np.int64), np.diff(offsets), names
    rows, depth = np.flatnonzero(lengths > 1), 1
    while len(rows):
        keys, slots = np.unique(numbers[rows] * names + tokens[offsets[rows] + depth], return_inverse=True)
        numbers[rows], used, depth = used + slots, used + len(keys), depth + 1
        rows = rows[lengths[rows] > depth]
    return numbers


def _dense(values: Array) -> tuple[Array, Array]:
    """The rank of each value among the distinct ones, and for each rank an item that has it."""
    examples = np.full(int(values.max(initial=0)) + 1, -1, np.int64)
    examples[values] = np.arange(len(values))
    return (np.cumsum(examples >= 0, dtype=np.int32) - 1)[values], examples[examples >= 0]


def matched_texts(matches: Matches, found: Spans, unit: str) -> MatchedTexts:
    """For some of the matches. A lemma's parts of speech are one text."""
    index, vocabulary, marks = matches.index, matches.index.vocabulary(unit), list[str]()
    if matches.query.pattern and not found.single and len(found):
        tokens, lengths, marks = _with_marks(index, found, unit)
    else:
        positions = found.starts if found.single else expand_ranges(found.starts, found.ends + 1)
        tokens, lengths = index.terms_at(positions, unit), found.ends + 1 - found.starts
    ranks, examples = _dense(tokens)
    used, names = tokens[examples], dict[str, int]()
    words = int(used.searchsorted(len(vocabulary)))
    texts = [
        *vocabulary.texts(used[:words]),
        *(marks[mark - len(vocabulary)] for mark in used[words:].tolist()),
    ]
    tokens = np.array([names.setdefault(text, len(names)) for text in texts], np.int32)[ranks]
    offsets = offsets_of(lengths)
    return MatchedTexts(*_dense(_numbered(tokens, offsets, len(names))), tokens, offsets, list(names))
