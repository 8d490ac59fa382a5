"""Reads one commit of an index: the terms, text, sentences and links at positions of the corpus."""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from wordkin.arrays import Array, joined, offsets_of
from wordkin.errors import WordkinError, check_choice
from wordkin.lookup.annotations import without_markup
from wordkin.lookup.documents import Documents
from wordkin.lookup.segment import DOCUMENT_BORDER, Segment
from wordkin.lookup.vocabulary import Vocabulary
from wordkin.lookup.words import stored_word_options
from wordkin.options.shared import UNITS
from wordkin.query_cache import QueryCache
from wordkin.stopping import checkpoint
from wordkin.storage.files import Arrays
from wordkin.storage.manifest import Manifest
from wordkin.version import __version__

# Each map holds a descriptor, and the usual limit on those is as low as 256.
OPEN_SEGMENTS = 64


class Index:
    """One commit of an index. Positions are int64 arrays that count words across all segments.

    A segment's arrays keep its file open, so hold those of only a few segments at once.
    """

    def __init__(self, folder: Path, manifest: Manifest, open_segments: int = OPEN_SEGMENTS) -> None:
        """What has been read of a segment stays in memory while it is among the last `open_segments`."""
        self.folder, self.manifest, self.open_segments = folder, manifest, open_segments
        self.location = folder  # as the user knows it; `folder` may be a converted copy in the cache
        self.cache = QueryCache()
        self.options = stored_word_options(manifest.settings)
        self.bases = offsets_of([entry.words for entry in manifest.segments])  # and the end of the last
        self.words = int(self.bases[-1])

        # These close over no `self`, so dropping an Index unmaps its files at once.
        @lru_cache(open_segments)
        def segment(number: int) -> Segment:
            entry = manifest.segments[number]
            return Segment(Arrays(folder, entry.file), entry.words)

        @cache
        def vocabulary(layer: str) -> Vocabulary:
            return Vocabulary(Arrays(folder, manifest.vocabularies[layer]), layer)

        self.segment, self.vocabulary = segment, vocabulary

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.folder, self.manifest, self.open_segments)

    @cached_property
    def documents(self) -> Documents:
        return Documents(Arrays(self.folder, self.manifest.documents))

    @property
    def has_lemmas(self) -> bool:
        return "lemma" in self.manifest.vocabularies

    @property
    def has_parses(self) -> bool:
        return self.has_lemmas and len(self.vocabulary("relation")) > 0

    def unit(self, unit: str | None) -> str:
        """Check a --unit, or choose the default."""
        if unit is None:
            return "lemma" if self.has_lemmas else "form"
        check_choice("--unit", unit, UNITS)
        if unit == "lemma" and not self.has_lemmas:
            raise WordkinError(
                "This corpus has no lemmas. Build it with --lemmas or --parse, or from annotated text."
            )
        return unit

    def provenance(self, **settings: object) -> dict[str, Any]:
        """Return what a result needs in order to be cited and repeated."""
        settings = {**self.manifest.settings, **settings}
        return {
            "version": __version__,
            "corpus": self.manifest.corpus_hash,
            "words": self.words,
            "settings": settings,
        }

    def by_segment(self, positions: Array) -> Iterator[tuple[int, slice | Array, Array]]:
        """Group positions by segment. Yield its number, which of them it has, and their local values."""
        checkpoint()
        order = None
        if (positions[1:] < positions[:-1]).any():
            first, last = self.bases.searchsorted([positions.min(), positions.max()], "right").tolist()
            if 0 < first == last < len(self.bases):
                yield first - 1, slice(None), positions - self.bases[first - 1]
                return
            order = np.argsort(positions, kind="stable")
            positions = positions[order]
        cuts = positions.searchsorted(self.bases)
        for number in np.flatnonzero(cuts[1:] > cuts[:-1]).tolist():
            checkpoint()
            part = slice(cuts[number], cuts[number + 1])
            yield number, part if order is None else order[part], positions[part] - self.bases[number]

    def segments_of(self, start: int, stop: int) -> Iterator[tuple[int, slice]]:
        """Yield the number of each segment that a range touches, and the segment's own positions in it."""
        checkpoint()
        first, last = self.bases[:-1].searchsorted((max(start, 0), stop - 1), "right").tolist()
        for number in range(first - 1, last):
            base, words = self.bases.item(number), self.manifest.segments[number].words
            if (low := max(start - base, 0)) < (high := min(stop - base, words)):
                yield number, slice(low, high)

    def batches(self, positions: Array, most: int) -> Iterator[slice]:
        """Cut ascending positions into slices of at most `most`, whose segments can all stay open."""
        cuts = {*range(0, len(positions), most), len(positions)}
        cuts.update(positions.searchsorted(self.bases[:: -(-self.open_segments // 2)]).tolist())
        return (slice(*cut) for cut in pairwise(sorted(cuts)))

    def terms_at(self, positions: Array, unit: str) -> Array:
        """Return the term at each position, or -1 outside the corpus. Ascending positions are quickest."""
        terms, vocabulary = np.full(len(positions), -1, np.int32), self.vocabulary(unit)
        for number, part, local in self.by_segment(positions):
            terms[part] = vocabulary.from_segment(number, self.segment(number).terms(unit, local))
        return terms

    def check_pos(self, pos: str | None, unit: str) -> None:
        if pos is not None and (unit != "lemma" or self.manifest.punctuation is None):
            raise WordkinError("--pos needs lemmas with parts of speech: a parsed corpus, with --unit lemma.")

    def shown_unit(self, unit: str) -> str | None:
        """Return the unit for a result to name, or None if the corpus has only forms."""
        return unit if self.has_lemmas else None

    def document_bounds(self, positions: Array) -> tuple[Array, Array]:
        """Return where the document of each position starts and stops."""
        return self.documents.bounds(positions)

    def _sentence_border(self, segments: range, end: int) -> int:
        """Return the first (end 0) or last (end -1) sentence start of the first segment with any."""
        for number in segments:
            if len(starts := self.segment(number).sentence_starts):
                return int(self.bases[number]) + int(starts[end])
        return self.words

    def sentence_bounds(self, positions: Array) -> tuple[Array, Array]:
        """Return where the sentence of each position starts and stops."""
        starts, stops = np.empty((2, len(positions)), np.int64)
        for number, part, local in self.by_segment(positions):
            inside, base = self.segment(number).sentence_starts, self.bases[number]
            following = inside.searchsorted(local.astype(inside.dtype), "right")
            lows, highs = np.empty((2, len(local)), np.int64)
            if len(inside):
                lows, highs = (inside.take(slots, mode="clip") + base for slots in (following - 1, following))
            if following.min() == 0:
                lows[following == 0] = self._sentence_border(range(number - 1, -1, -1), -1)
            if following.max() == len(inside):
                later = range(number + 1, len(self.manifest.segments))
                highs[following == len(inside)] = self._sentence_border(later, 0)
            starts[part], stops[part] = lows, highs
        return starts, stops

    def sentences_between(self, start: int, stop: int) -> int:
        """Count the sentences that start in a range of positions."""
        count = 0
        for number, part in self.segments_of(start, stop):
            inside = self.segment(number).sentence_starts
            ends = np.array([part.start, part.stop], inside.dtype)
            low, high = inside.searchsorted(ends).tolist()
            count += high - low
        return count

    def links_at(self, positions: Array) -> tuple[Array, Array, Array]:
        """Return the grammatical links of ascending positions: sources, relation terms and targets."""
        sources, relations, targets = [], [], []
        for number, part, local in self.by_segment(positions):
            counts, own, steps = self.segment(number).links(local)
            sources.append(np.repeat(positions[part], counts))
            relations.append(self.vocabulary("relation").of_segment(number)[own])
            targets.append(sources[-1] + steps)
        return joined(sources), joined(relations), joined(targets)

    @property
    def annotated(self) -> bool:
        """Whether the input came as tokens, so that words and punctuation have their own tags."""
        return self.manifest.punctuation is not None

    def gap_before_segment(self, number: int) -> str:
        """Return the whole gap before a segment. One past the last gives the gap that ends the corpus."""
        before = self.segment(number - 1) if number else None
        tail = before.gap_after(before.words - 1) if before else ""
        if number == len(self.manifest.segments):
            return tail
        segment = self.segment(number)
        return tail if segment.arrays["repeats_lead"][0] else tail + segment.lead

    def stored_text(self, start: int, stop: int) -> list[str]:
        """Return a range of words as stored, with borders and markup: gap, word, gap, ..., word, gap."""
        texts: list[str] = []
        for number, part in self.segments_of(start, stop):
            segment, first, last = self.segment(number), part.start, part.stop - 1
            if not texts:
                texts.append(segment.gap_after(first - 1) if first else self.gap_before_segment(number))
            texts += segment.spelled(first, last + 1)
            if last + 1 == segment.words:
                texts[-1] = self.gap_before_segment(number + 1)
        return texts

    def shown(self, stored: list[str]) -> list[str]:
        """Strip the borders and the markup from one document's `stored_text`."""
        texts = stored.copy()
        if texts:
            texts[0] = texts[0].rpartition(DOCUMENT_BORDER)[2]
            texts[-1] = texts[-1].partition(DOCUMENT_BORDER)[0]
        if self.annotated:
            texts[::2] = map(without_markup, texts[::2])
        return texts

    def spelled(self, start: int, stop: int) -> list[str]:
        """Return the original text of a range of words in one document: gap, word, gap, ..., word, gap."""
        return self.shown(self.stored_text(start, stop))
