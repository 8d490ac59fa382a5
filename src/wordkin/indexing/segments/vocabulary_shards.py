"""Merges a vocabulary of any size, in small tasks that pass their rows on through files.

A *batch* is a run of segments, or a range of the earlier vocabulary. A *shard* is a range of spellings, so it
meets every copy of its terms and can sort them. Only a batch knows in which order its terms appear, so the
rows go to and fro: batches `_deal`, shards `_unite`, batches `_number`, shards `_answer`, and batches
`_translate`. Last, `_list_places` groups the places (a place is one term in one segment) by term.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import accumulate, pairwise, repeat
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
Files = list[StoredFile]


@dataclass(frozen=True)
class _Task:
    """One batch, shard or range of terms, in one step."""

    folder: Path
    layer: str
    earlier: StoredFile | None  # the vocabulary that is extended
    number: int
    senders: Files  # what all the tasks of the step before wrote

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


@dataclass
class ShardedMerge:
    """Hands out the tasks of each step, and holds only a few numbers for each of them."""

    folder: Path
    layer: str
    earlier: StoredFile | None
    pool: Pool
    room: int  # bytes, for all the tasks that run at once
    task_room: int

    def _step(
        self, function: Callable[..., StoredFile], senders: Files, rows: Iterable[Iterable[Any]]
    ) -> Files:
        """Run a task for each row of further arguments."""
        jobs = [
            partial(function, _Task(self.folder, self.layer, self.earlier, number, senders), *row)
            for number, row in enumerate(rows)
        ]
        threads = max(1, min(self.pool.budget.threads, self.room // self.task_room))
        return list(self.pool.map(operator.call, jobs, threads))

    def _each(self, files: Files, key: str, dtype: Any = np.int64) -> Iterator[Array]:
        return (Arrays(self.folder, stored)[key].astype(dtype, copy=False) for stored in files)

    def _sum(self, files: Files, key: str) -> Array:
        return reduce(np.add, self._each(files, key))

    def _starts(self, files: Files, key: str) -> list[int]:
        """Return where each file's rows start among them all, and where the last end."""
        return [0, *accumulate(len(Arrays(self.folder, stored).lazy(key)) for stored in files)]

    def _offsets(self, files: Files, key: str, dtype: Any = np.int64) -> Iterator[Array]:
        """Yield `offsets_of` the lengths in all the files, chunk by chunk."""
        yield (offsets := np.zeros(1, dtype))
        for lengths in filter(len, self._each(files, key)):
            yield (offsets := (offsets[-1] + lengths.cumsum()).astype(dtype))

    def _make_room_for_shards(self, dealt: Files) -> None:
        """Terms that share their first eight bytes cannot be parted, so a shard may outgrow a task's room."""
        terms, size = (np.diff(self._sum(dealt, f"{key}.borders")) for key in ("lengths", "text"))
        needs = MEMORY_PER_TERM * terms + MEMORY_PER_TERM_BYTE * size
        self.pool.budget.require(
            int(needs.max()), f"sorting {terms[needs.argmax()]:,} terms that begin alike"
        )
        self.task_room = max(self.task_room, int(needs.max()))

    def _term_ranges(self, numbered: Files) -> Array:
        """Return the borders of ranges of terms whose places fill a task's room."""
        starts, seen, last = [], 0, -1
        for offsets in self._offsets(numbered, "spreads"):
            turns = offsets // (self.task_room // MEMORY_PER_PLACE)
            starts.append(seen + np.flatnonzero(np.diff(turns, prepend=last)))
            seen, last = seen + len(offsets), turns[-1]
        return np.union1d(joined(starts), [seen - 1])

    def write(self, batches: Sequence[Batch], splitters: Array, segment_offsets: Array) -> StoredFile:
        """Write what `write_vocabulary` would. `splitters` are the heads at which the shards part."""
        old = [self.earlier] if self.earlier else []
        dealt = self._step(_deal, [], ((batch, splitters) for batch in batches))
        self._make_room_for_shards(dealt)
        shards = self._step(_unite, dealt, [()] * (len(splitters) + 1))
        first_numbers = offsets_of(self._sum(shards, "first_counts")).tolist()
        numbered = self._step(_number, shards, zip(dealt, first_numbers, strict=False))
        answers = self._step(_answer, numbered, zip(shards, self._starts(shards, "order"), strict=False))
        ranges, first_places = (
            self._term_ranges(numbered),
            self._starts(old + dealt, "segment_terms")[len(old) :],
        )
        translated = self._step(_translate, answers, zip(dealt, first_places, repeat(ranges)))
        listed = self._step(_list_places, translated, pairwise(ranges.tolist()))

        byte_type = narrowed(np.array(self._starts(numbered, "text"))).dtype
        place_type = narrowed(segment_offsets).dtype
        arrays: dict[str, Chunks] = {
            "terms.text": partial(self._each, numbered, "text", np.uint8),
            "terms.offsets": partial(self._offsets, numbered, "lengths", byte_type),
            "terms.order": partial(self._each, answers, "order", np.uint32),
            "terms.heads": partial(self._each, answers, "heads", np.uint64),
            "frequencies": partial(self._each, numbered, "frequencies"),
            "segment_offsets": lambda: [segment_offsets],
            "segment_terms": partial(self._each, old + translated, "segment_terms", np.int32),
            "place_offsets": partial(self._offsets, numbered, "spreads", place_type),
            "places": partial(self._each, listed, "places", place_type),
        }
        if first_numbers[-1] < LEAST_WITH_HEADS:
            del arrays["terms.heads"]
        vocabulary = write_chunks(self.folder, "vocabulary", arrays, arrays.keys() - PLAIN_ARRAYS)
        discard(self.folder, dealt + shards + numbered + answers + translated + listed)
        return vocabulary
