"""Vertical text, as for Corpus Workbench and Sketch Engine: a token to a row, and tags for structure.

A well-formed block is read a column at a time, and any other through `vertical_lines`.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wordkin.arrays import Array, locate
from wordkin.reading import limits
from wordkin.reading.documents import Passage
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.annotated import vertical_lines
from wordkin.reading.formats.annotated.row_blocks import Block, Grid, blocks_of
from wordkin.reading.formats.annotated.tags import CLOSERS, LONGEST_UNMARKED_SENTENCE, STOPS
from wordkin.reading.formats.annotated.token_table import (
    PlacedTags,
    Run,
    Tagging,
    TokenTable,
    runs_between,
    runs_of,
    sentence_passages,
)
from wordkin.reading.formats.annotated.vertical_columns import columns_of, infer_columns
from wordkin.reading.formats.annotated.vertical_lines import (
    BLANK,
    BLOCK,
    DOCUMENT,
    GLUE,
    MARKUP,
    ROW,
    SENTENCE_START,
    LineReader,
)
from wordkin.reading.formats.fast_paths import IrregularError, require
from wordkin.reading.formats.passages import Heading
from wordkin.storage.columns import (
    Column,
    contains_any,
    map_flagged,
    may_be_space,
    may_need_stripping,
    stack_columns,
    take_strings,
)
from wordkin.storage.strings import PADDING, Strings, padded
from wordkin.storage.table_kernels import copy_spans, intern_rows

# The first kind of place that a block has is where it ends. The last is a full stop in text without tags.
_ENDINGS = [
    re.compile(rb".*\n(?:%b)" % ending, re.DOTALL)
    for ending in (rb"</(?:s|sentence|doc|text)>\n", rb"(?:</p>)?\n", rb"\.(?:\t[^\n]*+)?\n(?=[A-Za-z])")
]
_PLAIN, _STOP, _CLOSER = range(3)
_FIRST_BYTES_OF_MARKS = [mark.encode()[0] for mark in (*STOPS, *CLOSERS)]


def read(source: Input) -> Iterator[Passage]:
    return sentence_passages(_runs(source))


def _runs(source: Input) -> Iterator[Run]:
    file, blocks = source.file, blocks_of(source, _ENDINGS)
    first = next(blocks)
    columns = columns_of(file, source.options) if file.start else infer_columns(first.lines(), source.options)
    if not file.start and columns != source.options.columns:
        note = f"vertical files read as {columns} (change it with --columns)"
        source.notes.add(note, file.name or file.label)
    reader = LineReader(source, columns)
    for block in chain([first], blocks):
        try:
            require(block.closed and not reader.sentence.line)
            runs: Iterable[Run] = scan(block, reader)
        except IrregularError:
            runs = runs_of(reader.sentences(block.lines(), block.last))
        yield from runs
    reader.end_document(reader.heading)


def _kinds(grid: Grid) -> Array:
    text, starts, stops = grid.text, grid.starts, grid.stops
    kinds = np.full(len(starts), ROW, np.uint8)
    lines = np.flatnonzero((text.take(starts) == ord("<")) | may_be_space(text, starts))
    starts, stops = starts[lines], stops[lines].astype(np.int64)
    # Tags with attributes may never be the same, as with <s id="...">. Their names alone give their kinds.
    long = np.flatnonzero((stops - starts > 4) & (text[starts] == ord("<")) & (grid.widths[lines] == 1))
    spaces = starts[long] + (sliding_window_view(text, PADDING)[starts[long]] == ord(" ")).argmax(axis=1)
    fitting = (text[spaces] == ord(" ")) & (spaces < stops[long]) & (text[stops[long] - 1] == ord(">"))
    fitting &= text[stops[long] - 2] != ord("/")
    named, whole = long[fitting], np.delete(np.arange(len(lines)), long[fitting])
    for chosen, ends, ending in ((named, spaces[fitting], " >"), (whole, stops[whole], "")):
        found = Column.of_spans(text, starts[chosen], ends, 1 << 9)
        distinct = [line + ending for line in found.values.tolist()]
        require(not any(line.startswith("\ufeff") for line in distinct))
        kinds[lines[chosen]] = np.array(list(map(vertical_lines.kind_of, distinct)), np.uint8)[found.ids]
    return kinds


def _cells(grid: Grid, rows: Array, column: int | None, expected: int = 1 << 9) -> Column:
    """Return one column of the rows, stripped and unescaped. A cell that a row lacks is empty."""
    if column is None:
        return Column(np.zeros(len(rows), np.int32), Strings.of([""]))
    starts, stops = np.zeros((2, len(rows)), np.uint32)
    wide = grid.widths.take(rows) > column
    chosen = slice(None) if wide.all() else wide
    starts[chosen], stops[chosen] = grid.spans(rows[chosen], column)
    cells = Column.of_spans(grid.text, starts, stops, expected)
    doubtful = may_need_stripping(cells.values) | contains_any(cells.values, b"&")
    return Column(cells.ids, map_flagged(cells.values, vertical_lines.cell_text, doubtful))


def _split_lempos(cells: Column) -> tuple[Column, Array]:
    """The lemmas, and the code of each ending or 0."""
    text, starts, stops = padded(cells.values.text), cells.values.offsets[:-1], cells.values.offsets[1:]
    last = text[stops - 1]
    split = (stops - starts > 2) & (text[stops - 2] == ord("-")) & (ord("a") <= last) & (last <= ord("z"))
    require(not contains_any(cells.values, b"\n").any())
    return Column(cells.ids, copy_spans(text, starts, stops - 2 * split)), (last * split)[cells.ids]


@lru_cache(1 << 14)
def _tagging(row: tuple[tuple[str, str], ...], ending: int, tag_map: tuple[str, ...]) -> Tagging:
    given = {name: value for name, value in row if value not in vertical_lines.ABSENT}
    return vertical_lines.tagging(given, chr(ending) * bool(ending), tag_map)


def _taggings(grid: Grid, rows: Array, endings: Array, reader: LineReader) -> tuple[list[Tagging], Array]:
    names = [name for name in reader.columns if name not in vertical_lines.NOT_TAGGING]
    columns = [_cells(grid, rows, reader.columns[name]) for name in names]
    tags, firsts = intern_rows([endings, *(column.ids for column in columns)])
    cells = zip(
        endings[firsts].tolist(),
        *(take_strings(c.values, c.ids[firsts]).tolist() for c in columns),
        strict=True,
    )
    tag_map = reader.source.options.tag_map
    return [_tagging(tuple(zip(names, row, strict=True)), ending, tag_map) for ending, *row in cells], tags


def _marks(forms: Column) -> Array:
    """For each token, whether it is a stop, a closer or neither."""
    kinds = np.full(len(forms.values), _PLAIN, np.uint8)
    doubtful = np.flatnonzero(np.isin(forms.values.text[forms.values.offsets[:-1]], _FIRST_BYTES_OF_MARKS))
    texts = take_strings(forms.values, doubtful).tolist()
    kinds[doubtful] = [
        _CLOSER if text in CLOSERS else _PLAIN if text.strip(STOPS) else _STOP for text in texts
    ]
    return kinds[forms.ids]


def _after_stops(forms: Column, openers: Array) -> Array:
    """The tokens before which a sentence ends, if no tag marks it. There is one more, for a plain word."""
    marks = np.append(_marks(forms), _PLAIN)
    places = np.flatnonzero((marks != _CLOSER) | np.append(openers, False))
    found = np.zeros(len(marks), bool)
    found[places[1:]] = (marks[places[1:]] == _PLAIN) & (marks[places[:-1]] == _STOP)
    return found


def _table(grid: Grid, rows: Array, forms: Column, offsets: Array, reader: LineReader) -> TokenTable:
    columns, many = reader.columns, len(rows) // 8
    lemmas, endings = _split_lempos(_cells(grid, rows, columns.get("lempos"), many))
    lemmas = _cells(grid, rows, columns["lemma"], many) if "lemma" in columns else lemmas
    doubtful = contains_any(lemmas.values, b"|_-<@[")
    lemmas = Column(lemmas.ids, map_flagged(lemmas.values, vertical_lines.lemma_text, doubtful))
    cells, relations = (_cells(grid, rows, columns.get(name)) for name in ("head", "relation"))
    numbers = list(map(vertical_lines.head_of, cells.values.tolist()))
    require(None not in numbers)
    heads = np.array(numbers, np.int32)[cells.ids]
    require(np.maximum.reduceat(heads, offsets[:-1]) < np.diff(offsets))
    labels = Strings.of(label * (label not in vertical_lines.ABSENT) for label in relations.values.tolist())
    taggings, tags = _taggings(grid, rows, endings, reader)
    return TokenTable(
        Strings.concatenate([forms.values, lemmas.values, labels]),
        taggings,
        forms.ids,
        lemmas.ids + len(forms.values),
        np.full(len(rows), -1, np.int32),
        relations.ids + len(forms.values) + len(lemmas.values),
        tags,
        heads,
        np.ones(len(rows), bool),
        np.zeros(len(rows), bool),
        offsets,
    )


def _tags(grid: Grid, lines: Array, earlier: list[str]) -> tuple[Array, Column]:
    """Return those of some lines whose tags are not empty, and the tags. `earlier` ones are on line -1."""
    found = Column.of_spans(grid.text, grid.starts[lines], grid.stops[lines], 1 << 9)
    texts = map_flagged(found.values, str.strip, may_need_stripping(found.values))
    kept = (texts.text[texts.offsets[1:] - 2] != ord("/"))[found.ids]
    tags = Column(found.ids[kept], texts)
    lines = np.append(np.full(len(earlier), -1), lines[kept])
    return lines, stack_columns([Column.of(earlier), tags]) if earlier else tags


def _markup(
    grid: Grid, lines: Array, rows: Array, openings: Array, headings: list[Heading], reader: LineReader
) -> PlacedTags | None:
    """Place the tags on some lines before their rows. `openings` has the line of each new heading."""
    lines, tags = _tags(grid, lines[locate(openings, lines) < 0], reader.markup)
    tokens, documents = rows.searchsorted(lines), openings.searchsorted(lines)
    trailing = documents < openings.searchsorted(np.append(rows, len(grid.starts))[tokens])
    last = tags.take(trailing)
    needed = np.array(list(map(vertical_lines.is_needed_at_end, last.values.tolist())), bool)[last.ids]
    for document, tag in zip(documents[trailing][needed].tolist(), last.ids[needed].tolist(), strict=True):
        headings[document].end_tags.append(last.values[tag])
    reader.markup = tags.values.take(tags.ids[~trailing & (tokens == len(rows))]).tolist()
    placed = ~trailing & (tokens < len(rows))
    return PlacedTags(tokens[placed], tags.at(placed)) if placed.any() else None


def scan(block: Block, reader: LineReader) -> list[Run]:
    """Read a block by column. If it raises IrregularError, the reader is unchanged."""
    grid = Grid(block)
    kinds = _kinds(grid)
    rows, tags = np.flatnonzero(kinds == ROW), np.flatnonzero(kinds != ROW)
    require(len(rows) and grid.widths.take(rows).min() >= reader.width)
    forms = _cells(grid, rows, reader.columns["word"], len(rows) // 8)
    require(np.diff(forms.values.offsets) > 0)

    # From here on, `kinds` and `following` describe the lines that are no rows.
    kinds, following = kinds[tags], tags - np.arange(len(tags))
    switches = kinds >= SENTENCE_START
    states = np.append(reader.marked, kinds[switches] == SENTENCE_START)
    borders = switches | (kinds >= BLANK) & ~states[np.cumsum(switches)]
    marked = np.repeat(states, np.diff(following[switches], prepend=0, append=len(rows)))
    openers, paragraphs = np.zeros((2, len(rows) + 1), bool)
    openers[following[borders]] = openers[0] = True
    paragraphs[0] = reader.paragraph
    deciding = np.flatnonzero(borders & (kinds == BLOCK) | (kinds == DOCUMENT))
    deciding = deciding[np.diff(following[deciding], append=-1) != 0]  # the last before each row
    paragraphs[following[deciding]] = kinds[deciding] == BLOCK
    if not marked.all():
        # A block that ends at a full stop does so before a plain word.
        at_stop = not states[-1] and reader.columns["word"] == 0 and block.text[grid.starts[-1]] == ord(".")
        openers |= _after_stops(forms, openers[:-1]) & np.append(~marked, at_stop)
    require(openers[-1] or block.last)
    offsets = np.append(np.flatnonzero(openers[:-1]), len(rows))
    require(
        np.diff(offsets)
        <= np.where(marked[offsets[:-1]], limits.MAX_SENTENCE_TOKENS, LONGEST_UNMARKED_SENTENCE)
    )

    table = _table(grid, rows, forms, offsets, reader)
    table.paragraphs[:] = paragraphs[:-1]
    # Glue does not reach back over the end of a sentence.
    last_border = np.maximum.accumulate(np.where(borders, following, 0))
    table.spaced[following[(kinds == GLUE) & (following > last_border)] - 1] = False
    headings, firsts, openings, documents = [reader.heading], [0], [], kinds == DOCUMENT
    for line, sentence in zip(
        tags[documents].tolist(), offsets.searchsorted(following[documents]).tolist(), strict=True
    ):
        if reader.opens_document(*grid.line(line)):
            headings.append(reader.heading)
            firsts.append(sentence)
            openings.append(line)
    reader.marked, reader.paragraph = bool(states[-1]), bool(paragraphs[-1])
    markup = _markup(grid, tags[np.isin(kinds, MARKUP)], rows, np.array(openings, np.int64), headings, reader)
    return list(runs_between(replace(table, markup=markup), headings, firsts))
