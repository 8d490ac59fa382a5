"""Reads CoNLL-U, the format of Universal Dependencies, in blocks. Unusual ones go to `conllu_lines`."""

import re
import string
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

from wordkin.arrays import Array, expand_ranges
from wordkin.reading.documents import Passage
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.annotated.conllu_lines import (
    EMPTY_NODE,
    HEADS,
    NUMBERS,
    RANGE,
    LineReader,
    tagging,
)
from wordkin.reading.formats.annotated.row_blocks import Block, Grid, before, blocks_of
from wordkin.reading.formats.annotated.token_table import (
    Run,
    Tagging,
    TokenTable,
    runs_between,
    runs_of,
    sentence_passages,
)
from wordkin.reading.formats.fast_paths import IrregularError, require
from wordkin.storage.columns import Column
from wordkin.storage.strings import Strings, eight_bytes

_ENDINGS = [re.compile(rb".*\n\n", re.DOTALL)]
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(10)
_NO_SPACE = b"SpaceAfter=No"
_BAD, _EMPTY = -2, -1
# Only the comments newdoc, newpar and meta:: are read.
_OF_OTHER_COMMENTS = np.isin(np.arange(256), [ord(c) for c in string.ascii_letters if c not in "nm"])


def read(source: Input) -> Iterator[Passage]:
    return sentence_passages(_runs(source))


def _runs(source: Input) -> Iterator[Run]:
    reader = LineReader(source)
    for block in blocks_of(source, _ENDINGS):
        try:
            require(block.closed and not reader.rows)
            runs: Iterable[Run] = scan(block, reader)
        except IrregularError:
            runs = runs_of(reader.sentences(chain(block.lines(), [(0, "")] * block.last)))
        yield from runs


@lru_cache(1 << 12)
def _numbers(cell: str) -> tuple[int, int]:
    """Parse an ID cell into a word's number and 0, or into the two ends of a range."""
    if found := RANGE.fullmatch(cell):
        return int(found[1]), int(found[2]) or _BAD
    return NUMBERS.get(cell, _EMPTY if EMPTY_NODE.fullmatch(cell) else _BAD), 0


@lru_cache(1 << 14)
def _tagging(cells: str, tag_map: tuple[str, ...]) -> Tagging:
    return tagging(*cells.split("\t"), tag_map)


def _spaced(grid: Grid) -> Array:
    """For each line, whether a space follows its token."""
    chunks, found = eight_bytes(grid.text), np.flatnonzero(grid.text == _NO_SPACE[0])
    for shift in (0, len(_NO_SPACE) - 8):
        found = found[chunks[found + shift] == int.from_bytes(_NO_SPACE[shift : shift + 8], "little")]
    lines = grid.stops.searchsorted(found.astype(np.uint32))
    rows = grid.widths[lines] > _MISC
    lines, spaced = lines[rows], np.ones(len(grid.starts), bool)
    spaced[lines[found[rows] >= grid.spans(lines, _MISC)[0]]] = False
    return spaced


def _texts(grid: Grid, words: Array, ranges: Array) -> tuple[Strings, list[Array]]:
    """The forms, lemmas and relations of the words, the forms of the ranges, and the empty text."""
    spans = [grid.spans(words, _FORM), grid.spans(words, _LEMMA), grid.spans(words, _DEPREL)]
    spans += [grid.spans(ranges, _FORM), (np.zeros(1, np.uint32), np.zeros(1, np.uint32))]
    for starts, stops in spans[0], spans[3]:
        require(stops > starts)
    for starts, stops in spans[1:3]:
        stops -= (stops - starts == 1) & (grid.text.take(starts) == ord("_"))
    starts, stops = map(np.concatenate, zip(*spans, strict=True))
    texts = Column.of_spans(grid.text, starts, stops, len(words) // 4)
    return texts.values, np.split(texts.ids, np.cumsum([len(starts) for starts, _ in spans[:-1]]))


def _table(grid: Grid, is_row: Array, tag_map: tuple[str, ...]) -> tuple[TokenTable, Array]:
    """Return the block's tokens, and the first line of each sentence."""
    rows, openings = np.flatnonzero(is_row), np.flatnonzero(is_row & ~before(is_row))
    ids = grid.column(rows, _ID)
    numbers, ends = np.array(list(map(_numbers, ids.values.tolist())), np.int32).take(ids.ids, 0).T
    require((numbers != _BAD) & (ends != _BAD))
    is_word = (numbers != _EMPTY) & (ends == 0)
    words, ranges = rows[is_word], rows[ends > 0]
    offsets = np.append(words.searchsorted(openings), len(words))
    lengths = np.diff(offsets)
    require(lengths > 0)
    require(numbers[is_word] == np.arange(1, len(words) + 1) - np.repeat(offsets[:-1], lengths))
    cells = grid.column(words, _HEAD)
    heads = np.array([HEADS.get(cell, _BAD) for cell in cells.values.tolist()], np.int32).take(cells.ids)
    require((heads != _BAD) & (heads < np.repeat(lengths, lengths)))
    texts, (forms, lemmas, relations, contractions, empty) = _texts(grid, words, ranges)
    sentences = openings.searchsorted(ranges, "right") - 1
    starts, stops = offsets[sentences] + numbers[ends > 0] - 1, offsets[sentences] + ends[ends > 0]
    require((offsets[sentences] <= starts) & (starts < stops) & (stops <= offsets[sentences + 1]))
    require(stops[:-1] <= starts[1:])
    by_line, covered = _spaced(grid), expand_ranges(starts, stops)
    spaced, surfaces = by_line[words], np.full(len(words), -1, np.int32)
    surfaces[covered], spaced[covered] = empty, False
    surfaces[starts], spaced[stops - 1] = contractions, by_line[ranges]
    tags = grid.column(words, _UPOS, _FEATS)
    taggings = [_tagging(cells, tag_map) for cells in tags.values.tolist()]
    columns = forms, lemmas, surfaces, relations, tags.ids, heads, spaced, np.zeros(len(words), bool)
    return TokenTable(texts, taggings, *columns, offsets), openings


def scan(block: Block, reader: LineReader) -> list[Run]:
    """Read a block by column. If it raises IrregularError, the reader is unchanged."""
    grid = Grid(block)
    is_comment = grid.text.take(grid.starts) == ord("#")
    is_row = ~is_comment & (grid.stops > grid.starts)
    require(
        is_row.any() and (grid.widths[is_row] == _MISC + 1).all() and not (is_comment & before(is_row)).any()
    )
    table, openings = _table(grid, is_row, reader.source.options.tag_map)
    comments = np.flatnonzero(is_comment)
    starts = grid.starts[comments]
    comments = comments[(grid.text[starts + 1] != ord(" ")) | ~_OF_OTHER_COMMENTS[grid.text[starts + 2]]]
    headings, firsts = [reader.heading], [0]
    paragraphs = np.zeros(len(table.offsets), bool)
    paragraphs[0] = reader.paragraph
    for line, sentence in zip(comments.tolist(), openings.searchsorted(comments).tolist(), strict=True):
        reader.paragraph = False
        reader.comment(*grid.line(line))
        paragraphs[sentence] |= reader.paragraph
        if reader.heading is not headings[-1]:
            headings.append(reader.heading)
            firsts.append(sentence)
    table.paragraphs[table.offsets[:-1]], reader.paragraph = paragraphs[:-1], bool(paragraphs[-1])
    return list(runs_between(table, headings, firsts))
