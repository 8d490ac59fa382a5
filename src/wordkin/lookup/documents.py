"""The corpus-level table of documents: borders, ids and metadata, and the structures inside them.

A structure is a part of a document that has fields of its own, such as a speech. Its kind is its tag's name.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.ranges import Ranges
from wordkin.storage.files import Arrays
from wordkin.storage.strings import SearchableStrings, Strings

CELL_SEPARATOR = "\x00"  # a cell is a field and a value; sorted, the cells of one field lie together
DOCUMENT = ""  # stands for the documents themselves, among the kinds of structure


class FieldSource(NamedTuple):
    """Where a field's values stand: under which name, and on which kinds."""

    attribute: str
    kinds: tuple[str, ...]
    shared: bool = False  # other kinds have the attribute too


class Holders(NamedTuple):
    """The documents, or the structures: each one's range of positions and its cells."""

    starts: Array
    stops: Array
    cell_offsets: Array
    cells: Array
    counted: Array | None = None  # flags the only ones that count

    def cells_of(self, number: int) -> list[int]:
        cells: list[int] = self.cells[self.cell_offsets[number] : self.cell_offsets[number + 1]].tolist()
        return cells

    def holding(self, wanted: Array) -> tuple[Array, Array]:
        """Return the holders of the flagged cells, ascending, and the cell of each."""
        entries = np.flatnonzero(wanted[self.cells])
        holders = self.cell_offsets.searchsorted(entries.astype(self.cell_offsets.dtype), "right") - 1
        kept = slice(None) if self.counted is None else self.counted[holders]
        return holders[kept], self.cells[entries[kept]]


def qualified(kind: str, attribute: str) -> str:
    """Return the name of one kind's attribute, as in "p.type"."""
    return f"{kind or 'document'}.{attribute}"


class Documents(Ranges):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays["starts"])
        self.arrays = arrays

    @cached_property
    def ids(self) -> SearchableStrings:
        return SearchableStrings.load(self.arrays, "ids")

    @cached_property
    def cells(self) -> SearchableStrings:
        """The distinct cells of the documents and the structures."""
        return SearchableStrings.load(self.arrays, "cells")

    @cached_property
    def kinds(self) -> list[str]:
        """The kinds of structure, which the array "structure.kinds" numbers."""
        return Strings.load(self.arrays, "kinds").tolist() if "structure.kinds" in self.arrays else []

    @property
    def holders(self) -> Holders:
        arrays = self.arrays
        return Holders(self.starts[:-1], self.starts[1:], arrays["cell_offsets"], arrays["document_cells"])

    def structures(self, kinds: tuple[str, ...] | None = None) -> Holders:
        """Return the structures, by ascending start. With `kinds`, only those count."""
        arrays = (self.arrays[f"structure.{name}"] for name in ("starts", "stops", "cell_offsets", "cells"))
        counted = np.isin(self.kinds, kinds)[self.arrays["structure.kinds"]] if kinds else None
        return Holders(*arrays)._replace(counted=counted)

    @property
    def markup_hashes(self) -> Array:
        """For each document, a hash of the tags that marked its structures, or 0."""
        return self.arrays.get("markup_hashes", np.zeros(len(self), np.uint64))

    def id(self, document: int) -> str:
        return self.ids.strings[document] or f"document:{document + 1}"

    def duplicates(self) -> tuple[Array, Array, Array, Array]:
        """Return the near-duplicates, their originals, the percentages shared, and which are exact copies."""
        copies, originals = self.arrays["duplicate.documents"], self.arrays["duplicate.originals"]
        first, second = (self.arrays["fingerprints"][some] for some in (copies, originals))
        return copies, originals, self.arrays["duplicate.percents"], (first == second) & (first != 0)

    def metadata(self, document: int) -> dict[str, str]:
        """Return a document's own fields. Several values of one field are joined by commas."""
        return self._by_field((DOCUMENT, cell) for cell in self.holders.cells_of(document))

    def metadata_at(self, position: int, by_kind: bool = False) -> dict[str, str]:
        """Return the fields of a word's document and structures. `by_kind` adds those such as "p.type"."""
        return self._by_field(self._cells_at(position), by_kind)

    def _cells_at(self, position: int) -> Iterator[tuple[str, int]]:
        document = self.containing(np.array([position])).item()
        yield from ((DOCUMENT, cell) for cell in self.holders.cells_of(document))
        if self.kinds:
            structures = self.structures()
            ends = np.array([self.starts[document], position + 1], structures.starts.dtype)
            first, last = structures.starts.searchsorted(ends).tolist()
            for number in (first + np.flatnonzero(structures.stops[first:last] > position)).tolist():
                kind = self.kinds[self.arrays["structure.kinds"][number]]
                yield from ((kind, cell) for cell in structures.cells_of(number))

    def _by_field(self, cells: Iterator[tuple[str, int]], by_kind: bool = False) -> dict[str, str]:
        values: dict[str, dict[str, None]] = {}
        for kind, cell in cells:
            attribute, _, value = self.cells.strings[cell].partition(CELL_SEPARATOR)
            names = [attribute] * _is_plain(kind, attribute)
            for name in [*names, qualified(kind, attribute)] if by_kind or not names else names:
                values.setdefault(name, {})[value] = None
        return {name: ", ".join(listed) for name, listed in values.items()}

    def _attributes(self) -> Iterator[tuple[str, str]]:
        """Yield each attribute with each kind that has it, in alphabetical order."""
        if self.kinds:
            for pair in Strings.load(self.arrays, "attributes").tolist():
                attribute, _, kind = pair.partition(CELL_SEPARATOR)
                yield attribute, kind
            return
        slot = 0
        while slot < len(self.cells.order):
            attribute = self.cells.strings[self.cells.order.item(slot)].partition(CELL_SEPARATOR)[0]
            slot += max(1, len(self.cells_of(attribute)))
            yield attribute, DOCUMENT

    @cached_property
    def fields(self) -> dict[str, FieldSource]:
        """The fields, the documents' first. An attribute of several kinds is one field, and one for each."""
        holders: dict[str, list[str]] = {}
        for attribute, kind in self._attributes():
            holders.setdefault(attribute, []).append(kind)
        fields, by_kind = {}, {}
        for attribute, kinds in sorted(holders.items(), key=lambda pair: DOCUMENT not in pair[1]):
            if plain := tuple(kind for kind in kinds if _is_plain(kind, attribute)):
                fields[attribute] = FieldSource(attribute, plain, len(plain) < len(kinds))
            for kind in kinds:
                if (kind,) != plain:
                    by_kind[qualified(kind, attribute)] = FieldSource(attribute, (kind,), len(kinds) > 1)
        return fields | {name: source for name, source in by_kind.items() if name not in fields}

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


def _is_plain(kind: str, attribute: str) -> bool:
    """Tell whether an attribute goes by its own name. "id" always means a document's."""
    return kind == DOCUMENT or attribute.lower() != "id"
