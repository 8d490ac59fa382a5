"""Implements --dehyphenate and --drop-repeated, which need a first pass (a survey) over all the text."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import regex

from wordkin.arrays import Array, joined, locate, offsets_of, read_only
from wordkin.indexing.routine_notes import REPEATS_DROPPED, WORDS_JOINED
from wordkin.indexing.tokenizing.raw_text import join_passages, text_stream
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.lookup.vocabulary import Vocabulary
from wordkin.lookup.words import normalize
from wordkin.options.words import WordOptions
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.notes import Notes
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.strings import PADDING, SearchableStrings, Strings, eight_bytes, padded
from wordkin.storage.table_kernels import find_bytes, hash_spans, intern_strings

# Shorter paragraphs, such as headings and replies, repeat in any honest text.
LEAST_REPEATED_BYTES = 80
# Starting at the hyphen and looking back is many times as fast as trying every word.
_BROKEN_WORD = regex.compile(
    r"[-\u2010\u00ad¬](?=[ \t]*+[\r\n])(?<=([\p{L}\p{M}]++).)[ \t]*+[\r\n][ \t]*+([\p{L}\p{M}]++)"
)


def long_paragraphs(text: Array) -> tuple[Array, Array, Array]:
    """Return the start, stop and hash of each paragraph that is long enough to count as a repeat."""
    controls = find_bytes(text, ord(PARAGRAPH_END), ord(SOFT_BREAK))
    stops = np.append(controls[text[controls] == ord(PARAGRAPH_END)], len(text) - PADDING)
    if len(soft_breaks := controls[text[controls] == ord(SOFT_BREAK)]):
        text = text.copy()
        text[soft_breaks] = ord(" ")  # the same paragraph may be wrapped in another way
    starts = np.append(0, stops[:-1] + 1)
    starts += text[starts] == ord(DOCUMENT_BORDER)
    long = stops - starts >= LEAST_REPEATED_BYTES
    starts, stops, hashes = starts[long], stops[long], np.empty(long.sum(), np.uint64)
    hash_spans(read_only(eight_bytes(text)), starts, stops, hashes)
    return starts, stops, hashes


def survey_batches(folder: Path, batches: Iterable[Sequence[Passage]], options: WordOptions) -> StoredFile:
    """Write the words and the paragraph hashes of one part."""
    words, hashes, options = Strings.of([]), [], options.with_values(lemmas=False)
    for batch in batches:
        if options.dehyphenate:
            terms = text_stream(join_passages(batch), options, False, True, Notes()).layers["form"].values
            words = intern_strings(Strings.concatenate([words, terms]))[1]
        if options.drop_repeated:
            hashes += [long_paragraphs(padded(passage.text))[2] for passage in batch]
    arrays = {**words.arrays("words"), "paragraphs": joined(hashes, np.uint64)}
    return write_arrays(folder, "survey", arrays, scratch=True)


def merge_surveys(folder: Path, surveys: Sequence[StoredFile], known: Vocabulary | None) -> StoredFile:
    """Write all the words, and for each repeated paragraph the first part that has it."""
    words, hashes = known.keys.strings if known else Strings.of([]), []
    for stored in surveys:
        arrays = Arrays(folder, stored)
        words = intern_strings(Strings.concatenate([words, Strings.load(arrays, "words")]))[1]
        hashes.append(arrays["paragraphs"].copy())
    paragraphs, firsts, counts = np.unique(joined(hashes, np.uint64), return_index=True, return_counts=True)
    first_parts = offsets_of([len(part) for part in hashes]).searchsorted(firsts, "right") - 1
    merged = {
        **SearchableStrings.of(words).arrays("words"),
        "repeated": paragraphs[counts > 1],
        "first_parts": first_parts[counts > 1],
    }
    return write_arrays(folder, "survey", merged, scratch=True)


def cleaned(
    passages: Iterable[Passage], survey: Arrays, part: int, options: WordOptions, notes: Notes
) -> Iterator[Passage]:
    """Yield the passages without repeated paragraphs, and with broken words joined, as the options ask."""
    words = SearchableStrings.load(survey, "words")
    kept: set[int] = set()

    def without_repeats(passage: Passage) -> bytes:
        starts, stops, hashes = long_paragraphs(padded(passage.text))
        pieces, done = [], 0
        for start, stop, slot in zip(starts, stops, locate(survey["repeated"], hashes).tolist(), strict=True):
            if slot >= 0 and (slot in kept or survey["first_parts"][slot] != part):
                pieces.append(passage.text[done:start])
                done = stop
                notes.add(REPEATS_DROPPED, *filter(None, [passage.id]))
            kept.add(slot)
        return b"".join([*pieces, passage.text[done:]])

    def rejoined(match: regex.Match[str]) -> str:
        whole = match[1] + match[2]
        if not len(words.equal_to(normalize(whole, options))):
            return match[0]
        notes.add(WORDS_JOINED, whole)
        return match[2]

    for passage in passages:
        text = without_repeats(passage) if options.drop_repeated else passage.text
        if options.dehyphenate:
            text = _BROKEN_WORD.sub(rejoined, text.decode()).encode()
        yield passage._replace(text=text)
