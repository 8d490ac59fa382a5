"""The corpus-level table of documents: borders, ids and metadata."""

from functools import cached_property

import numpy as np

from wordkin.arrays import Array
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

    def metadata(self, document: int) -> dict[str, str]:
        """A field with several values shows them joined by commas."""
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

    def values(self, field: str) -> tuple[Array, list[str]]:
        """The cells of a field, and the value of each."""
        cells = self.cells.starting_with(field + CELL_SEPARATOR)
        return cells, [cell[len(field) + 1 :] for cell in self.cells.strings.take(cells).tolist()]

    def having(self, cells: Array) -> Array:
        """For each document, whether it has one of these cells."""
        wanted = np.zeros(len(self.cells.order), bool)
        wanted[cells] = True
        entries = np.flatnonzero(wanted[self.arrays["document_cells"]])
        chosen = np.zeros(len(self), bool)
        chosen[np.searchsorted(self.arrays["cell_offsets"], entries, "right") - 1] = True
        return chosen
