"""Turns a range of an old index back into text or tokens, and has the indexer analyze those."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.indexing.segments.stream import Links, Stream
from wordkin.indexing.tokenizing.annotated_text import token_stream
from wordkin.indexing.tokenizing.raw_text import join_passages, text_stream
from wordkin.lookup.words import capitals_of, with_capitals
from wordkin.migration.old_index import ATTRIBUTE, DOCUMENT, MARK, PARAGRAPH, SENTENCE, OldIndex
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Passage, Token
from wordkin.reading.formats.annotated.token_table import Sentences, TokenTable
from wordkin.reading.notes import Notes
from wordkin.storage.columns import Column, contains_any, take_strings
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import intern_rows

Batch = tuple[list[Passage], Stream]


def _empty_passages(old: OldIndex, starts: Array) -> list[Passage]:
    """Return a passage for each start, with its document's id and metadata."""
    numbers = old.document_starts.searchsorted(starts, "right") - 1
    passages = []
    for number, opens in zip(
        numbers.tolist(), (old.document_starts[numbers] == starts).tolist(), strict=True
    ):
        name, metadata, fingerprint = old.document(number)
        # The hash cannot be made again: it covered the parse trees, and where the text was cut.
        passages.append(
            Passage(name, metadata if opens else (), continues=not opens, fingerprint=fingerprint * opens)
        )
    return passages


def _split_gaps(old: OldIndex, gaps: Column, borders: Array) -> list[tuple[str, str]]:
    """Split the gap at each border into the end of one passage and the start of the next."""

    @cache
    def split(number: int, between_documents: bool) -> tuple[str, str]:
        gap = gaps.values[number]
        if between_documents:
            border = DOCUMENT if old.tokenized else PARAGRAPH + DOCUMENT
            return gap.partition(border)[0], gap.rpartition(border)[2]
        if not old.tokenized:
            return gap.rpartition(PARAGRAPH)[::2]
        cut = len(gap.rpartition(SENTENCE)[0].removesuffix(PARAGRAPH))
        return gap[:cut], gap[cut:]

    opens = old.document_starts[old.document_starts.searchsorted(borders)] == borders
    return list(map(split, gaps.ids[borders - borders[0]].tolist(), opens.tolist()))


def text_batch(old: OldIndex, borders: Array, options: WordOptions) -> Batch:
    """Index the raw text of the passages with these borders, by the current rules."""
    start, stop = borders[[0, -1]].tolist()
    spellings, gaps = old.spellings(start, stop), old.gaps(start, stop)
    items = np.column_stack([spellings.ids, gaps.ids[1:] + len(spellings.values)]).reshape(-1)
    whole = take_strings(Strings.concatenate([spellings.values, gaps.values]), items)
    firsts, ends = whole.offsets[2 * (borders[:-1] - start)], whole.offsets[2 * (borders[1:] - start) - 1]
    texts = (
        b"".join([opening.encode(), whole.text[first:end].data, closing.encode()])
        for first, end, ((_, opening), (closing, _)) in zip(
            firsts.tolist(), ends.tolist(), pairwise(_split_gaps(old, gaps, borders)), strict=True
        )
    )
    passages = [
        passage._replace(text=text)
        for passage, text in zip(_empty_passages(old, borders[:-1]), texts, strict=True)
    ]
    stream = text_stream(join_passages(passages), options, False, True, Notes())
    inside_line = (
        old.sentence_flags(start, stop) & ~contains_any(gaps.values, PARAGRAPH.encode())[gaps.ids[:-1]]
    )
    stream = _keeping_whole_lines(stream, ~np.logical_or.reduceat(inside_line, borders[:-1] - start))
    if old.manifest["settings"].get("lemmas") and not options.lemmas:
        stream = _with_lemmas(stream, spellings, old.lemmas(start, stop))
    return passages, stream


def _keeping_whole_lines(stream: Stream, by_line: Array) -> Stream:
    """Start no sentence inside a line of the flagged passages, as under --lines sentences."""
    starts, gaps = stream.sentence_starts, stream.gaps
    opens_line = contains_any(gaps.values, PARAGRAPH.encode())[gaps.ids[stream.pieces[starts - 1]]] | (
        starts == 0
    )
    passages = offsets_of(stream.passage_words).searchsorted(starts, "right") - 1
    return replace(stream, sentence_starts=starts[opens_line | ~by_line[passages]])


def _with_lemmas(stream: Stream, spellings: Column, lemmas: Column) -> Stream:
    """Give each spelling the lemma that it had."""
    _, firsts = intern_rows([spellings.ids])
    pairs = (take_strings(column.values, column.ids[firsts]).tolist() for column in (spellings, lemmas))
    lemma_of, words = dict(zip(*pairs, strict=True)), stream.spellings.tolist()
    layers = {
        "lemma": Column.of(lemma_of.get(word) or f"{word.lower()}\t" for word in words),
        "contraction": Column(np.full(len(words), -1, np.int32), Strings.of([])),
    }
    return replace(stream, layers=stream.layers | layers, annotations=Column.of([""] * len(words)))


def _token(spelling: str, lemma: str, pos: str, attributes: list[str]) -> Token:
    named = {"tag": ""} | dict(attribute.partition("=")[::2] for attribute in attributes)
    word = named.pop("word", None)
    surface = None if word is None else spelling
    return Token(word or spelling, lemma or None, pos, surface=surface, attributes=tuple(named.items()))


def _word(spelling: str, lemma: str, attributes: str) -> Token:
    return _token(spelling, *lemma.partition("\t")[::2], attributes.split(ATTRIBUTE)[1:])


def _mark(stored: str) -> Token:
    spelling, *attributes = stored.split(ATTRIBUTE)
    lemma = attributes.pop(0).removeprefix("lemma=") if attributes[0].startswith("lemma=") else ""
    return _token(spelling, lemma, attributes.pop(0).removeprefix("pos="), attributes)


def _with_capital_lemmas(words: list[Token], uses: list[int], options: WordOptions) -> list[Token]:
    """Give lemmas back their capitals, which were not stored. `uses` are those inside a sentence.

    A lemma follows its commonest spelling, if that recurs or its part of speech mostly has capitals.
    """
    commonest, votes = dict[tuple[str | None, str], tuple[int, str]](), Counter[str]()
    for word, count in zip(words, uses, strict=True):
        key = word.lemma, word.tag
        commonest[key] = max(commonest.get(key, (0, "")), (count, word.form))
        votes[word.tag] += count if word.form[:1].isupper() else -count

    def restored(word: Token) -> Token:
        count, form = commonest[word.lemma, word.tag]
        if word.lemma and (count > 1 or word.tag == "PROPN" or votes[word.tag] > 0):
            return word._replace(lemma=with_capitals(word.lemma, capitals_of(form), options))
        return word

    return list(map(restored, words))


def _token_table(words: list[Token], word_numbers: Array, gaps: Column) -> tuple[TokenTable, Array]:
    """Lay out words, and the marks in the gaps around them. Also return the number of each word's token."""
    # A gap has a slot for each of its marks, and a last one for the word after it.
    split = [MARK.split(gap) for gap in gaps.values.tolist()]
    marks = Column.of(mark for pieces in split for mark in [*pieces[1::2], f"{ATTRIBUTE}pos="])
    before_slots = [text for pieces in split for text in pieces[::2]]
    offsets = offsets_of([len(pieces[::2]) for pieces in split])
    slots = expand_ranges(offsets[gaps.ids], offsets[gaps.ids + 1])
    places = np.cumsum(np.diff(offsets)[gaps.ids[:-1]]) - 1
    rows = marks.ids[slots[:-1]] + len(words)
    rows[places] = word_numbers

    def preceded_by(sign: str) -> Array:
        return np.array([sign in text for text in before_slots])[slots]

    table = TokenTable.of([[*words, *map(_mark, marks.values.tolist())]])
    columns = ("forms", "lemmas", "surfaces", "relations", "tags", "heads")
    return replace(
        table,
        **{name: getattr(table, name)[rows] for name in columns},
        spaced=preceded_by(" ")[1:],
        paragraphs=preceded_by(PARAGRAPH)[:-1],
        offsets=np.append(np.flatnonzero(preceded_by(SENTENCE)[:-1]), len(rows)),
    ), places


def token_batch(old: OldIndex, borders: Array, options: WordOptions) -> Batch:
    """Index the tokens of the passages with these borders. They keep their links, as no tree was stored."""
    start, stop = borders[[0, -1]].tolist()
    columns = old.spellings(start, stop), old.lemmas(start, stop), old.attributes(start, stop)
    numbers, firsts = intern_rows([column.ids for column in columns])
    words = list(
        map(_word, *(take_strings(column.values, column.ids[firsts]).tolist() for column in columns))
    )
    uses = np.bincount(numbers[~old.sentence_flags(start, stop)], minlength=len(words))
    words = _with_capital_lemmas(words, uses.tolist(), options)
    gaps = old.gaps(start, stop)
    sides = _split_gaps(old, gaps, borders)
    sides[0], sides[-1] = ("", sides[0][1]), (sides[-1][0], "")
    joints = Column.of(map("".join, sides))  # without the marks of documents that had no word
    gaps.ids[borders - start] = joints.ids + len(gaps.values)
    gaps = Column(gaps.ids, Strings.concatenate([gaps.values, joints.values]))
    table, places = _token_table(words, numbers, gaps)
    first_tokens = places[borders[:-1] - start] - [len(MARK.findall(opening)) for _, opening in sides[:-1]]
    sentences = [*table.offsets.searchsorted(first_tokens).tolist(), len(table.offsets) - 1]
    passages = [
        passage._replace(sentences=Sentences(table, *run))
        for passage, run in zip(_empty_passages(old, borders[:-1]), pairwise(sentences), strict=True)
    ]
    stream = token_stream(passages, options, True, Notes())
    counts, steps, relations = old.links(start, stop)
    assert len(counts) == len(stream)
    return passages, replace(stream, links=Links(offsets_of(counts), steps, relations.in_order()))
