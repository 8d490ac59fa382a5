"""Merges a vocabulary of any size, in small tasks that pass their rows on through files.

A *batch* is a run of segments, or a range of the earlier vocabulary. A *shard* is a range of spellings, so it
meets every copy of its terms and can sort them. Only a batch knows in which order its terms appear, so the
rows go to and fro: batches `_deal`, shards `_unite`, batches `_number`, shards `_answer`, and batches
`_translate`. Last, `_list_places` groups the places (a place is one term in one segment) by term.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wordkin.arrays import Array, joined, narrowed, offsets_of, run_starts
from wordkin.indexing.segments.vocabulary_files import PLAIN_ARRAYS, Terms, read_terms, united
from wordkin.storage.columns import take_strings
from wordkin.storage.files import Arrays, Chunks, StoredFile, write_arrays, write_chunks
from wordkin.storage.strings import LEAST_WITH_HEADS, SLOTS_PER_HEAD, Strings
from wordkin.storage.table_kernels import group_items
from wordkin.storage.writer import discard
from wordkin.workers.pool import Pool

# Measured: sorting the terms takes the most.
MEMORY_PER_TERM, MEMORY_PER_TERM_BYTE, MEMORY_PER_PLACE = 120, 4, 24

Batch = tuple[StoredFile, ...] | range


@dataclass(frozen=True)
class _Task:
    """One batch, shard or range of terms, in one step."""

    folder: Path
    layer: str
    earlier: StoredFile | None  # the vocabulary that is extended
    number: int = 0
    senders: Sequence[StoredFile] = ()  # what all the tasks of the step before wrote

    def received(self, key: str) -> list[Array]:
        """Return this task's rows from each sender."""
        rows = []
        for stored in self.senders:
            arrays = Arrays(self.folder, stored)
            start, stop = arrays.lazy(f"{key}.borders").between(self.number, self.number + 2).tolist()
            rows.append(arrays.lazy(key).between(start, stop).copy())
        return rows

    def write(self, kept: dict[str, Array], borders: Array | None = None, **sent: Array) -> StoredFile:
        """Write a task's result. `borders` parts the rows in `sent` among the tasks of the next step."""
        arrays = kept | sent | {f"{key}.borders": borders for key in sent if borders is not None}
        return write_arrays(self.folder, f"{self.layer}-merge", arrays, scratch=True)

    def earlier_rows(self, key: str, start: int, stop: int) -> Array:
        assert self.earlier
        return Arrays(self.folder, self.earlier).lazy(key).between(start, stop)


def _read_batch(task: _Task, batch: Batch) -> tuple[Terms, Array, Array]:
    """Return a batch's terms, how many segments have each, and the terms of its new segments."""
    if not isinstance(batch, range):
        terms, numbers = united([read_terms(task.folder, task.layer, stored) for stored in batch])
        return terms, np.bincount(numbers), numbers
    offsets = task.earlier_rows("terms.offsets", batch.start, batch.stop + 1).astype(np.int64)
    strings = Strings(
        task.earlier_rows("terms.text", offsets.item(0), offsets.item(-1)), offsets - offsets[0]
    )
    spreads = np.diff(task.earlier_rows("place_offsets", batch.start, batch.stop + 1))
    frequencies = task.earlier_rows("frequencies", batch.start, batch.stop)
    return Terms(strings, frequencies), spreads, np.empty(0, np.int32)


def _deal(task: _Task, batch: Batch, splitters: Array) -> StoredFile:
    """Send each distinct term of a batch to its shard."""
    terms, spreads, segment_terms = _read_batch(task, batch)
    shards = splitters.searchsorted(terms.strings.heads(), "right").astype(np.int32)
    borders, rows = group_items(shards, len(splitters) + 1)
    strings = take_strings(terms.strings, rows)
    return task.write(
        {"rows": rows, "segment_terms": segment_terms}
        | {"text": strings.text, "text.borders": strings.offsets[borders]},
        borders,
        lengths=narrowed(np.diff(strings.offsets)),
        frequencies=terms.frequencies[rows],
        spreads=narrowed(spreads[rows]),
    )


def _unite(task: _Task) -> StoredFile:
    """Sort a shard's terms. Tell each batch which terms it is the first to have, and their totals."""
    tables = [
        Terms(Strings(text, offsets_of(lengths)), frequencies)
        for text, lengths, frequencies in zip(
            *map(task.received, ("text", "lengths", "frequencies")), strict=True
        )
    ]
    (strings, frequencies), terms = united(tables)
    borders, order = offsets_of([len(table.strings) for table in tables]), strings.byte_order()
    spreads = np.bincount(terms, joined(task.received("spreads"))).astype(np.uint32)
    firsts, is_first = run_starts(np.maximum.accumulate(terms)), np.zeros(len(terms), bool)
    is_first[firsts] = True
    kept = {"terms": terms, "order": narrowed(order), "heads": strings.heads()[order]}
    kept["first_counts"] = np.diff(firsts.searchsorted(borders))
    return task.write(
        kept, borders, is_first=is_first, frequencies=frequencies[terms], spreads=spreads[terms]
    )


def _number(task: _Task, dealt: StoredFile, first_number: int) -> StoredFile:
    """Number the terms that first appear in a batch, and write their rows of the vocabulary."""
    own, new = Arrays(task.folder, dealt), np.flatnonzero(joined(task.received("is_first"), bool))
    new = new[np.argsort(own["rows"][new])]
    numbers = np.full(len(own["rows"]), -1, np.int32)
    numbers[new] = first_number + np.arange(len(new))
    kept = {key: joined(task.received(key))[new] for key in ("frequencies", "spreads")}
    kept["text"] = take_strings(Strings(own["text"], offsets_of(own["lengths"])), new).text
    return task.write(kept | {"lengths": own["lengths"][new]}, own["lengths.borders"], numbers=numbers)


def _answer(task: _Task, shard: StoredFile, first_slot: int) -> StoredFile:
    """Tell each batch the numbers of all its terms, and write a shard's rows of the sort order."""
    own, numbers = Arrays(task.folder, shard), joined(task.received("numbers"), np.int32)
    numbers = numbers[numbers >= 0]
    kept = {
        "order": numbers[own["order"]],
        "heads": own["heads"][-first_slot % SLOTS_PER_HEAD :: SLOTS_PER_HEAD],
    }
    return task.write(kept, own["is_first.borders"], numbers=numbers[own["terms"]])


def _translate(task: _Task, dealt: StoredFile, first_place: int, range_starts: Array) -> StoredFile:
    """Write the terms of a batch's segments, and send each place to the range of its term."""
    own = Arrays(task.folder, dealt)
    numbers = np.empty(len(own["rows"]), np.int32)
    numbers[own["rows"]] = joined(task.received("numbers"), np.int32)
    ranges = (range_starts.searchsorted(numbers, "right") - 1).astype(np.int32)
    terms = numbers[own["segment_terms"]]
    borders, rows = group_items(ranges[own["segment_terms"]], len(range_starts))
    places = narrowed(rows.astype(np.int64) + first_place)
    return task.write({"segment_terms": terms}, borders, terms=terms[rows], places=places)


def _list_places(task: _Task, start: int, stop: int) -> StoredFile:
    """Write the places of a range of terms."""
    terms, places = task.received("terms"), task.received("places")
    if task.earlier and len(offsets := task.earlier_rows("place_offsets", start, stop + 1)):
        terms.insert(0, np.arange(start, start + len(offsets) - 1, dtype=np.int32).repeat(np.diff(offsets)))
        places.insert(0, task.earlier_rows("places", offsets.item(0), offsets.item(-1)))
    rows = group_items(joined(terms, np.int32) - np.int32(start), stop - start)[1]
    return task.write({"places": np.concatenate(places)[rows]})


def _run(job: Callable[[], StoredFile]) -> StoredFile:
    return job()


def _running_offsets(lengths: Iterable[Array]) -> Iterator[Array]:
    """Yield `offsets_of` all the lengths, chunk by chunk."""
    yield (offsets := np.zeros(1, np.int64))
    for chunk in filter(len, lengths):
        yield (offsets := offsets[-1] + offsets_of(chunk)[1:])


def _range_starts(place_offsets: Iterable[Array], size: int) -> Array:
    """Return the first term of each range, and last the number of terms. A range has about `size` places."""
    starts, seen, last = [], 0, -1
    for offsets in place_offsets:
        starts.append(seen + np.flatnonzero(np.diff(offsets // size, prepend=last)))
        seen, last = seen + len(offsets), offsets[-1] // size
    return np.union1d(joined(starts), [seen - 1])


def merge_in_shards(
    folder: Path,
    layer: str,
    earlier: StoredFile | None,
    batches: Sequence[Batch],
    splitters: Array,
    segment_offsets: Array,
    room: int,
    task_room: int,
    pool: Pool,
) -> StoredFile:
    """Write what `write_vocabulary` would. `splitters` are the heads at which the shards part."""
    threads = max(1, min(pool.budget.threads, room // task_room))

    def step(
        function: Callable[..., StoredFile], senders: Sequence[StoredFile], rows: Iterable[Any]
    ) -> list[StoredFile]:
        task = _Task(folder, layer, earlier, senders=senders)
        jobs = [partial(function, replace(task, number=n), *row) for n, row in enumerate(rows)]
        return list(pool.map(_run, jobs, threads))

    def each(files: Iterable[StoredFile], key: str) -> Iterator[Array]:
        return (Arrays(folder, stored)[key] for stored in files)

    def starts(files: Iterable[StoredFile], key: str) -> Array:
        return offsets_of([len(Arrays(folder, stored).lazy(key)) for stored in files])

    dealt = step(_deal, (), ((batch, splitters) for batch in batches))
    terms, size = (
        sum(np.diff(b.astype(np.int64)) for b in each(dealt, f"{key}.borders")) for key in ("lengths", "text")
    )
    # Terms that share their first eight bytes cannot be parted, so a shard may outgrow its task.
    needs = MEMORY_PER_TERM * terms + MEMORY_PER_TERM_BYTE * size
    pool.budget.require(int(needs.max()), f"sorting {terms[needs.argmax()]:,} terms that begin alike")
    threads = max(1, min(threads, room // max(int(needs.max()), 1)))
    shards = step(_unite, dealt, [()] * len(needs))
    first_numbers = offsets_of(sum(each(shards, "first_counts"), np.zeros(len(dealt), np.int64)))
    numbered = step(_number, shards, zip(dealt, first_numbers.tolist(), strict=False))
    answers = step(_answer, numbered, zip(shards, starts(shards, "order").tolist(), strict=False))
    ranges = _range_starts(_running_offsets(each(numbered, "spreads")), task_room // MEMORY_PER_PLACE)
    earlier_files = [earlier] if earlier else []
    first_places = (starts(earlier_files + dealt, "segment_terms")[len(earlier_files) : -1]).tolist()
    translated = step(_translate, answers, ((*row, ranges) for row in zip(dealt, first_places, strict=True)))
    listed = step(_list_places, translated, pairwise(ranges.tolist()))

    def column(files: Sequence[StoredFile], key: str, dtype: Any) -> Chunks:
        return lambda: (chunk.astype(dtype, copy=False) for chunk in each(files, key))

    def offsets(key: str, dtype: Any) -> Chunks:
        return lambda: (chunk.astype(dtype) for chunk in _running_offsets(each(numbered, key)))

    byte_type, place_type = (
        narrowed(ends[-1:]).dtype for ends in (starts(numbered, "text"), segment_offsets)
    )
    arrays = {
        "terms.text": column(numbered, "text", np.uint8),
        "terms.offsets": offsets("lengths", byte_type),
        "terms.order": column(answers, "order", np.uint32),
        "terms.heads": column(answers, "heads", np.uint64),
        "frequencies": column(numbered, "frequencies", np.int64),
        "segment_offsets": lambda: [segment_offsets],
        "segment_terms": column(earlier_files + translated, "segment_terms", np.int32),
        "place_offsets": offsets("spreads", place_type),
        "places": column(listed, "places", place_type),
    }
    if first_numbers[-1] < LEAST_WITH_HEADS:
        del arrays["terms.heads"]
    vocabulary = write_chunks(folder, "vocabulary", arrays, arrays.keys() - PLAIN_ARRAYS)
    discard(folder, chain(dealt, shards, numbered, answers, translated, listed))
    return vocabulary
