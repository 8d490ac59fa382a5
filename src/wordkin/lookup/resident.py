"""An index for a long-lived process, which keeps the token sequence in memory for quicker look-ups."""

from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.index import Index
from wordkin.stopping import checkpoint
from wordkin.storage.manifest import Manifest

MAX_WORDS = 1 << 27  # 512 MB. A larger corpus is read from its files.


class ResidentIndex(Index):
    """An index that can cache the term at every position: one look-up, where the files need several."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        super().__init__(folder, manifest)
        self._terms: dict[str, Array] = {}

    def load(self, unit: str) -> None:
        """Decode the terms of one unit into memory. Until then, other threads read them from the files."""
        if self.words > MAX_WORDS:
            return
        terms = np.full(self.words + 2, -1, np.int32)  # the two ends stand for all that is outside
        for number in range(len(self.manifest.segments)):
            decoded = self.segment(number).translated(unit, self.vocabulary(unit).of_segment(number))
            terms[self.bases[number] + 1 : self.bases[number + 1] + 1] = decoded
            for key in ("offsets", "positions"):
                self.segment(number).arrays.lazy(f"{unit}.{key}").whole()  # so that no request waits for it
        for key in (arrays := self.vocabulary(unit).arrays):
            arrays.lazy(key).whole()
        self._terms[unit] = terms

    def terms_at(self, positions: Array, unit: str) -> Array:
        checkpoint()
        terms = self._terms.get(unit)
        return super().terms_at(positions, unit) if terms is None else terms.take(positions + 1, mode="clip")
