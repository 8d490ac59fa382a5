"""The pairs as a typed table, with their text exactly as it is stored."""

from typing import BinaryIO

import numpy as np

from wordkin.errors import import_extra
from wordkin.exporting.candidates import with_kinds
from wordkin.exporting.formats import Format
from wordkin.exporting.pairs import SynonymTable
from wordkin.exporting.review_sheet import ACCEPT
from wordkin.options.similarity import KINDS


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    texts, tags = (arrow.array(column, arrow.string()) for column in zip(*pairs.words.labels, strict=True))
    judged = with_kinds(pairs.request.thesaurus, pairs.table)
    table = {name: np.ascontiguousarray(judged[name]) for name in judged.dtype.names or ()}
    columns = {
        "term": texts.take(table["term"]),
        "pos": tags.take(table["term"]),
        "neighbor": texts.take(table["neighbor"]),
        "neighbor_pos": tags.take(table["neighbor"]),
        "rank": arrow.array(pairs.ranks, arrow.int32()),
        "score": arrow.array(table["score"], mask=np.isnan(table["score"])),
        "decision": arrow.array([None, ACCEPT]).take(table["accepted"].astype(np.int8)),
        "kind": arrow.array(KINDS).take(arrow.array(table["kind"], mask=table["kind"] < 0)),
        "confidence": arrow.array(table["confidence"], mask=np.isnan(table["confidence"])),
    }
    parquet.write_table(arrow.table(columns), file)


FORMAT = Format((".parquet",), write)
