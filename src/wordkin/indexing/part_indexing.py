"""The tasks that workers run while indexing: one part of the sources in, segments out."""

import pickle
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import UsageError
from wordkin.indexing.cleaning import cleaned, long_paragraphs, survey_batches
from wordkin.indexing.documents.known import KnownDocuments
from wordkin.indexing.documents.log import DocumentLog
from wordkin.indexing.documents.shingle_kernels import Shingles, sample_shingles
from wordkin.indexing.segments.stream import Stream, StreamMarkup
from wordkin.indexing.segments.writing import write_segment_and_terms
from wordkin.indexing.tokenizing.annotated_text import token_stream
from wordkin.indexing.tokenizing.parsing import parsed
from wordkin.indexing.tokenizing.raw_text import join_passages, text_stream
from wordkin.options.reading import ReadingOptions
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Passage
from wordkin.reading.formats.annotated.token_table import in_tables, sentences_of
from wordkin.reading.notes import Notes
from wordkin.reading.parts import Part, read_part
from wordkin.stopping import checkpoint
from wordkin.storage.files import SCRATCH, Arrays, StoredFile, partial_path
from wordkin.storage.receipts import Receipt
from wordkin.storage.writer import sync_files
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance

# What a passage and a token count for, in bytes of text, against the size of a batch.
_PASSAGE_BYTES, _TOKEN_BYTES = 40, 24


@dataclass(frozen=True)
class PartTask:
    part: Part
    number: int
    reading: ReadingOptions
    words: WordOptions
    segment_words: int
    batch_bytes: int
    known: tuple[StoredFile, StoredFile] | None = None  # the two files of `KnownDocuments`
    sources: tuple[int, ...] = ()  # the known source of each of the part's files
    replacing: bool = False
    survey: StoredFile | None = None
    spool: Path | None = None  # a copy of a stream's passages, where they must be read twice
    threads: int = field(default=1, repr=False)
    spare_memory: int = field(default=1 << 60, repr=False)


@dataclass(frozen=True)
class _Batch:
    segments: list[tuple[StoredFile, StoredFile, int]]  # the segment, its terms, its words
    passage_words: Array
    sentences: int
    punctuation: int | None
    attributes: frozenset[str]
    shingles: Shingles
    notes: Notes
    markup: StreamMarkup | None
    paragraphs: Array = field(default_factory=lambda: np.zeros(0, np.uint64))  # hashes of the long ones
    paragraph_passages: Array = field(default_factory=lambda: np.zeros(0, np.int64))


class _Tokens(list[Passage]):
    """A batch of passages that are in tokens."""


def spool_part(folder: Path, task: PartTask, notes: Notes) -> Path:
    """Copy a stream's passages to a scratch file, so that they can be read twice."""
    path = partial_path(folder / SCRATCH)
    with path.open("wb") as file:
        for passage in _passages(task, notes):
            pickle.dump(passage, file)
    return path


def _passages(task: PartTask, notes: Notes) -> Iterator[Passage]:
    if task.spool:
        with task.spool.open("rb") as file:
            while file.peek(1):
                yield pickle.load(file)
        return
    options = task.words
    one_by_one = task.known or options.parse or options.dehyphenate or options.drop_repeated
    for passage in read_part(task.part, task.reading, notes, bundles=not one_by_one):
        checkpoint()
        if passage.sentences and (
            options.parse or options.lemmas or options.dehyphenate or options.drop_repeated
        ):
            raise UsageError(
                f"{passage.id or 'The input'} is already in tokens, but --parse, --lemmas, --dehyphenate "
                "and --drop-repeated work on raw text. Leave them out."
            )
        if passage.sentences and task.reading.drop_lines:
            raise UsageError(
                f"{passage.id or 'The input'} is already in tokens, but --drop-lines works on raw text. "
                "Leave it out."
            )
        if task.reading.tag_map and passage.text:
            raise UsageError(f"{passage.id or 'The input'} has no tags for --tag-map to map. Leave it out.")
        yield passage


def _text_batches(passages: Iterable[Passage], batch_bytes: int) -> Iterator[list[Passage]]:
    batch, size = [], 0
    for passage in passages:
        batch.append(passage)
        texts = passage.bundle.texts if passage.bundle else (passage.text,)
        size += sum(map(len, texts)) + _PASSAGE_BYTES * len(texts)
        if size >= batch_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _token_batches(passages: Iterable[Passage], batch_bytes: int) -> Iterator[_Tokens]:
    batch, size = _Tokens(), 0
    for passage in passages:
        advance(len(passage.text))
        batch.append(passage._replace(text=b""))
        size += _PASSAGE_BYTES + (_TOKEN_BYTES * sentences_of(passage).tokens if passage.sentences else 0)
        if size >= batch_bytes:
            yield batch
            batch, size = _Tokens(), 0
    if batch:
        yield batch


def _write_stream(folder: Path, stream: Stream, segment_words: int, notes: Notes) -> _Batch:
    segments = []
    for start in range(0, len(stream), segment_words):
        checkpoint()
        piece = stream.cut(start, min(start + segment_words, len(stream)))
        segments.append((*write_segment_and_terms(folder, piece), len(piece)))
        sync_files(folder, segments[-1][:1])  # here, where the wait overlaps other work
    sentences = len(stream.sentence_starts) + stream.wordless_sentences
    shingles = sample_shingles(stream)
    return _Batch(
        segments,
        stream.passage_words,
        sentences,
        stream.punctuation,
        stream.attributes,
        shingles,
        notes,
        stream.markup,
    )


def _index_batch(folder: Path, task: PartTask, source: Sequence[Passage]) -> _Batch:
    notes, words, skip_bad = Notes(), task.words, task.reading.skip_bad
    if isinstance(source, _Tokens):
        return _write_stream(folder, token_stream(source, words, skip_bad, notes), task.segment_words, notes)
    batch = join_passages(source, unwrap=words.segments)
    starts, _, hashes = long_paragraphs(batch.text)
    stream = text_stream(batch, words, task.reading.lines == "sentences", skip_bad, notes)
    advance(len(batch.text))
    return replace(
        _write_stream(folder, stream, task.segment_words, notes),
        paragraphs=hashes,
        paragraph_passages=batch.offsets.searchsorted(starts, "right") - 1,
    )


def _with_skips(folder: Path, task: PartTask, notes: Notes) -> Iterator[tuple[Passage, bool]]:
    passages = _passages(task, notes)
    if not task.known:
        return ((passage, False) for passage in passages)
    documents, extra = (Arrays(folder, stored) for stored in task.known)
    files = list(zip([file.name for file in task.part.files] or [None], task.sources, strict=True))
    return KnownDocuments(documents, extra, files, task.replacing).with_skips(passages)


def survey_part(folder: Path, task: PartTask) -> Receipt:
    """Write the words and paragraph hashes of one part, for `cleaning`."""
    passages = (passage for passage, skipped in _with_skips(folder, task, Notes()) if not skipped)
    return Receipt({"survey": survey_batches(folder, _text_batches(passages, task.batch_bytes), task.words)})


def _sources(passages: Iterator[Passage], task: PartTask) -> Iterator[list[Passage]]:
    """Group the passages into batches of tokens or of raw text, whichever the part holds."""
    if task.words.parse:
        return _token_batches(in_tables(parsed(passages, task.words.parse, task.threads)), task.batch_bytes)
    opening = []
    for passage in passages:
        opening.append(passage)
        if passage.text or passage.sentences or passage.bundle:
            break
    if opening and opening[-1].sentences:
        return _token_batches(chain(opening, passages), task.batch_bytes)
    return _text_batches(chain(opening, passages), task.batch_bytes)


def index_part(folder: Path, task: PartTask) -> Receipt:
    """Write the segments of one part, their terms, and the log of its documents."""
    notes, log = Notes(), DocumentLog(folder, task.spare_memory, task.reading)
    passages = log.watch(_with_skips(folder, task, notes))
    if task.survey:
        passages = cleaned(passages, Arrays(folder, task.survey), task.number, task.words, notes)
    threads = 1 if task.words.parse else task.threads  # the parser forks, and has the cores to itself
    batches = map_threads(
        partial(_index_batch, folder, task), _sources(passages, task), threads, ahead=threads
    )
    return _receipt(batches, log, notes)


def store_streams(
    folder: Path, streams: Iterable[tuple[list[Passage], Stream]], segment_words: int, spare_memory: int
) -> Receipt:
    """Like `index_part`, for passages that are already tokenized."""
    log = DocumentLog(folder, spare_memory, ReadingOptions())

    def batches() -> Iterator[_Batch]:
        for passages, stream in streams:
            deque(log.watch((passage, False) for passage in passages), 0)
            yield _write_stream(folder, stream, segment_words, Notes())

    return _receipt(batches(), log, Notes())


def _receipt(batches: Iterable[_Batch], log: DocumentLog, notes: Notes) -> Receipt:
    files: dict[str, StoredFile] = {}
    sizes: list[int] = []
    sentences, punctuation, attributes = 0, None, set[str]()
    for batch in batches:
        if batch.markup:
            log.record_markup(batch.markup)
        log.record_batch(batch.passage_words, batch.shingles, batch.paragraphs, batch.paragraph_passages)
        notes.merge(batch.notes)
        sentences += batch.sentences
        attributes |= batch.attributes
        if batch.punctuation is not None:
            punctuation = (punctuation or 0) + batch.punctuation
        for segment, terms, words in batch.segments:
            files |= {f"segment-{len(sizes)}": segment, f"terms-{len(sizes)}": terms}
            sizes.append(words)
    files |= log.write()
    log.bulk.report(notes)
    facts = {"sizes": sizes, "sentences": sentences, "punctuation": punctuation, "notes": vars(notes)}
    return Receipt(files, facts | {"attributes": sorted(attributes)})
