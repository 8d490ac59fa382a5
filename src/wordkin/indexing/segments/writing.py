"""Stores a stream as segments."""

from pathlib import Path

import numpy as np

from wordkin.arrays import Array, narrowed
from wordkin.indexing.segments.stream import Stream
from wordkin.lookup.segment import PIECE_BYTES
from wordkin.storage.columns import Column
from wordkin.storage.files import StoredFile, write_arrays
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import group_items, look_up


def _packed(pieces: Array) -> Array:
    # One spare byte lets the last piece, like the others, be loaded as four and masked.
    packed = np.zeros(PIECE_BYTES * len(pieces) + 1, np.uint8)
    np.ndarray(len(pieces), "<u2", packed, 0, (PIECE_BYTES,))[:] = pieces
    packed[2::PIECE_BYTES] = pieces >> 16
    return packed


def _arrays(stream: Stream) -> dict[str, Array]:
    arrays = {
        "pieces": _packed(stream.pieces),
        "piece.spellings": stream.spelling_of.astype(np.uint32),
        "piece.gaps": stream.gaps.ids.astype(np.min_scalar_type(len(stream.gaps.values))),
        **stream.spellings.arrays("spellings"),
        **stream.gaps.values.arrays("gaps"),
        "lead": np.frombuffer(stream.lead, np.uint8),
        "repeats_lead": np.array([stream.repeats_lead]),
        "sentence_starts": narrowed(stream.sentence_starts),
    }
    if annotations := stream.annotations:
        arrays["spelling.annotations"] = annotations.ids.astype(np.min_scalar_type(len(annotations.values)))
        arrays |= annotations.values.arrays("annotations")
    for name, layer in stream.layers.items():
        by_word = look_up(layer.ids[stream.spelling_of], stream.pieces)
        offsets, positions = group_items(by_word, len(layer.values))
        arrays |= {f"{name}.terms": layer.ids, f"{name}.offsets": offsets, f"{name}.positions": positions}
    if links := stream.links:
        arrays |= {"link.offsets": narrowed(links.offsets), "link.steps": links.steps}
        arrays["link.relations"] = links.relations.ids
    return arrays


def write_segment(folder: Path, stream: Stream) -> StoredFile:
    return write_arrays(folder, "segment", _arrays(stream))


def write_segment_and_terms(folder: Path, stream: Stream) -> tuple[StoredFile, StoredFile]:
    """Write the segment, and a scratch file of its terms and their counts for the vocabulary."""
    arrays, terms = _arrays(stream), dict[str, Array]()
    for name, layer in stream.layers.items():
        terms |= layer.values.arrays(name) | {f"{name}.counts": np.diff(arrays[f"{name}.offsets"])}
    relations = stream.links.relations if stream.links else Column(np.empty(0, np.int32), Strings.of([]))
    terms |= relations.values.arrays("relation")
    terms["relation.counts"] = np.bincount(relations.ids, minlength=len(relations.values))
    return write_arrays(folder, "segment", arrays), write_arrays(folder, "terms", terms, scratch=True)
