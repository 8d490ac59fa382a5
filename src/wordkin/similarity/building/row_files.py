"""Tables with a row for each term, which stay in the scratch files of the tasks that wrote them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.storage.files import Arrays, StoredFile


@dataclass(frozen=True)
class RowFiles:
    """Files of consecutive rows, each with the same columns. Only what is being read is mapped."""

    parts: tuple[tuple[range, StoredFile], ...]

    @classmethod
    def of(cls, folder: Path, files: Sequence[StoredFile]) -> "RowFiles":
        parts, start = [], 0
        for stored in files:
            arrays = Arrays(folder, stored)
            parts.append((range(start, start := start + len(arrays.lazy(next(iter(arrays))))), stored))
        return cls(tuple(parts))

    def covering(self, rows: range) -> "RowFiles":
        """Return only the files that hold some of these rows."""
        return RowFiles(tuple(p for p in self.parts if p[0].start < rows.stop and rows.start < p[0].stop))

    def columns(self, folder: Path) -> Iterator[str]:
        return iter(Arrays(folder, self.parts[0][1]))

    def read(self, folder: Path, column: str, rows: range, width: int | None = None) -> Array:
        """Return a range of the rows of a column, up to a `width`."""

        def piece(own: range, stored: StoredFile) -> Array:
            part = slice(max(rows.start - own.start, 0), rows.stop - own.start)
            values: Array = Arrays(folder, stored).lazy(column)[part, :width]
            return values.copy() if width else values  # so that the rest is unmapped at once

        pieces = [piece(*part) for part in self.covering(rows).parts]
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def take(self, folder: Path, column: str, rows: Array) -> Array:
        """Return some ascending rows of a column."""
        return np.concatenate(
            [
                Arrays(folder, stored).lazy(column)[rows[(rows >= own.start) & (rows < own.stop)] - own.start]
                for own, stored in self.parts
            ]
        )
