"""Makes a corpus-level vocabulary from the terms of the segments."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, distinct, joined, offsets_of
from wordkin.indexing.segments.vocabulary_files import Terms, read_terms, united, write_vocabulary
from wordkin.indexing.segments.vocabulary_shards import (
    MEMORY_PER_PLACE,
    MEMORY_PER_TERM,
    MEMORY_PER_TERM_BYTE,
    Batch,
    ShardedMerge,
)
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.lookup.vocabulary import Vocabulary
from wordkin.storage.files import Arrays, StoredFile
from wordkin.storage.strings import SearchableStrings, StoredStrings, Strings
from wordkin.storage.table_kernels import copy_spans
from wordkin.workers.pool import Pool

# Up to this estimate, which some 200 million words reach, one task is done as soon as many.
_MOST_AT_ONCE = 1 << 30
_LEAST_TASK_MEMORY, _MOST_TASK_MEMORY = 32 << 20, 192 << 20
_SAMPLES_PER_SHARD = 1_000


def _memory_of(arrays: Arrays, name: str) -> int:
    terms, size = len(arrays.lazy(f"{name}.offsets")) - 1, len(arrays.lazy(f"{name}.text"))
    return MEMORY_PER_TERM * terms + MEMORY_PER_TERM_BYTE * size


def whole_memory(vocabulary: Vocabulary) -> int:
    """Estimate the bytes that it takes to write a vocabulary anew in memory."""
    return _memory_of(vocabulary.arrays, "terms") + MEMORY_PER_PLACE * int(vocabulary.segment_offsets[-1])


def _merge_at_once(
    folder: Path, layer: str, known: Vocabulary | None, term_files: Sequence[StoredFile], sizes: list[int]
) -> StoredFile:
    tables = [Terms(known.keys.strings, known.frequencies)] if known is not None else []
    terms, numbers = united(tables + [read_terms(folder, layer, stored) for stored in term_files])
    if known is not None:
        numbers = np.append(known.arrays["segment_terms"], numbers[len(known) :])
    return write_vocabulary(folder, SearchableStrings.of(terms.strings), terms.frequencies, numbers, sizes)


def _splitters(tables: Iterator[Strings], terms: int, shards: int) -> Array:
    """Return heads that part the terms of some tables into about equal shards, judging by a sample."""
    stride = 1 + terms // (shards * _SAMPLES_PER_SHARD)
    heads = np.sort(
        joined([table.take(np.arange(0, len(table), stride)).heads() for table in tables], np.uint64)
    )
    return distinct(heads[np.arange(1, shards) * len(heads) // shards])


def merge_vocabulary(
    folder: Path,
    layer: str,
    earlier: StoredFile | None,
    term_files: Sequence[StoredFile],
    room: int,
    pool: Pool,
) -> StoredFile:
    """Extend a vocabulary by the terms of new segments, within `room` bytes, which change no result."""
    known = Vocabulary(Arrays(folder, earlier), layer) if earlier else None
    old_sizes = np.diff(known.segment_offsets).tolist() if known is not None else []
    sizes, needs = list[int](), list[int]()
    for stored in term_files:
        sizes.append(len((arrays := Arrays(folder, stored)).lazy(f"{layer}.counts")))
        needs.append(_memory_of(arrays, layer))
    if sum(needs) + (whole_memory(known) if known else 0) <= min(room, _MOST_AT_ONCE):
        return _merge_at_once(folder, layer, known, term_files, old_sizes + sizes)

    def tables() -> Iterator[Strings]:
        yield from [StoredStrings(Arrays(folder, earlier), "terms")] if earlier else ()
        yield from (StoredStrings(Arrays(folder, stored), layer) for stored in term_files)

    task_room = min(max(room // pool.budget.threads, _LEAST_TASK_MEMORY), _MOST_TASK_MEMORY)
    batches = list[Batch]()
    if known:
        count = 1 + _memory_of(known.arrays, "terms") // task_room
        batches += [range(*ends) for ends in pairwise(len(known) * n // count for n in range(count + 1))]
    turns = iter((offsets_of(needs) // task_room).tolist())
    batches += [tuple(files) for _, files in groupby(term_files, lambda _: next(turns))]
    splitters = _splitters(tables(), sum(sizes) + len(known or ()), len(batches))
    merge = ShardedMerge(folder, layer, earlier, pool, room, task_room)
    return merge.write(batches, splitters, offsets_of(old_sizes + sizes))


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
        return write_vocabulary(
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
    return write_vocabulary(old.folder, keys, frequencies[kept], numbers[joined(by_segment, np.int32)], sizes)
