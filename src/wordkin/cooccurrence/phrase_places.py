"""Finds the phrases in a part of the corpus, and keeps their places for the later passes of a build."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.lexicon import Lexicon, PhraseSpans
from wordkin.lookup.index import Index
from wordkin.matching.where import Selection
from wordkin.storage.files import Arrays, StoredFile, write_arrays

PART_WORDS = 1 << 20


def phrases_in(
    index: Index, selection: Selection | None, lexicon: Lexicon, start: int, terms: Array
) -> PhraseSpans:
    """Return the chosen phrases among some terms that begin at `start`, in order of their starts."""
    spans = lexicon.occurrences(index, start, terms)
    spans = PhraseSpans(spans.starts + start, spans.ends + start, spans.phrases)
    spans = spans[selection.holds(spans.starts, spans.ends)] if selection else spans
    return spans[np.argsort(spans.starts, kind="stable")]


def write_places(folder: Path, spans: PhraseSpans) -> StoredFile:
    """Write the phrases that start in one part."""
    arrays: dict[str, Array] = {
        "starts": (spans.starts % PART_WORDS).astype(np.uint32),
        "extents": (spans.ends - spans.starts).astype(np.uint8),
        "phrases": spans.phrases.astype(np.uint32),
    }
    return write_arrays(folder, "places", arrays, scratch=True)


@dataclass(frozen=True)
class PhrasePlaces:
    """What `write_places` wrote of each part of the corpus, while the phrases were still being chosen."""

    parts: tuple[StoredFile, ...]
    numbers: Array  # the final number of each phrase, or -1

    def around(self, folder: Path, start: int, stop: int) -> Iterator[PhraseSpans]:
        """Yield the phrases of each part that a range touches."""
        for part in range(start // PART_WORDS, -(-stop // PART_WORDS)):
            arrays = Arrays(folder, self.parts[part])
            starts = arrays["starts"].astype(np.int64) + part * PART_WORDS
            spans = PhraseSpans(starts, starts + arrays["extents"], self.numbers.take(arrays["phrases"]))
            yield spans[spans.phrases >= 0]
