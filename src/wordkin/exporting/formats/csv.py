"""CSV for review in a spreadsheet, which opens it with its accents intact and its text inert."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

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


def _rows(pairs: SynonymTable) -> Iterator[Sequence[Cell]]:
    thesaurus, kinds = pairs.request.thesaurus, (*KINDS, "")
    labels = [(spreadsheet_cell(text), spreadsheet_cell(pos)) for text, pos in pairs.words.labels]
    whole, evidence = with_kinds(thesaurus, pairs.table), Evidence(thesaurus, pairs.words)
    for start in range(0, len(whole), _ROWS_AT_ONCE):
        checkpoint()
        table, ranks = (column[start : start + _ROWS_AT_ONCE] for column in (whole, pairs.ranks))
        figures = table["score"], table["confidence"]
        columns = table, ranks, *(np.where(np.isnan(each), "", each.astype(str)) for each in figures)
        for pair, rank, score, confidence in zip(*(column.tolist() for column in columns), strict=True):
            term, neighbor, _, _, kind, accepted = pair
            line = evidence.definition(term, neighbor) if kind == ABBREVIATION else evidence.example(neighbor)
            yield (
                *(*labels[term], *labels[neighbor], rank, score, ACCEPT if accepted else ""),
                *(kinds[kind], confidence, evidence.frequency(term), evidence.frequency(neighbor)),
                spreadsheet_cell(line),
            )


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
    writer.writerows(_rows(pairs))
    if not (options.accepted_only or options.new_only):
        writer.writerows(_rejected_rows(pairs))
    text.detach()


FORMAT = Format((".csv",), write)
