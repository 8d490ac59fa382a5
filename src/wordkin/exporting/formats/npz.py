"""The weighted term-by-context matrix, as `scipy.sparse.load_npz` reads it, with its labels beside it."""

import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import UsageError
from wordkin.exporting.formats import Format
from wordkin.exporting.request import Content, Request
from wordkin.exporting.words import Words

# NumPy pads every string of an array to the longest, so one runaway term could cost gigabytes.
LONGEST_LABEL = 100
_PAIR_OPTIONS = (
    "top",
    "kind",
    "min_score",
    "min_confidence",
    "mutual",
    "accepted_only",
    "new_only",
    "both_ways",
)


@dataclass(frozen=True)
class Matrix(Content):
    rows: Array  # of the thesaurus


def choose_rows(request: Request) -> Matrix:
    thesaurus, options = request.thesaurus, request.options
    if flags := options.changed_flags(*_PAIR_OPTIONS):
        raise UsageError(f"npz holds contexts, not pairs: options such as {flags[0]} do not apply.")
    words = Words.of(thesaurus)
    chosen = np.flatnonzero(words.chosen(thesaurus, options.terms, options.pos))
    rows = np.flatnonzero(words.usable(chosen, request.refusal))
    return Matrix(request, words, len(rows), None, None, rows)


def _labels(texts: Iterable[str | None]) -> Array:
    return np.array([(text or "")[:LONGEST_LABEL] for text in texts], str)


def write(chosen: Matrix, file: BinaryIO) -> None:
    """Write the rows. The columns are the contexts that they have, in the thesaurus's order."""
    thesaurus, rows = chosen.request.thesaurus, chosen.rows
    matrix = thesaurus.rows if len(rows) == len(thesaurus) else thesaurus.vectors.rows.take(rows)
    contexts, used = matrix.contexts, np.zeros(thesaurus.width, bool)
    used[contexts] = True
    terms = [thesaurus.label(row) for row in rows.tolist()]
    labels = thesaurus.context_labels(np.flatnonzero(used))
    arrays = {
        "format": np.array(b"csr"),
        "shape": np.array([len(rows), len(labels)]),
        "data": matrix.weights,
        "indices": (np.cumsum(used, dtype=np.int32) - 1)[contexts],
        "indptr": matrix.offsets,
        "frequencies": thesaurus.frequencies[rows],
    }
    for column, name in enumerate(("terms", "pos")):
        arrays[name] = _labels(label[column] for label in terms)
    for column, name in enumerate(("context_relations", "context_words", "context_pos")):
        arrays[name] = _labels(label[column] for label in labels)
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            # A fixed date keeps the bytes stable. Only the padded labels are worth compressing.
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_DEFLATED if array.dtype.kind == "U" else zipfile.ZIP_STORED
            with archive.open(member, "w", force_zip64=True) as stream:
                np.save(stream, array, allow_pickle=False)


FORMAT = Format((".npz",), write, choose=choose_rows)
