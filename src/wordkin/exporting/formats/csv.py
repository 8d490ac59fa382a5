"""CSV for review in a spreadsheet, which opens it with its accents intact and its text inert."""

import csv
import io
from collections.abc import Iterator, Sequence
from functools import cache
from typing import BinaryIO

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.exporting.candidates import ABBREVIATION, with_kinds
from wordkin.exporting.evidence import Evidence
from wordkin.exporting.formats import Format
from wordkin.exporting.pairs import SynonymTable
from wordkin.exporting.review_sheet import ACCEPT, REJECT
from wordkin.options.similarity import KINDS
from wordkin.results import Cell, spreadsheet_cell
from wordkin.stopping import checkpoint

COLUMNS = (
    *("term", "pos", "neighbor", "neighbor_pos", "rank", "score", "decision"),
    *("kind", "confidence", "term_frequency", "neighbor_frequency", "example"),
)
_ROWS_AT_ONCE = 1 << 14
_LINE_END = "\r\n"


def _joined(*cells: Cell) -> str:
    """Return several cells as CSV, quoted and disarmed."""
    line = io.StringIO()
    csv.writer(line).writerow(map(spreadsheet_cell, cells))
    return line.getvalue().removesuffix(_LINE_END)


def _figures(values: Array) -> list[str]:
    known, places = np.unique(values, return_inverse=True)
    texts: list[str] = np.where(np.isnan(known), "", known.astype(str)).astype(object)[places].tolist()
    return texts


def _lines(pairs: SynonymTable) -> Iterator[str]:
    """Yield the rows, many at a time. A word's cells are quoted only once, as that takes most of the time."""
    thesaurus, kinds = pairs.request.thesaurus, (*KINDS, "")
    whole, evidence = with_kinds(thesaurus, pairs.table), Evidence(thesaurus, pairs.words)
    defined = whole["kind"] == ABBREVIATION
    definitions = evidence.definitions(whole[["term", "neighbor"]][defined].tolist())
    examples = evidence.examples(distinct(whole["neighbor"][~defined]))
    label, frequency = cache(lambda row: _joined(*pairs.words.labels[row])), cache(evidence.frequency)
    ending = cache(lambda row, example: _joined(frequency(row), example) + _LINE_END)
    for start in range(0, len(whole), _ROWS_AT_ONCE):
        checkpoint()
        table, ranks = (column[start : start + _ROWS_AT_ONCE] for column in (whole, pairs.ranks))
        columns = table.tolist(), ranks.tolist(), _figures(table["score"]), _figures(table["confidence"])
        lines = []
        for (term, neighbor, _, _, kind, accepted), rank, score, confidence in zip(*columns, strict=True):
            example = definitions.get((term, neighbor)) if kind == ABBREVIATION else examples.get(neighbor)
            lines.append(
                f"{label(term)},{label(neighbor)},{rank},{score},{ACCEPT if accepted else ''},{kinds[kind]},"
                f"{confidence},{frequency(term)},{ending(neighbor, example)}"
            )
        yield "".join(lines)


def _rejected_rows(pairs: SynonymTable) -> Iterator[Sequence[Cell]]:
    for (term, neighbor), decision in sorted(pairs.request.decisions.items()):
        if decision == REJECT:
            cells = {"term": term, "neighbor": neighbor, "decision": REJECT}
            yield [spreadsheet_cell(cells.get(column, "")) for column in COLUMNS]


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    """Write the pairs, and then the rejected ones: once filled in, this is the next review file."""
    text, options = io.TextIOWrapper(file, encoding="utf-8-sig", newline=""), pairs.request.options
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    text.writelines(_lines(pairs))
    if not (options.accepted_only or options.new_only):
        writer.writerows(_rejected_rows(pairs))
    text.detach()


FORMAT = Format((".csv",), write)
