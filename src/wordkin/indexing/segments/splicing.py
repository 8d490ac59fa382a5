"""Reads ranges of stored words back into one stream, without the strings of the words left out."""

from dataclasses import dataclass, field

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, offsets_of
from wordkin.indexing.segments.stream import Links, Stream
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.storage.columns import Column, renumbered
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import intern_rows, intern_strings


@dataclass(frozen=True)
class Splice:
    """Ranges of an index's positions in their new order. Each lies within one segment."""

    starts: Array
    stops: Array
    gaps: list[str]  # the gap that is to follow each
    lead: str
    repeats_lead: bool


class _Table:
    """Strings from several segments, end to end."""

    def __init__(self) -> None:
        self._parts: list[Strings] = []
        self._ids: list[Array] = []
        self._size = 0

    def __bool__(self) -> bool:
        return bool(self._parts)

    def extend(self, column: Column) -> None:
        self._parts.append(column.values)
        self._ids.append(column.ids + self._size)
        self._size += len(column.values)

    def column(self) -> Column:
        numbers, values = intern_strings(Strings.concatenate(self._parts))
        return Column(numbers[joined(self._ids)], values)


@dataclass
class _Gathered:
    """What the chosen words use of each segment. Terms go by their numbers in the whole corpus."""

    index: Index
    spellings: _Table = field(default_factory=_Table)
    annotations: _Table = field(default_factory=_Table)  # by spelling
    terms: dict[str, list[Array]] = field(default_factory=dict)  # by spelling
    gaps: _Table = field(default_factory=_Table)  # by piece
    spelling_of: list[Array] = field(default_factory=list)  # by piece
    piece_count: int = 0
    spelling_count: int = 0

    def take(self, number: int, positions: Array) -> Array:
        """Gather what some words of a segment use, and return the new piece number of each."""
        segment = self.index.segment(number)
        pieces, by_word = renumbered(segment.pieces(positions), len(segment.piece_gaps))
        spellings, by_piece = renumbered(segment.spellings_of(pieces), len(segment.spellings))
        self.spellings.extend(Column(np.arange(len(spellings)), segment.spellings.take(spellings)))
        self.gaps.extend(Column(segment.piece_gaps, segment.gaps).take(pieces))
        if segment.annotated:
            used, ids = renumbered(segment.annotations_of(spellings), len(segment.annotations))
            self.annotations.extend(Column(ids, segment.annotations.take(used)))
        for layer in self.index.manifest.vocabularies.keys() - {"relation"}:
            numbers = np.append(self.index.vocabulary(layer).of_segment(number), -1)
            self.terms.setdefault(layer, []).append(numbers[segment.terms_of(layer, spellings)])
        self.spelling_of.append(by_piece + self.spelling_count)
        by_word += self.piece_count
        self.piece_count += len(pieces)
        self.spelling_count += len(spellings)
        return by_word


def _opens_sentence(segment: Segment) -> Array:
    opens = np.zeros(segment.words, bool)
    opens[segment.sentence_starts] = True
    return opens


def _in_vocabulary(index: Index, layer: str, numbers: Array) -> tuple[Column, Array]:
    """Renumber corpus terms for a new segment. Also return the corpus number of each of its terms."""
    strings = index.vocabulary(layer).keys.strings
    used, ids = renumbered(numbers, len(strings))
    return Column(ids, strings.take(used)), used


def _links(index: Index, splice: Splice) -> tuple[Links, Array]:
    """Return the splice's dependency links and their relations. A link's length never changes."""
    positions = expand_ranges(splice.starts, splice.stops)
    order = np.argsort(positions, kind="stable")
    ascending = positions[order]
    sources, relations, targets = index.links_at(ascending)
    words = order[ascending.searchsorted(sources)]
    by_word = np.argsort(words, kind="stable")
    column, used = _in_vocabulary(index, "relation", relations[by_word])
    offsets = offsets_of(np.bincount(words, minlength=len(positions)))
    return Links(offsets, (targets - sources)[by_word].astype(np.int32), column), used


def spliced(index: Index, splice: Splice) -> tuple[Stream, dict[str, Array]]:
    """Read the ranges as a stream. Also return, for each layer, its terms' numbers in the index."""
    places = offsets_of(splice.stops - splice.starts)
    pieces, opens = np.empty(places[-1], np.int32), np.empty(places[-1], bool)
    gathered, owners = _Gathered(index), index.bases.searchsorted(splice.starts, "right") - 1
    for number in np.unique(owners).tolist():
        own, base = np.flatnonzero(owners == number), index.bases[number]
        positions = expand_ranges(splice.starts[own] - base, splice.stops[own] - base)
        targets = expand_ranges(places[own], places[own + 1])
        pieces[targets] = gathered.take(number, positions)
        opens[targets] = _opens_sentence(index.segment(number))[positions]

    # The last word of each range becomes a new piece, with its new gap.
    lasts, spelling_of = places[1:] - 1, joined(gathered.spelling_of, np.int32)
    spelling_of = np.append(spelling_of, spelling_of[pieces[lasts]])
    gathered.gaps.extend(Column(np.arange(len(lasts)), Strings.of(splice.gaps)))
    pieces[lasts] = gathered.piece_count + np.arange(len(lasts))

    texts, gaps = gathered.spellings.column(), gathered.gaps.column()
    annotations = gathered.annotations.column() if gathered.annotations else None
    terms = {layer: joined(parts, np.int32) for layer, parts in sorted(gathered.terms.items())}
    same_spelling, spellings = intern_rows(
        [texts.ids, *terms.values(), *([annotations.ids] if annotations else [])]
    )
    same_piece, first_pieces = intern_rows([same_spelling[spelling_of], gaps.ids])
    used, pieces = renumbered(same_piece[pieces], len(first_pieces))
    first_pieces = first_pieces[used]

    layers, numbers, links = {}, {}, None
    for layer, by_spelling in terms.items():
        layers[layer], numbers[layer] = _in_vocabulary(index, layer, by_spelling[spellings])
    if index.manifest.punctuation is not None:
        links, numbers["relation"] = _links(index, splice)
    stream = Stream(
        pieces,
        same_spelling[spelling_of[first_pieces]],
        gaps.take(first_pieces),
        texts.values.take(texts.ids[spellings]),
        layers,
        np.flatnonzero(opens),
        splice.lead.encode(),
        np.array([len(pieces)]),
        links,
        annotations=annotations.take(spellings) if annotations else None,
        repeats_lead=splice.repeats_lead,
    )
    return stream, numbers
