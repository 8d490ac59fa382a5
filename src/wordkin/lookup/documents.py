"""The corpus-level table of documents: borders, ids and metadata."""

from functools import cached_property

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.storage.files import Arrays
from wordkin.storage.strings import SearchableStrings

CELL_SEPARATOR = "\x00"  # a cell is a field and a value; sorted, the cells of one field lie together


class Documents:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.starts = arrays["starts"]  # one more than there are documents
        self.ids = SearchableStrings.load(arrays, "ids")
        self.cells = SearchableStrings.load(arrays, "cells")

    def __len__(self) -> int:
        return len(self.starts) - 1

    def containing(self, positions: Array) -> Array:
        return self.starts.searchsorted(positions, "right") - 1

    def id(self, document: int) -> str:
        return self.ids.strings[document] or f"document:{document + 1}"

    def duplicates(self) -> tuple[Array, Array, Array, Array]:
        """Return the near-duplicates, their originals, the percentages shared, and which are exact copies."""
        copies, originals = self.arrays["duplicate.documents"], self.arrays["duplicate.originals"]
        first, second = (self.arrays["fingerprints"][some] for some in (copies, originals))
        return copies, originals, self.arrays["duplicate.percents"], (first == second) & (first != 0)

    def metadata(self, document: int) -> dict[str, str]:
        """Return a document's fields. Several values of one field are joined by commas."""
        offsets = self.arrays["cell_offsets"]
        values: dict[str, list[str]] = {}
        for cell in self.arrays["document_cells"][offsets[document] : offsets[document + 1]].tolist():
            field, _, value = self.cells.strings[cell].partition(CELL_SEPARATOR)
            values.setdefault(field, []).append(value)
        return {field: ", ".join(listed) for field, listed in values.items()}

    @cached_property
    def fields(self) -> list[str]:
        fields, slot = [], 0
        while slot < len(self.cells.order):
            fields.append(self.cells.strings[self.cells.order.item(slot)].partition(CELL_SEPARATOR)[0])
            slot += max(1, len(self.cells.starting_with(fields[-1] + CELL_SEPARATOR)))
        return fields

    def cells_of(self, field: str) -> Array:
        return self.cells.starting_with(field + CELL_SEPARATOR)

    def cell_values(self, field: str, cells: Array) -> list[str]:
        text, offsets = self.cells.strings.text.data, self.cells.strings.offsets
        starts = offsets[cells].astype(np.int64) + len((field + CELL_SEPARATOR).encode())
        return [
            str(text[a:b], "utf-8") for a, b in zip(starts.tolist(), offsets[cells + 1].tolist(), strict=True)
        ]

    def values(self, field: str) -> tuple[Array, list[str]]:
        """Return the ids of a field's cells (its distinct field-value pairs), and the value of each."""
        cells = self.cells_of(field)
        return cells, self.cell_values(field, cells)

    def assignments(self, cells: Array) -> tuple[Array, Array]:
        """Return each document that has one of these cells, and the index of that cell among them."""
        indexes = np.full(len(self.cells.order), -1, np.int32)
        indexes[cells] = np.arange(len(cells))
        found = indexes[self.arrays["document_cells"]]
        entries = np.flatnonzero(found >= 0)
        documents = np.searchsorted(self.arrays["cell_offsets"], entries, "right") - 1
        # A list may hold the same value twice.
        return np.divmod(distinct(documents * len(cells) + found[entries]), max(len(cells), 1))

    def having(self, cells: Array) -> Array:
        """Flag the documents that have one of these cells."""
        wanted = np.zeros(len(self.cells.order), bool)
        wanted[cells] = True
        entries = np.flatnonzero(wanted[self.arrays["document_cells"]])
        chosen = np.zeros(len(self), bool)
        chosen[np.searchsorted(self.arrays["cell_offsets"], entries, "right") - 1] = True
        return chosen
