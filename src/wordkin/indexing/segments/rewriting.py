"""Rewrites segments to drop or reorder documents, and merges small ones. The others stay as they are."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, offsets_of
from wordkin.indexing.segments.splicing import Splice, spliced
from wordkin.indexing.segments.vocabulary_merging import rearrange_vocabulary, whole_memory
from wordkin.indexing.segments.writing import write_segment
from wordkin.lookup.annotations import MARK_START, SENTENCE_START, encode_annotation
from wordkin.lookup.index import Index
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.reading.documents import PARAGRAPH_END
from wordkin.stopping import checkpoint
from wordkin.storage.manifest import Manifest, SegmentEntry
from wordkin.workers.memory_budget import Budget
from wordkin.workers.pool import map_threads

# Writing this many words again costs an `add` less than its start-up does.
_ALWAYS_MERGED_WORDS = 1 << 20
_LEAST_SPLICE_WORDS = 1 << 18
_MEMORY_PER_WORD, _MEMORY_PER_LINKED_WORD = 40, 240
_GAPS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class _Ranges:
    """Ranges of an index's positions, in their new order."""

    starts: Array
    stops: Array

    @classmethod
    def fused(cls, starts: Array, stops: Array) -> "_Ranges":
        breaks = starts[1:] != stops[:-1]
        return cls(starts[np.append(True, breaks)], stops[np.append(breaks, True)])

    @property
    def places(self) -> Array:
        """The new position of each range's start, and of the last one's end."""
        return offsets_of(self.stops - self.starts)

    def cut_at_places(self, cuts: Array) -> "_Ranges":
        places = self.places
        borders = np.union1d(places, cuts)
        owners = places.searchsorted(borders[:-1], "right") - 1
        starts = self.starts[owners] + borders[:-1] - places[owners]
        return _Ranges(starts, starts + np.diff(borders))

    def cut_at_positions(self, positions: Array) -> "_Ranges":
        firsts, lasts = positions.searchsorted(self.starts, "right"), positions.searchsorted(self.stops)
        shifts = np.repeat(self.places[:-1] - self.starts, lasts - firsts)
        return self.cut_at_places(positions[expand_ranges(firsts, lasts)] + shifts)

    def broken(self, words: int) -> Array:
        """Flag each border, with both ends, where the words that now meet were not adjacent before."""
        return np.append(self.starts, words) != np.append(0, self.stops)

    def left_out(self, words: int) -> "_Ranges":
        starts, stops = np.append(0, np.sort(self.stops)), np.append(np.sort(self.starts), words)
        return _Ranges(starts[starts < stops], stops[starts < stops])


def _gaps_before(index: Index, positions: Array) -> list[str]:
    """Return the whole gap before each position, which may be the end of the corpus."""
    ordered, slots = np.unique(positions, return_inverse=True)
    gaps = [""] * int(ordered[0] == 0)
    for number, _, local in index.by_segment(ordered - 1):
        segment = index.segment(number)
        gaps += segment.gaps.take(segment.gaps_of(segment.pieces(local)).astype(int)).tolist()
    for slot in np.flatnonzero(np.isin(ordered, index.bases)).tolist():
        gaps[slot] = index.gap_before_segment(int(index.bases.searchsorted(ordered[slot])))
    return [gaps[slot] for slot in slots.tolist()]


def _border(index: Index) -> str:
    return DOCUMENT_BORDER if index.manifest.punctuation is not None else PARAGRAPH_END + DOCUMENT_BORDER


def _new_gaps(index: Index, ranges: _Ranges) -> list[str]:
    """Return the gap before each range and after the last. At a break, each document keeps its side."""
    border = _border(index)
    after = _gaps_before(index, np.append(0, ranges.stops))
    before = _gaps_before(index, np.append(ranges.starts, index.words))
    for slot in np.flatnonzero(ranges.broken(index.words)).tolist():
        closing = after[slot].partition(border)[0] if slot else ""
        opening = border + before[slot].rpartition(border)[2] if slot < len(ranges.starts) else ""
        after[slot] = closing + opening
    return after


def _merged_tail(sizes: list[int], limit: int) -> int:
    """Return how many of the last segments to merge. Sizes double, so a word is rewritten few times."""
    count = total = 0
    for size in reversed(sizes):
        cheap = total + size <= _ALWAYS_MERGED_WORDS or size <= 2 * total
        if count and (total + size > limit or not cheap):
            break
        count, total = count + 1, total + size
    return count


def _plan(index: Index, ranges: _Ranges, limit: int, merge: bool) -> list[int | Splice]:
    """List the new segments: the number of an old one that stays, or the ranges to make one from."""
    ranges = ranges.cut_at_positions(index.bases)
    broken, places = ranges.broken(index.words), ranges.places
    # A segment beside a break holds the gap there, and so some punctuation of a document that goes.
    stays = np.isin(ranges.starts, index.bases) & np.isin(ranges.stops, index.bases)
    stays &= ~broken[:-1] & ~broken[1:]
    borders = places[np.concatenate([[True], stays[:-1] | stays[1:], [True]])]
    if merge and (tail := _merged_tail(np.diff(borders).tolist(), limit)) > 1:
        stays &= places[:-1] < borders[-tail - 1]
        borders = np.append(borders[:-tail], borders[-1])
    staying = set(places[:-1][stays].tolist())
    cuts = [
        np.linspace(
            start, stop, 1 if start in staying else -(-(stop - start) // limit), False, dtype=np.int64
        )
        for start, stop in zip(borders[:-1].tolist(), borders[1:].tolist(), strict=True)
    ]
    borders = np.append(joined(cuts), places[-1])
    if len(borders) - 1 == len(staying):
        return (index.bases.searchsorted(ranges.starts)).tolist()
    ranges = ranges.cut_at_places(borders)
    return list(_segments(index, ranges, borders, staying))


def _segments(index: Index, ranges: _Ranges, borders: Array, staying: set[int]) -> Iterator[int | Splice]:
    gaps, slots = _new_gaps(index, ranges), ranges.places.searchsorted(borders).tolist()
    stays = [border in staying for border in borders.tolist()]
    for number, (first, stop) in enumerate(pairwise(slots)):
        starts, stops = ranges.starts[first:stop], ranges.stops[first:stop]
        source = int(index.bases.searchsorted(starts[0]))
        if stays[number]:
            yield source
            continue
        following, lead, repeats_lead = gaps[first + 1 : stop + 1], gaps[first], number > 0
        # A neighbor that stays holds its share of the gap at their border.
        if number and stays[number - 1]:
            previous = index.segment(source - 1)
            lead, repeats_lead = lead[len(previous.gap_after(previous.words - 1)) :], False
        if stays[number + 1]:
            last = index.segment(int(index.bases.searchsorted(stops[-1])) - 1)
            following[-1] = last.gap_after(last.words - 1)
        yield Splice(starts, stops, following, lead, repeats_lead)


def _own_gaps(index: Index, gone: _Ranges) -> Counter[str]:
    """Count the gaps of some documents, without their neighbors' sides or any wordless documents."""
    gaps = Counter(gap.rpartition(DOCUMENT_BORDER)[2] for gap in _gaps_before(index, gone.starts))
    gaps.update(gap.partition(DOCUMENT_BORDER)[0] for gap in _gaps_before(index, gone.stops))
    inner = _Ranges(gone.starts + 1, gone.stops)
    inner = _Ranges(inner.starts[inner.starts < inner.stops], inner.stops[inner.starts < inner.stops])
    if not len(inner.starts):
        return gaps
    cuts = np.arange(0, inner.places[-1], _GAPS_AT_ONCE)
    inner = inner.cut_at_places(cuts)
    slots = inner.places.searchsorted(cuts)[1:]
    for starts, stops in zip(np.split(inner.starts, slots), np.split(inner.stops, slots), strict=True):
        for gap, count in Counter(_gaps_before(index, expand_ranges(starts, stops))).items():
            closing, _, rest = gap.partition(DOCUMENT_BORDER)
            gaps[f"{closing} {rest.rpartition(DOCUMENT_BORDER)[2]}"] += count
    return gaps


def _sentences_in(index: Index, gone: _Ranges) -> int:
    gone, count = gone.cut_at_positions(index.bases), 0
    for number, part, local in index.by_segment(gone.starts):
        starts = index.segment(number).sentence_starts
        count += (
            starts.searchsorted(gone.stops[part] - index.bases[number]) - starts.searchsorted(local)
        ).sum()
    return int(count)


def _recounted(index: Index, gone: _Ranges) -> Manifest:
    """Return the manifest with the sentences and punctuation marks of `gone` subtracted."""
    manifest = index.manifest
    if not len(gone.starts):
        return manifest
    if manifest.punctuation is None:
        return replace(manifest, sentences=manifest.sentences - _sentences_in(index, gone))
    gaps = _own_gaps(index, gone).items()
    sentences = sum(gap.count(SENTENCE_START) * count for gap, count in gaps)
    marks = sum(gap.count(MARK_START) * count for gap, count in gaps)
    return replace(
        manifest, sentences=manifest.sentences - sentences, punctuation=manifest.punctuation - marks
    )


def _attributes_in_use(index: Index) -> tuple[str, ...]:
    def in_use(name: str) -> bool:
        opening = encode_annotation([(name, "?")])[:-1].encode()
        segments = map(index.segment, range(len(index.manifest.segments)))
        tables = (table for segment in segments for table in (segment.annotations, segment.gaps))
        return any(opening in table.text.tobytes() for table in tables)

    return tuple(filter(in_use, index.manifest.attributes))


def rearranged(
    index: Index, starts: Array, stops: Array, segment_words: int, merge: bool, budget: Budget
) -> Manifest:
    """Rewrite the segments to hold only these ranges of words, in this order. Return the new manifest."""
    ranges, manifest = _Ranges.fused(starts, stops), index.manifest
    per_word = _MEMORY_PER_WORD if manifest.punctuation is None else _MEMORY_PER_LINKED_WORD
    limit = min(segment_words, max(budget.spare // per_word, _LEAST_SPLICE_WORDS))
    plan = _plan(index, ranges, limit, merge)
    if plan == list(range(len(manifest.segments))):
        return manifest
    for vocabulary in map(index.vocabulary, manifest.vocabularies):
        budget.require(whole_memory(vocabulary), f"renumbering a vocabulary of {len(vocabulary):,} terms")

    def write(item: int | Splice) -> tuple[SegmentEntry, int | dict[str, Array]]:
        if isinstance(item, int):
            return manifest.segments[item], item
        checkpoint()
        stream, numbers = spliced(index, item)
        return SegmentEntry(write_segment(index.folder, stream), len(stream)), numbers

    segments, origins = zip(*map_threads(write, plan, budget.concurrency(limit * per_word)), strict=True)
    moved = bool(ranges.broken(index.words).any())
    new = Index(index.folder, replace(manifest, segments=segments))
    new = Index(
        index.folder,
        replace(
            _recounted(index, ranges.left_out(index.words)),
            segments=segments,
            vocabularies={
                layer: rearrange_vocabulary(index, new, layer, origins, moved)
                for layer in manifest.vocabularies
            },
        ),
    )
    return replace(new.manifest, attributes=_attributes_in_use(new)) if moved else new.manifest
