"""Divisions of the corpus into consecutive ranges of positions."""

import numpy as np

from wordkin.arrays import Array, distinct


class Ranges:
    """Consecutive ranges that cover the corpus: its documents, or those cut where some structures end."""

    def __init__(self, starts: Array) -> None:
        self.starts = starts  # and the end of the last

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def containing(self, positions: Array) -> Array:
        return self.starts.searchsorted(positions, "right") - 1

    def bounds(self, positions: Array) -> tuple[Array, Array]:
        """Return where the range of each position starts and stops."""
        numbers = self.containing(positions)
        return self.starts[numbers], self.starts[numbers + 1]

    def counts(self, positions: Array) -> Array:
        """Count ascending positions by range."""
        return np.diff(positions.searchsorted(self.starts))

    def cut_at(self, borders: Array) -> "Ranges":
        """Return these ranges, cut at some more positions. If none is new, that is this very object."""
        starts = self.starts if borders is self.starts else distinct(np.append(self.starts, borders))
        return self if len(starts) == len(self.starts) else Ranges(starts)

    def spread(self, values: Array, finer: "Ranges") -> Array:
        """Given a value for each range, return one for each range of a finer division."""
        return values if finer is self else values[self.containing(finer.starts[:-1])]
