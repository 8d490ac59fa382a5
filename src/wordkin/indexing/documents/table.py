"""Merges the parts' logs into the index's table of documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, expand_ranges, joined, offsets_of
from wordkin.indexing.documents.log import CONTINUES, SKIPPED
from wordkin.indexing.documents.near_duplicates import duplicate_arrays
from wordkin.indexing.documents.shingle_kernels import Shingles
from wordkin.indexing.documents.structures import Structures, settled
from wordkin.lookup.documents import Documents
from wordkin.storage.columns import take_strings
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import SearchableStrings, Strings
from wordkin.storage.table_kernels import intern_rows, intern_strings


def _as_log(documents: Documents) -> dict[str, Array]:
    arrays = documents.arrays
    return {
        **documents.ids.strings.arrays("ids"),
        **documents.cells.strings.arrays("cells"),
        "flags": np.zeros(len(documents), np.uint8),
        "words": np.diff(documents.starts),
        **{name: arrays[name] for name in ("fingerprints", "shingles", "shingle_counts")},
        "cell_counts": np.diff(arrays["cell_offsets"]),
        "row_cells": arrays["document_cells"],
        "paragraphs": np.zeros(0, np.uint64),
        "paragraph_counts": np.zeros(len(documents), np.int32),
        "markup_hashes": documents.markup_hashes,
        "tag_rows": np.zeros(0, np.int64),
    }


@dataclass(frozen=True)
class Candidates:
    """The documents that an index may hold next: its current ones, and then all that were just read."""

    old_count: int
    ids: Strings
    skipped: Array  # read, but not tokenized, since the index has it
    starts: Array  # in the old segments followed by the new
    fingerprints: Array
    shingles: Shingles
    cells: Strings
    cell_offsets: Array
    document_cells: Array
    paragraphs: Array  # the hashes of the long ones that were indexed just now
    paragraph_counts: Array
    markup_hashes: Array
    structures: Structures | None
    # For those that were just read:
    files: Array
    sheet_values: Array  # as in `Passage`

    @classmethod
    def of(
        cls,
        folder: Path,
        previous: Documents | None,
        files: Sequence[StoredFile],
        numbers: Sequence[Sequence[int]],
    ) -> "Candidates":
        """Merge the logs in `files`. `numbers` gives, for each part, a number to each of its source files."""
        logs = [_as_log(previous)] if previous else []
        logs += [{key: values.copy() for key, values in Arrays(folder, stored).items()} for stored in files]

        def parts(key: str) -> list[Array]:
            return [log.pop(key) for log in logs if key in log]

        def shifted(key: str, sizes: Iterable[int]) -> Array:
            return joined(
                [part + shift for part, shift in zip(parts(key), offsets_of(list(sizes)), strict=False)]
            )

        def tables(name: str) -> list[Strings]:
            return list(map(Strings, parts(f"{name}.text"), parts(f"{name}.offsets")))

        flag_parts, cell_tables = parts("flags"), tables("cells")
        flags, row_cells = joined(flag_parts, np.uint8), shifted("row_cells", map(len, cell_tables))
        all_cells = Strings.concatenate(cell_tables)
        del cell_tables
        cell_numbers, cells = intern_strings(all_cells)
        openers = np.flatnonzero(flags & CONTINUES == 0)
        old_count = len(previous) if previous else 0
        new_rows = openers[old_count:] - old_count
        sources = [np.array(listed)[places] for listed, places in zip(numbers, parts("files"), strict=True)]
        row_starts, tag_rows = offsets_of(joined(parts("words"))), shifted("tag_rows", map(len, flag_parts))
        structures = Structures.logged(
            [log for log in logs if "tag.names" in log], tag_rows, row_starts, openers
        )
        starts = row_starts[np.append(openers, len(flags))]
        ids = take_strings(Strings.concatenate(tables("ids")), openers)
        if structures:
            structures.refuse_deep_nesting(starts, ids)
        return cls(
            old_count,
            ids,
            flags[openers] & SKIPPED > 0,
            starts,
            np.add.reduceat(joined(parts("fingerprints"), np.uint64), openers),
            Shingles(
                joined(parts("shingles"), np.uint32),
                np.add.reduceat(joined(parts("shingle_counts")), openers),
            ),
            cells,
            offsets_of(joined(parts("cell_counts")))[np.append(openers, len(flags))],
            cell_numbers[row_cells],
            joined(parts("paragraphs"), np.uint64),
            np.add.reduceat(joined(parts("paragraph_counts")), openers),
            settled(np.add.reduceat(joined(parts("markup_hashes"), np.uint64), openers)),
            Structures.join([Structures.stored(previous) if previous else None, structures]),
            joined(sources, np.int32)[new_rows],
            joined(parts("sheet_values"), np.int32)[new_rows],
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def words(self) -> Array:
        return np.diff(self.starts)

    def write(self, folder: Path, order: Array) -> StoredFile:
        """Write the table of the documents in `order`. Its bytes depend on those documents alone."""
        starts, stops = self.cell_offsets[order], self.cell_offsets[order + 1]
        whole = len(order) == len(self) and (np.diff(order) > 0).all()
        listed = self.document_cells if whole else self.document_cells[expand_ranges(starts, stops)]
        numbers, firsts = intern_rows([listed], len(self.cells))
        cells, optional = take_strings(self.cells, listed[firsts]), dict[str, Array]()
        if self.structures and (
            kept := self.structures.rearranged(self.starts[order], self.starts[order + 1])
        ):
            optional, cells = kept.arrays(cells)
        if self.markup_hashes[order].any():
            optional["markup_hashes"] = self.markup_hashes[order]
        arrays = {
            "starts": offsets_of(self.words[order]),
            "fingerprints": self.fingerprints[order],
            **SearchableStrings.of(take_strings(self.ids, order)).arrays("ids"),
            **SearchableStrings.of(cells).arrays("cells"),
            "cell_offsets": offsets_of(stops - starts),
            "document_cells": numbers.view(np.uint32),
            **duplicate_arrays(self.shingles, order, self.words[order]),
            **optional,
        }
        plain = {"starts", "fingerprints", "shingles", "markup_hashes"}  # read by every query, or random
        return write_arrays(folder, "documents", arrays, compressed=arrays.keys() - plain)
