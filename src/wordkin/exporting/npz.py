"""The weighted term-by-context matrix, as `scipy.sparse.load_npz` reads it, with its labels beside it."""

import zipfile
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.similarity.thesaurus import Thesaurus

# NumPy pads every string of an array to the longest, so one runaway term could cost gigabytes.
LONGEST_LABEL = 100


def _labels(texts: Iterable[str | None]) -> Array:
    return np.array([(text or "")[:LONGEST_LABEL] for text in texts], str)


def write(thesaurus: Thesaurus, rows: Array, file: BinaryIO) -> None:
    """The columns are the contexts that these rows have, in the thesaurus's order."""
    matrix = thesaurus.rows
    starts, stops = matrix.offsets[rows], matrix.offsets[rows + 1]
    entries = slice(None) if len(rows) == len(thesaurus) else expand_ranges(starts, stops)
    contexts, used = matrix.contexts[entries], np.zeros(thesaurus.width, bool)
    used[contexts] = True
    terms = [thesaurus.label(row) for row in rows.tolist()]
    labels = thesaurus.context_labels(np.flatnonzero(used))
    arrays = {
        "format": np.array(b"csr"),
        "shape": np.array([len(rows), len(labels)]),
        "data": matrix.weights[entries],
        "indices": (np.cumsum(used, dtype=np.int32) - 1)[contexts],
        "indptr": offsets_of(stops - starts),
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
