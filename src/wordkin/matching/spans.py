"""Spans: the first and last positions of the matches that a search finds."""

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined, run_starts
from wordkin.structs import struct

MAX_MATCHES = 1 << 27  # of a pattern, or of stars alone


@struct
class Spans:
    """Runs of words, by their first and last positions. Each lies inside one document."""

    starts: Array
    ends: Array  # the last word of each
    single: bool = False  # each is one word, which allows short cuts
    # For a pattern that starts or ends on punctuation: how many marks after its word each of the two ends
    # lies. Marks before a document's first word count back from that word.
    steps: Array | None = None

    @classmethod
    def of_words(cls, positions: Array) -> "Spans":
        return cls(positions, positions, True)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array | slice) -> "Spans":
        if self.single:
            return Spans.of_words(self.starts[chosen])
        return Spans(
            self.starts[chosen], self.ends[chosen], steps=None if self.steps is None else self.steps[chosen]
        )

    def starting_in(self, start: int, stop: int) -> "Spans":
        return self[slice(*self.starts.searchsorted([start, stop]))]

    def words(self) -> "Spans":
        """Return the spans without the punctuation at their ends. One of punctuation alone becomes empty."""
        if self.steps is None:
            return self
        return Spans(self.starts + (self.steps[:, 0] > 0), self.ends - (self.steps[:, 1] < 0))

    def covered(self) -> Array:
        """Return each position that the spans cover, once. None may lie inside another."""
        if self.single:
            return self.starts
        return expand_ranges(np.maximum(self.starts, np.append(0, self.ends[:-1] + 1)), self.ends + 1)


def outermost(parts: list[Spans]) -> Spans:
    """Return the spans that lie inside no other. They may overlap, but their starts and ends ascend."""
    starts = joined([part.starts for part in parts])
    if all(part.single for part in parts):
        return Spans.of_words(distinct(starts))
    ends = joined([part.ends for part in parts])
    merged = Spans(starts, ends)[np.lexsort((-ends, starts))]
    return merged[run_starts(np.maximum.accumulate(merged.ends))]
