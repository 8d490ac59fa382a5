"""CSV that a spreadsheet opens with its accents intact and its text inert."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np

from wordkin.exporting.pairs import SynonymTable
from wordkin.exporting.review_sheet import ACCEPT, REJECT, Pair
from wordkin.results import Cell, spreadsheet_cell
from wordkin.stopping import checkpoint

COLUMNS = ("term", "pos", "neighbor", "neighbor_pos", "rank", "score", "decision")
_ROWS_AT_ONCE = 1 << 14


def _rows(pairs: SynonymTable) -> Iterator[Sequence[Cell]]:
    labels = [(spreadsheet_cell(text), spreadsheet_cell(pos)) for text, pos in pairs.words.labels]
    for start in range(0, len(pairs.table), _ROWS_AT_ONCE):
        checkpoint()
        part = slice(start, start + _ROWS_AT_ONCE)
        table = pairs.table[part]
        scores = np.where(np.isnan(table["score"]), "", table["score"].astype(str)).tolist()
        rows = zip(table.tolist(), pairs.ranks[part].tolist(), scores, strict=True)
        for (term, neighbor, _, accepted), rank, score in rows:
            yield *labels[term], *labels[neighbor], rank, score, ACCEPT if accepted else ""


def write(pairs: SynonymTable, file: BinaryIO, *, rejected: Iterable[Pair] = ()) -> None:
    """An empty decision is an unreviewed pair, so the file can be filled in and used as a review file."""
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows(_rows(pairs))
    for term, neighbor in sorted(rejected):
        writer.writerow([spreadsheet_cell(term), "", spreadsheet_cell(neighbor), "", "", "", REJECT])
    text.detach()
