"""Turns a batch of raw text into a stream of words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import regex

from wordkin.arrays import Array, distinct, offsets_of, read_only
from wordkin.errors import WordkinError
from wordkin.indexing.segments.stream import Stream
from wordkin.indexing.tokenizing.lemmatizing import lemmatizer
from wordkin.indexing.tokenizing.sentences import find_sentence_starts
from wordkin.indexing.tokenizing.tokenizer import find_words
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.lookup.words import MARK, MAX_WORD_BYTES, UNSPACED, normalize
from wordkin.options.words import WordOptions
from wordkin.reading.documents import SOFT_BREAK, Passage
from wordkin.reading.notes import Notes
from wordkin.storage.columns import Column
from wordkin.storage.strings import PADDING, Strings, padded
from wordkin.storage.table_kernels import find_bytes, intern_spans

_BORDER = f"\n{DOCUMENT_BORDER}".encode()
_WRAP_IN_WORD = regex.compile(rf"{SOFT_BREAK}(?<={UNSPACED}{MARK}*.)(?={UNSPACED})", regex.V1 | regex.DOTALL)


@dataclass(frozen=True)
class TextBatch:
    passages: Sequence[Passage]
    texts: list[bytes]  # of each passage, or of each document in its bundle
    text: Array  # all of them, padded
    offsets: Array  # of each of them in the text

    @cached_property
    def ids(self) -> list[str | None]:
        return [name for p in self.passages for name in (p.bundle.ids.tolist() if p.bundle else [p.id])]


def _unwrapped(text: bytes) -> bytes:
    """Remove the line ends between letters of a script without spaces, where they part no words."""
    return _WRAP_IN_WORD.sub("", text.decode()).encode() if SOFT_BREAK.encode() in text else text


def join_passages(passages: Sequence[Passage], unwrap: bool = False) -> TextBatch:
    runs = [passage.bundle.texts if passage.bundle else [passage.text] for passage in passages]
    runs = [list(map(_unwrapped, run)) for run in runs] if unwrap else runs
    texts, firsts = list(chain.from_iterable(runs)), offsets_of(list(map(len, runs)))[:-1]
    lengths, borders = np.fromiter(map(len, texts), np.int64, len(texts)), np.full(len(texts), len(_BORDER))
    borders[firsts[np.array([passage.continues for passage in passages], bool)]] = 1
    ends = offsets_of(lengths + borders)
    # Unlike a bytes object, a large array gets large pages, which cost far less to set up.
    text = np.empty(ends[-1] + PADDING, np.uint8)
    text[ends[-1] :], room = 0, text.data
    for passage, run, start in zip(passages, runs, ends[firsts].tolist(), strict=True):
        piece = (b"\n" if passage.continues else _BORDER).join([b"", *run])
        room[start : start + len(piece)] = piece
    return TextBatch(passages, texts, read_only(text), ends[1:] - lengths)


def refuse_long_word(document: str | None, skip_bad: bool, notes: Notes) -> None:
    where = document or "a document"
    if not skip_bad:
        raise WordkinError(
            f"{where} has a word of over {MAX_WORD_BYTES:,} bytes, which suggests encoded data. "
            "Remove it, or pass over such words with --skip-bad."
        )
    notes.add(f"words of over {MAX_WORD_BYTES:,} bytes skipped", where)


def terms_of(spellings: Strings, options: WordOptions) -> Column:
    """Normalize spellings. Most are ASCII, and go through a table of bytes all at once."""
    table = np.zeros(256, np.uint8)
    for code in range(0x80):
        if len(normal := normalize(chr(code), options).encode()) == 1:
            table[code] = normal[0]
    text = table.take(spellings.text)
    others = distinct(spellings.offsets.searchsorted(find_bytes(text, 0, 0), "right") - 1)
    normalized = Strings.of(normalize(word, options) for word in spellings.take(others).tolist())
    starts, stops = spellings.offsets[:-1].astype(np.uint32), spellings.offsets[1:].astype(np.uint32)
    starts[others], stops[others] = normalized.offsets[:-1] + len(text), normalized.offsets[1:] + len(text)
    return Column.of_spans(padded(np.concatenate([text, normalized.text])), starts, stops, len(starts))


def text_stream(
    batch: TextBatch, options: WordOptions, by_line: bool, skip_bad: bool, notes: Notes
) -> Stream:
    text, offsets = batch.text, batch.offsets
    placed = zip(batch.texts, map(int, offsets), strict=True)
    starts, stops = find_words(text, placed, options)
    if len(too_long := np.flatnonzero(stops - starts > MAX_WORD_BYTES)):
        for number in np.searchsorted(offsets, starts[too_long], "right"):
            refuse_long_word(batch.ids[number - 1], skip_bad, notes)
        starts, stops = np.delete(starts, too_long), np.delete(stops, too_long)

    borders = np.append(starts, np.uint32(len(text) - PADDING))
    pieces, firsts = intern_spans(text, borders[:-1], borders[1:], len(starts) // 8, stops)
    spellings = Column.of_spans(text, starts[firsts], stops[firsts], len(firsts))
    gaps = Column.of_spans(text, stops[firsts], borders[firsts + 1], len(firsts) // 16)
    stream = Stream(
        pieces,
        spellings.ids,
        gaps,
        spellings.values,
        {"form": terms_of(spellings.values, options)},
        find_sentence_starts(pieces, spellings.ids, gaps, spellings.values, options, by_line),
        text[: borders[0]].tobytes(),
        np.diff(np.searchsorted(starts, offsets.astype(np.uint32)), append=len(starts)),
    )
    return lemmatizer(options).lemmatized(stream) if options.lemmas else stream
