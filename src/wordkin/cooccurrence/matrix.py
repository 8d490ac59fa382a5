"""Counts co-occurrence for many terms at once, as rows of a sparse matrix. Only builds import this."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, offsets_of, read_only, run_starts, tally
from wordkin.cooccurrence.contexts import Windows
from wordkin.cooccurrence.count_kernels import BATCH, add_rows, count_windows
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.ranked_text import Occurrences, RankedTerms, Text
from wordkin.lookup.index import Index


@dataclass(frozen=True)
class Counts:
    """A row of contexts and counts for each of some terms. Only `add_up` puts a row's contexts in order."""

    offsets: Array
    contexts: Array
    counts: Array

    @classmethod
    def of_pairs(cls, rows: Array, contexts: Array, terms: int) -> "Counts":
        """Count a list of rows and their contexts."""
        keys, counts = tally(rows.astype(np.int64) << 32 | contexts)
        offsets = keys.searchsorted(np.arange(terms + 1) << 32)
        return cls(offsets, keys.astype(np.uint32), counts.astype(np.uint32))

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Counts":
        return cls(arrays["offsets"], arrays["contexts"], arrays["counts"])

    def arrays(self) -> dict[str, Array]:
        return {"offsets": self.offsets, "contexts": self.contexts, "counts": self.counts}

    def span(self, start: int, stop: int) -> "Counts":
        """Return a range of the rows."""
        part = slice(self.offsets[start], self.offsets[stop])
        return Counts(self.offsets[start : stop + 1] - part.start, self.contexts[part], self.counts[part])

    def chunks(self, entries: int) -> Iterator["Counts"]:
        """Yield runs of whole rows, each of about this many entries."""
        starts = run_starts(self.offsets[:-1] // entries).tolist() or [0]
        return (self.span(*rows) for rows in pairwise([*starts, len(self.offsets) - 1]))

    def for_kernels(self) -> tuple[Array, Array, Array]:
        return read_only(self.offsets), read_only(self.contexts), read_only(self.counts)


def _room_for(occurrences: Occurrences, per_occurrence: int, width: int) -> tuple[Array, Array, Array]:
    """Return the empty arrays of a Counts, for a kernel to fill."""
    most = occurrences.most_entries(per_occurrence, width).sum() + 1
    return np.zeros(len(occurrences.offsets), np.int64), np.empty(most, np.uint32), np.empty(most, np.uint32)


def window_counts(text: Text, occurrences: Occurrences, windows: Windows) -> Counts:
    """Count the window contexts of each term. `windows.count_around` does the same for a query."""
    table = np.zeros(windows.width + windows.relations, np.uint32)
    room = table, *np.empty((2, BATCH * 2 * windows.reach + 8), np.uint32)
    found = _room_for(occurrences, 2 * windows.reach, windows.width)
    shape = windows.reach, windows.words, windows.relations
    count_windows(text.words, tuple(occurrences), shape, room, found)
    return Counts(*found).span(0, len(occurrences.extents))


def phrase_counts(text: Text, terms: RankedTerms, distance: int) -> Counts:
    """Count the phrases that stand a distance from each term, in its sentence. A context is a phrase's row.

    `Lexicon.count_apart` does the same for a query.
    """
    start, stop = text.own.start, text.own.stop
    own, every = text.phrases_from(start, stop), text.phrases_from(start, stop + distance + MOST_WORDS)
    edges = np.array([own.starts, own.ends])
    places = edges + np.array([[-distance], [distance]])
    words, linked = text.ranks(places), text.in_one_sentence(edges, places)
    beside = linked & (words < terms.word_rows)
    firsts, stops = (every.starts.searchsorted(places[1][linked[1]], side) for side in ("left", "right"))
    earlier = np.repeat(own.phrases[linked[1]], stops - firsts)
    later = every.phrases[expand_ranges(firsts, stops)]
    contexts = joined([own.phrases[beside.nonzero()[1]], later, earlier])
    return Counts.of_pairs(joined([words[beside], earlier, later]), contexts, len(terms))


def term_links(index: Index, text: Text, terms: RankedTerms) -> tuple[Array, Array, Array]:
    """Return the row, the relation and the target's position of each grammatical link of the terms.

    A phrase has the links that lead out of it from its last word, as in `Dependencies.count`.
    """
    positions = np.flatnonzero(text.ranks(text.own) < len(terms)) + (text.start + text.own.start)
    sources, relations, targets = index.links_at(positions)
    phrases = text.phrases_from(text.own.start, text.own.stop)
    lasts, phrase_relations, phrase_targets = index.links_at(distinct(phrases.ends) + text.start)
    firsts, stops = (lasts.searchsorted(phrases.ends + text.start, side) for side in ("left", "right"))
    links, phrases = expand_ranges(firsts, stops), phrases[np.repeat(np.arange(len(firsts)), stops - firsts)]
    reached = phrase_targets[links] - text.start
    outward = (reached < phrases.starts) | (reached > phrases.ends)
    return (
        np.append(text.ranks(sources - text.start), phrases.phrases[outward]),
        np.append(relations, phrase_relations[links[outward]]),
        np.append(targets, phrase_targets[links[outward]]),
    )


def add_up(pieces: list[Counts], width: int, count_type: str) -> Counts:
    """Add up several counts of the same rows. Each row's contexts come out ascending."""
    starts = offsets_of([len(piece.contexts) for piece in pieces])
    borders = np.array([piece.offsets for piece in pieces]) + starts[:-1, None]
    if len(pieces) == 1 and pieces[0].contexts.flags.writeable:  # which needs no copy to suit the kernel
        contexts, counts = pieces[0].contexts, pieces[0].counts.astype(count_type, copy=False)
    else:
        contexts = joined([piece.contexts for piece in pieces], np.uint32)
        counts = joined([piece.counts for piece in pieces], count_type)
    found = np.zeros(borders.shape[1], np.int64), np.empty_like(contexts), np.empty_like(counts)
    bits = (np.zeros((width >> shift) + 1, np.uint64) for shift in (6, 12))
    add_rows(borders, contexts, counts, (np.zeros(width, count_type), *bits), found)
    return Counts(*found).span(0, borders.shape[1] - 1)
