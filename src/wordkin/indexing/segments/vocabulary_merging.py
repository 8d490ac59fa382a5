"""Makes a corpus-level vocabulary from the terms of the segments."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, joined, offsets_of, read_only
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.lookup.vocabulary import Vocabulary
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import SearchableStrings, Strings, eight_bytes, padded
from wordkin.storage.table_kernels import copy_spans, group_items, hash_spans, intern_strings

_LEAST_GROUP = 2_000_000
# Measured: sorting the terms takes the most. A place is one term in one segment.
_MEMORY_PER_TERM, _MEMORY_PER_TERM_BYTE, _MEMORY_PER_PLACE = 120, 4, 12


def _write(
    folder: Path, keys: SearchableStrings, frequencies: Array, terms: Array, sizes: list[int]
) -> StoredFile:
    """Write a vocabulary. `terms` are those of each segment in turn, and `sizes` counts them."""
    place_offsets, places = group_items(terms, len(frequencies))
    arrays = {
        **keys.arrays("terms"),
        "frequencies": frequencies,
        "segment_offsets": offsets_of(sizes),
        "segment_terms": terms,
        "place_offsets": place_offsets,
        "places": places,
    }
    read_all_over = {"terms.heads", "segment_offsets", "segment_terms"}
    return write_arrays(folder, "vocabulary", arrays, compressed=arrays.keys() - read_all_over)


def _distinct_lengths(tables: Iterator[Strings]) -> Array:
    """Return the length of each distinct string, in far less memory than the strings would take."""
    hashes, lengths = [np.empty(0, np.uint64)], [np.empty(0, np.uint32)]

    def settle() -> None:
        distinct, firsts = np.unique(joined(hashes, np.uint64), return_index=True)
        hashes[:], lengths[:] = [distinct], [joined(lengths, np.uint32)[firsts]]

    for table in tables:
        offsets = table.offsets.astype(np.int64)
        hashes.append(np.empty(len(table), np.uint64))
        hash_spans(read_only(eight_bytes(padded(table.text))), offsets[:-1], offsets[1:], hashes[-1])
        lengths.append(np.diff(offsets).astype(np.uint32))
        if sum(map(len, hashes[1:])) > len(hashes[0]):
            settle()
    settle()
    return lengths[0]


def merge_memory(
    folder: Path, layer: str, previous: Vocabulary | None, term_files: Sequence[StoredFile], spare: int
) -> tuple[int, int]:
    """Estimate a merge's bytes of memory and its terms. Rough upper bounds do if they fit in `spare`."""

    def tables() -> Iterator[Strings]:
        yield from [previous.keys.strings] if previous is not None else ()
        yield from (Strings.load(Arrays(folder, stored), layer) for stored in term_files)

    terms, size = np.array([(0, 0), *((len(table), len(table.text)) for table in tables())]).sum(0).tolist()
    places = terms + (len(previous.arrays["places"]) - len(previous) if previous is not None else 0)

    def need() -> int:
        return _MEMORY_PER_TERM * terms + _MEMORY_PER_TERM_BYTE * size + _MEMORY_PER_PLACE * places

    if need() > spare:
        lengths = _distinct_lengths(tables())
        terms, size = len(lengths), int(lengths.sum(dtype=np.int64))
    return need(), terms


def merge_vocabulary(
    folder: Path, layer: str, previous: Vocabulary | None, term_files: Sequence[StoredFile]
) -> StoredFile:
    """Extend a vocabulary by the terms of new segments."""
    terms = previous.keys.strings if previous is not None else Strings.of([])
    frequencies = previous.frequencies if previous is not None else np.zeros(0, np.int64)
    segment_terms = [previous.arrays["segment_terms"]] if previous is not None else []
    sizes = np.diff(previous.arrays["segment_offsets"]).tolist() if previous is not None else []
    group: list[Strings] = []
    counts: list[Array] = []
    waiting = 0
    for number, stored in enumerate(term_files, 1):
        arrays = Arrays(folder, stored)
        table = Strings.load(arrays, layer)
        # Copies, so that the file's descriptor is given back.
        group.append(Strings(table.text.copy(), table.offsets.copy()))
        counts.append(arrays[f"{layer}.counts"].copy())
        sizes.append(len(table))
        waiting += len(table)
        # A group as large as the vocabulary keeps both time and memory in step with the corpus.
        if waiting >= max(len(terms), _LEAST_GROUP) or number == len(term_files):
            ids, terms = intern_strings(Strings.concatenate([terms, *group]), len(terms) + waiting // 2)
            segment_terms.append(ids[len(frequencies) :].copy())
            frequencies = np.pad(frequencies, (0, len(terms) - len(frequencies)))
            np.add.at(frequencies, segment_terms[-1], joined(counts))
            group, counts, waiting = [], [], 0
    return _write(folder, SearchableStrings.of(terms), frequencies, joined(segment_terms, np.int32), sizes)


def _counts(segment: Segment, layer: str, terms: int) -> Array:
    if layer == "relation":
        return np.bincount(segment.arrays["link.relations"], minlength=terms)
    return segment.frequencies(layer)


def _by_first_appearance(index: Index, layer: str, by_segment: list[Array], count: int) -> Array:
    seen, found = np.zeros(count, bool), []
    for number, terms in enumerate(by_segment):
        fresh, postings = np.flatnonzero(~seen[terms]), index.segment(number).postings(layer)
        firsts = postings.of_each(fresh)[offsets_of(postings.counts(fresh))[:-1]]
        found.append(terms[fresh[np.argsort(firsts, kind="stable")]])
        seen[found[-1]] = True
    return joined(found)


def rearrange_vocabulary(
    old: Index, new: Index, layer: str, origins: Sequence[int | Mapping[str, Array]], moved: bool
) -> StoredFile:
    """Write the vocabulary for the rewritten segments of `new`, without the terms that are gone.

    A segment's origin is its number in `old`, or else the numbers that its terms have there.
    """
    vocabulary = old.vocabulary(layer)
    if not len(vocabulary):
        return _write(
            old.folder, vocabulary.keys, vocabulary.frequencies, np.empty(0, np.int32), [0] * len(origins)
        )
    frequencies, by_segment = vocabulary.frequencies.copy(), []
    for number, origin in enumerate(origins):
        by_segment.append(vocabulary.of_segment(origin) if isinstance(origin, int) else origin[layer])
        if not isinstance(origin, int):
            frequencies[by_segment[-1]] += _counts(new.segment(number), layer, len(by_segment[-1]))
    for number in set(range(len(old.manifest.segments))).difference(o for o in origins if isinstance(o, int)):
        terms = vocabulary.of_segment(number)
        frequencies[terms] -= _counts(old.segment(number), layer, len(terms))
    kept = np.flatnonzero(frequencies)
    if moved and layer != "relation":
        kept = _by_first_appearance(new, layer, by_segment, len(vocabulary))
    numbers = np.full(len(vocabulary), -1, np.int32)
    numbers[kept] = np.arange(len(kept))
    strings, order = vocabulary.keys.strings, numbers[vocabulary.keys.order]
    strings = copy_spans(strings.text, strings.offsets[kept], strings.offsets[kept + 1])
    keys, sizes = SearchableStrings(strings, order[order >= 0]), list(map(len, by_segment))
    return _write(old.folder, keys, frequencies[kept], numbers[joined(by_segment, np.int32)], sizes)
