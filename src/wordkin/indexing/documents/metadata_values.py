"""Tracks where each metadata value came from: the document itself, a sheet, its file's name or its folder."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of, scrambled
from wordkin.indexing.documents.origins import FILE_NAME, FOLDER, OWN_VALUE, SHEET
from wordkin.indexing.documents.structures import fields_of_cells
from wordkin.indexing.documents.table import Candidates
from wordkin.lookup.documents import CELL_SEPARATOR
from wordkin.options.reading import ReadingOptions
from wordkin.reading.fields.name_patterns import split_pattern
from wordkin.reading.formats.field_values import is_kept
from wordkin.storage.columns import Column, take_strings
from wordkin.storage.strings import Strings, eight_bytes, padded

_FOLDER_CELL = f"folder{CELL_SEPARATOR}".encode()


@dataclass(frozen=True)
class MetadataValues:
    """The metadata values of the old and the newly read documents, concatenated, with their origins."""

    table: Strings  # the distinct cells
    offsets: Array  # of each document's values
    cells: Array
    origins: Array

    @classmethod
    def of(
        cls,
        candidates: Candidates,
        old_origins: Array,
        converted: Array,
        folders: list[str],
        reading: ReadingOptions,
    ) -> "MetadataValues":
        """Find the origin of each value. `folders` has the `folder` field of each file that was read."""
        offsets, cells = candidates.cell_offsets, candidates.document_cells
        origins = np.append(old_origins, np.full(len(cells) - len(old_origins), OWN_VALUE, np.uint8))
        values, old_count = cls(candidates.cells, offsets, cells, origins), candidates.old_count

        heads = eight_bytes(padded(values.table.text))[values.table.offsets[:-1]] << np.uint64(8)
        is_folder = heads == int.from_bytes(b"\0" + _FOLDER_CELL, "little")
        listed = np.flatnonzero(is_folder)
        numbers = dict(zip(take_strings(values.table, listed).tolist(), listed.tolist(), strict=True))
        by_file = np.array([numbers.get(_FOLDER_CELL.decode() + folder, -1) for folder in folders])
        found = np.flatnonzero(is_folder[cells])
        owners = offsets.searchsorted(found, "right") - 1
        old, new = owners < old_count, owners >= old_count
        origins[found[old][converted[owners[old]]]] = FOLDER
        origins[found[new][cells[found[new]] == by_file[candidates.files[owners[new] - old_count]]]] = FOLDER

        if reading.name_pattern:
            named = values.in_fields(set(split_pattern(reading.name_pattern)[0]))
            origins[len(old_origins) :][named[len(old_origins) :]] = FILE_NAME
        starts = offsets[old_count:-1]
        origins[expand_ranges(starts, starts + np.maximum(candidates.sheet_values, 0))] = SHEET
        return values

    @cached_property
    def _fields(self) -> Column:
        """The field of each value."""
        return fields_of_cells(self.table).at(self.cells)

    def in_fields(self, fields: set[str]) -> Array:
        return np.array([name in fields for name in self._fields.values.tolist()], bool)[self._fields.ids]

    def _of_documents(self, documents: Array) -> tuple[Array, Array]:
        """Return the values of some documents, and for each value its document's place among them."""
        starts, stops = self.offsets[documents], self.offsets[documents + 1]
        return expand_ranges(starts, stops), np.repeat(np.arange(len(documents)), stops - starts)

    def origins_of(self, documents: Array) -> Array:
        return self.origins[self._of_documents(documents)[0]]

    def _hashes(self, counted: Array) -> Array:
        sums = np.append(np.uint64(0), np.cumsum(scrambled(self.cells, 0) * counted))
        return np.diff(sums[self.offsets])

    def hashes(self, with_folder: Array) -> Array:
        """Hash each document's metadata. `with_folder` flags those whose folder counts."""
        return self._hashes((self.origins != FOLDER) | np.repeat(with_folder, np.diff(self.offsets)))

    def own_hashes(self) -> Array:
        """Hash each document's metadata, without any field that some document got from outside."""
        outside = np.isin(self._fields.ids, self._fields.ids[self.origins >= FILE_NAME])
        return self._hashes(~outside & (self.origins != FOLDER))

    def carried_over(
        self,
        old: Array,
        new: Array,
        unknown: Array,
        has_row: Array,
        sheet_fields: set[str],
        reading: ReadingOptions,
    ) -> "MetadataValues":
        """Copy sheet and file-name values from each `old` document to its `new` one, unless read again.

        `unknown` flags the old documents of which any value may have come from a sheet, and `has_row` the
        new ones that have a row in this run's sheet, which has `sheet_fields`.
        """
        (earlier, earlier_pairs), (later, later_pairs) = self._of_documents(old), self._of_documents(new)
        origins = self.origins[earlier]
        origins = np.where(unknown[earlier_pairs] & (origins == OWN_VALUE), FILE_NAME, origins).astype(
            np.uint8
        )
        if not (origins >= FILE_NAME).any():
            return self
        fields, names = self._fields.ids, self._fields.values.tolist()
        earlier_keys, later_keys = (
            earlier_pairs * len(names) + fields[earlier],
            later_pairs * len(names) + fields[later],
        )
        carried = (origins == SHEET) | (origins == FILE_NAME) & ~np.isin(earlier_keys, later_keys)
        carried &= ~(has_row[earlier_pairs] & self.in_fields(sheet_fields)[earlier])
        carried &= self.in_fields(
            {name for name in names if is_kept(name, reading.keep_field, reading.drop_field)}
        )[earlier]

        stays = np.ones(len(self.cells), bool)
        stays[later[np.isin(later_keys, earlier_keys[carried])]] = False
        documents = np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))
        documents = np.append(new[earlier_pairs[carried]], documents[stays])
        order = np.argsort(documents, kind="stable")
        return replace(
            self,
            offsets=offsets_of(np.bincount(documents, minlength=len(self.offsets) - 1)),
            cells=np.append(self.cells[earlier[carried]], self.cells[stays])[order],
            origins=np.append(origins[carried], self.origins[stays])[order],
        )
