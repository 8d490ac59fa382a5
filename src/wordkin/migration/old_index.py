"""Reads the documents, words and annotations of an index of format 1 or 2.

These formats are frozen, so nothing here depends on how the current one is laid out.
"""

import mmap
import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import xxhash

from wordkin.arrays import Array, distinct, joined, offsets_of
from wordkin.storage.columns import Column, contains_any, map_rows, stack_columns
from wordkin.storage.files import DamagedIndexError
from wordkin.storage.manifest import FILE_NAME, MANIFEST, read_envelope
from wordkin.storage.strings import Strings

# The markup in the gaps between words. Raw text has only the first two.
PARAGRAPH, DOCUMENT, SENTENCE = "\n", "\x1e", "\x1d"
MARK = re.compile("\x02([^\x03]*)\x03")  # a punctuation token: its spelling, and its attributes
ATTRIBUTE = "\x1f"  # comes before each NAME=VALUE
_PLAIN_MARK = re.compile(r"\S*[^\W_]\S*|\.\.+|--+|''|``|[^\s\x02\x03]")
_PASSAGE_WORDS = 1 << 17

Arrays = dict[str, Array]


def _strings(arrays: Arrays, name: str) -> Strings:
    return Strings(arrays[f"{name}.text"], arrays[f"{name}.offsets"])


def _map_arrays(path: Path) -> Arrays:
    with path.open("rb") as file:
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    end = 16 + int.from_bytes(data[8:16], "little")
    return {
        name: np.ndarray(shape, dtype, data, end + -end % 64 + offset)
        for name, (dtype, shape, offset) in orjson.loads(data[16:end]).items()
    }


def _verify(folder: Path, record: dict[str, Any]) -> None:
    if not FILE_NAME.fullmatch(record["name"]):
        raise DamagedIndexError(folder / MANIFEST, "is not a readable wordkin manifest")
    path, digest = folder / record["name"], xxhash.xxh3_128()
    if not path.exists():
        raise DamagedIndexError(path, "is missing")
    with path.open("rb") as file:
        while block := file.read(1 << 22):
            digest.update(block)
    if digest.hexdigest() != record["checksum"]:
        raise DamagedIndexError(path, "does not match its checksum")


def _with_markup(gap: str, opens_sentence: int) -> str:
    """Rewrite a gap between tokens of format 1, which is plain text, as format 2 would have it."""
    if DOCUMENT in gap:
        closing, opening = gap.partition(DOCUMENT)[0], gap.rpartition(DOCUMENT)[2]
    else:  # an opening quote follows the last space
        cut = gap.rfind(" ") + 1 if opens_sentence and " " in gap else len(gap)
        closing, opening = gap[:cut], gap[cut:]
    mark = f"\x02\\g<0>{ATTRIBUTE}lemma=\\g<0>{ATTRIBUTE}pos=PUNCT\x03"
    border = DOCUMENT * (DOCUMENT in gap) + SENTENCE * opens_sentence
    return _PLAIN_MARK.sub(mark, closing) + border + _PLAIN_MARK.sub(mark, opening)


class OldIndex:
    """The corpus of an old index. Its files are verified first. A column has an item for each word."""

    def __init__(self, folder: Path) -> None:
        envelope = read_envelope(folder)
        self.version, self.manifest = envelope.format_version, envelope.index
        segments, vocabularies = self.manifest["segments"], self.manifest["vocabularies"]
        for record in (self.manifest["documents"], *vocabularies.values(), *(s["file"] for s in segments)):
            _verify(folder, record)
        self.tokenized = self.manifest["punctuation"] is not None
        self._plain_marks = self.tokenized and self.manifest["settings"].get("rules", 1) == 1
        self.bases = offsets_of([segment["words"] for segment in segments])
        self.words = int(self.bases[-1])
        self._documents = _map_arrays(folder / self.manifest["documents"]["name"])
        self.document_starts = self._documents["starts"].astype(np.int64)
        self._vocabularies = {key: _map_arrays(folder / file["name"]) for key, file in vocabularies.items()}
        self._segment = lru_cache(8)(lambda number: _map_arrays(folder / segments[number]["file"]["name"]))

    def document(self, number: int) -> tuple[str | None, list[tuple[str, str]], int]:
        """Return a document's id, its metadata and the hash of its text, or 0 where that is obsolete."""
        arrays = self._documents
        ids, cells = _strings(arrays, "ids"), _strings(arrays, "cells")
        own = arrays["document_cells"][slice(*arrays["cell_offsets"][number : number + 2])].tolist()
        metadata = [cells[cell].partition("\x00")[::2] for cell in own]
        return ids[number] or None, metadata, 0 if self._plain_marks else arrays["fingerprints"].item(number)

    def _slices(self, start: int, stop: int) -> Iterator[tuple[int, slice]]:
        """Yield each segment that has some of a range of words, and those words as it numbers them."""
        first, last = self.bases.searchsorted([start, stop - 1], "right").tolist()
        for number in range(first - 1, last):
            base, end = self.bases[number : number + 2].tolist()
            yield number, slice(max(start, base) - base, min(stop, end) - base)

    def _pieces(self, number: int, words: slice) -> Array:
        count = self.bases[number + 1] - self.bases[number]
        return np.ndarray((count,), "<u4", self._segment(number)["pieces"], strides=(3,))[words] & 0xFFFFFF

    def _terms(self, number: int, layer: str, terms: Array) -> Column:
        """Look up the keys of a segment's term numbers."""
        vocabulary = self._vocabularies[layer]
        offsets = vocabulary["segment_offsets"]
        offsets = np.pad(offsets, (len(self.bases) - len(offsets), 0))  # format 1 omits leading empty ones
        numbers = vocabulary["segment_terms"][offsets[number] : offsets[number + 1]].astype(np.int64)
        return Column(terms, _strings(vocabulary, "terms").take(numbers))

    def _by_word(self, start: int, stop: int, by_spelling: Callable[[int, Arrays], Column]) -> Column:
        columns = []
        for number, words in self._slices(start, stop):
            segment = self._segment(number)
            spellings = segment["piece.spellings"][self._pieces(number, words)]
            columns.append(by_spelling(number, segment).at(spellings))
        return stack_columns(columns)

    def spellings(self, start: int, stop: int) -> Column:
        def spellings(_: int, segment: Arrays) -> Column:
            values = _strings(segment, "spellings")
            return Column(np.arange(len(values), dtype=np.int32), values)

        return self._by_word(start, stop, spellings)

    def lemmas(self, start: int, stop: int) -> Column:
        """Each value is a lemma, a tab and a part of speech."""
        return self._by_word(start, stop, lambda n, segment: self._terms(n, "lemma", segment["lemma.terms"]))

    def attributes(self, start: int, stop: int) -> Column:
        """Each value is a run of attributes. `word` is there for the words of a contraction."""

        def attributes(number: int, segment: Arrays) -> Column:
            if "spelling.annotations" in segment:
                return Column(segment["spelling.annotations"], _strings(segment, "annotations"))
            forms = self._terms(number, "form", segment["form.terms"])
            contracted = (segment["contraction.terms"] >= 0) | (np.diff(segment["spellings.offsets"]) == 0)
            return map_rows(
                lambda form: f"{ATTRIBUTE}word={forms.values[form]}" if form >= 0 else "",
                np.where(contracted, forms.ids, -1),
            )

        return self._by_word(start, stop, attributes)

    def links(self, start: int, stop: int) -> tuple[Array, Array, Column]:
        """Return how many grammatical links each word has, and each link's distance and relation."""
        counts, steps, relations = [], [], []
        for number, words in self._slices(start, stop):
            segment = self._segment(number)
            offsets = segment["link.offsets"][words.start : words.stop + 1]
            links = slice(offsets[0], offsets[-1])
            counts.append(np.diff(offsets))
            steps.append(segment["link.steps"][links])
            relations.append(self._terms(number, "relation", segment["link.relations"][links]))
        return joined(counts), joined(steps, np.int32), stack_columns(relations)

    def sentence_flags(self, start: int, stop: int) -> Array:
        """Flag the words that open a sentence."""
        flags = np.zeros(stop - start, bool)
        for number, _ in self._slices(start, stop):
            starts = self._segment(number)["sentence_starts"] + self.bases[number]
            flags[starts[(start <= starts) & (starts < stop)] - start] = True
        return flags

    def _gap_before_segment(self, number: int) -> str:
        tail = ""
        if number:
            before, piece = self._segment(number - 1), self._pieces(number - 1, slice(-1, None)).item()
            tail = _strings(before, "gaps")[before["piece.gaps"].item(piece)]
        if number == len(self.bases) - 1:
            return tail
        segment = self._segment(number)
        lead = segment["lead"].tobytes().decode()
        # Format 1 has no flag, and two batches seldom end and start with the same gap.
        return tail if segment.get("repeats_lead", [lead == tail])[0] else tail + lead

    def gaps(self, start: int, stop: int) -> Column:
        """Return the text before each word, and then the text after the last."""
        columns = []
        if start == 0:
            columns.append(Column.of([self._gap_before_segment(0)]))
        for number, words in self._slices(max(start - 1, 0), stop):
            segment = self._segment(number)
            after = Column(segment["piece.gaps"][self._pieces(number, words)], _strings(segment, "gaps"))
            if self.bases[number] + words.stop < self.bases[number + 1]:
                columns.append(after)
            else:
                columns += [Column(after.ids[:-1], after.values)]
                columns += [Column.of([self._gap_before_segment(number + 1)])]
        gaps = stack_columns(columns)
        if not self._plain_marks:
            return gaps
        opens = np.append(self.sentence_flags(start, stop), True)  # `stop` is the start of a passage
        return map_rows(lambda gap, flag: _with_markup(gaps.values[gap], flag), gaps.ids, opens)

    @cached_property
    def passage_starts(self) -> Array:
        """Where documents start and long ones can be cut, and where the last one ends."""
        cuts = [self.document_starts]
        for number, base in enumerate(self.bases[:-1].tolist()):
            if self.tokenized:
                breaks = self._segment(number)["sentence_starts"]
            else:
                gaps = self.gaps(base, self.bases.item(number + 1))
                breaks = np.flatnonzero(contains_any(gaps.values, PARAGRAPH.encode())[gaps.ids[:-1]])
            wanted = np.arange(0, int(breaks[-1]) + 1 if len(breaks) else 0, _PASSAGE_WORDS)
            cuts.append(breaks[breaks.searchsorted(wanted)].astype(np.int64) + base)
        return distinct(joined(cuts))
