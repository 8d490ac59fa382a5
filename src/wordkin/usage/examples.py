"""Picks good dictionary examples, as GDEX does: whole, plain sentences of common words."""

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.lookup.annotations import MARK_START
from wordkin.lookup.index import Index
from wordkin.matching.spans import Spans
from wordkin.usage.hits import Hits
from wordkin.usage.lines import Line, Speller

_SHORTEST, _LONGEST = 8, 22  # words, of a sentence that loses nothing for its length
_TOO_FAR_OFF = 12  # words beyond those; such a sentence is not read at all
_RARE_PER_MILLION = 5
# What each flaw costs.
_WORD_OFF, _RARE_WORD, _CAPITAL, _NUMBER, _PUNCTUATION, _FRAGMENT = 0.5, 1.5, 1, 1.5, 0.7, 6
_SENTENCES_AT_ONCE = 1 << 16
_SENTENCES_TRIED = 5000  # for a few examples


def _first_bytes(index: Index, positions: Array) -> tuple[Array, Array, Array]:
    """Return the first byte of each word and of the gap after it, and whether the gap has punctuation."""
    words, gaps, marked = np.zeros((3, len(positions)), np.uint8)
    for number, part, local in index.by_segment(positions):
        segment = index.segment(number)
        pieces, texts = segment.pieces(local), segment.gaps
        spellings = segment.spellings.take(segment.spellings_of(pieces))
        words[part] = np.append(spellings.text, np.uint8(0))[spellings.offsets[:-1]]
        numbers = segment.gaps_of(pieces).astype(np.int64)
        starts, stops, text = (
            texts.offsets[numbers],
            texts.offsets[numbers + 1],
            np.append(texts.text, [0, 0, 0]),
        )
        starts = starts + (text[starts] == ord(" "))
        gaps[part], marked[part] = text[starts + (text[starts] == ord(MARK_START))], stops > starts
    return words, gaps, marked.astype(bool)


def _among(codes: Array, first: str, last: str) -> Array:
    return (codes >= ord(first)) & (codes <= ord(last))


def _flaws(index: Index, starts: Array, stops: Array) -> Array:
    """Return each sentence's cost for rare words, names, numbers, punctuation and being a fragment."""
    positions, offsets = expand_ranges(starts, stops), offsets_of(stops - starts)
    firsts, lasts = offsets[:-1], offsets[1:] - 1
    initials, closers, marked = _first_bytes(index, positions)
    frequencies = index.vocabulary("form").frequencies[index.terms_at(positions, "form")]
    capitals = _among(initials, "A", "Z")
    capitals[firsts], marked[lasts] = False, False
    rare = frequencies < index.words * _RARE_PER_MILLION / 1e6
    by_word = (
        _RARE_WORD * rare + _CAPITAL * capitals + _NUMBER * _among(initials, "0", "9") + _PUNCTUATION * marked
    )
    # Other scripts have no capitals to go by, and stops of their own.
    closed = np.isin(closers[lasts], list(b".!?")) | (closers[lasts] >= 0x80)
    return np.add.reduceat(by_word, firsts) + _FRAGMENT * (1.0 * _among(initials[firsts], "a", "z") + ~closed)


def example_costs(index: Index, found: Spans) -> Array:
    """Return for each match how poor an example its sentence is."""
    starts, stops = index.sentence_bounds(found.words().starts.clip(max=found.ends))
    firsts, examples, slots = np.unique(starts, return_index=True, return_inverse=True)
    lasts = stops[examples]
    off = np.maximum(_SHORTEST - (lasts - firsts), 0) * 2 + np.maximum(lasts - firsts - _LONGEST, 0)
    costs, read = (
        np.where(off > _TOO_FAR_OFF, 1000.0 + off, _WORD_OFF * off),
        np.flatnonzero(off <= _TOO_FAR_OFF),
    )
    for batch in index.batches(firsts[read], _SENTENCES_AT_ONCE):
        costs[read[batch]] += _flaws(index, firsts[read[batch]], lasts[read[batch]])
    return costs[slots] + _FRAGMENT * (found.ends >= stops)


def good_examples(index: Index, hits: Hits, count: int, handicaps: Array | None = None) -> tuple[Line, ...]:
    """Return the best whole sentences, each text once, and from different documents if there are enough."""
    if not count or not len(hits):
        return ()
    step = -(-len(hits) // _SENTENCES_TRIED)
    tried = hits[::step]
    costs = example_costs(index, tried.matches) + (0 if handicaps is None else handicaps[::step])
    if tried.near is not None:
        starts, stops = index.sentence_bounds(tried.matches.starts)
        costs += 2 * _FRAGMENT * ((tried.near.starts < starts) | (tried.near.ends >= stops))
    order = np.argsort(costs, kind="stable")
    repeated = np.ones(len(order), bool)
    repeated[np.unique(index.documents.containing(tried.matches.starts[order]), return_index=True)[1]] = False
    order = order[np.argsort(costs[order] + _FRAGMENT / 2 * repeated, kind="stable")]
    lines, speller = dict[str, Line](), Speller(index, 0, "sentence")
    for at in order[: 20 * count].tolist():
        (line,) = tried[at : at + 1].lines(speller)
        lines.setdefault(line.left + line.match + line.right, line)
        if len(lines) == count:
            break
    return tuple(lines.values())
