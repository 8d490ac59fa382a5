"""The columns of the CSV export, typed, with the text exactly as it is stored."""

from typing import BinaryIO

import numpy as np

from wordkin.errors import import_extra
from wordkin.exporting.pairs import SynonymTable
from wordkin.exporting.review_sheet import ACCEPT
from wordkin.exporting.spreadsheet import COLUMNS


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    labels = [arrow.array(column, arrow.string()) for column in zip(*pairs.words.labels, strict=True)]
    table = {
        name: np.ascontiguousarray(pairs.table[name]) for name in ("term", "neighbor", "score", "accepted")
    }
    columns = [
        *(label.take(table[side]) for side in ("term", "neighbor") for label in labels),
        arrow.array(pairs.ranks, arrow.int32()),
        arrow.array(table["score"], mask=np.isnan(table["score"])),
        arrow.array([None, ACCEPT]).take(table["accepted"].astype(np.int8)),
    ]
    parquet.write_table(arrow.table(columns, names=COLUMNS), file)
