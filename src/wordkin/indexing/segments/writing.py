"""Stores a stream as segments."""

import re
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, narrowed
from wordkin.indexing.segments.encoding_kernels import coded_words, packed_postings
from wordkin.indexing.segments.stream import Links, Stream
from wordkin.lookup.segment import LINK_BITS
from wordkin.storage.columns import Column, take_strings
from wordkin.storage.files import StoredFile, write_arrays
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import group_items, look_up

# Not compressed: a query reads these all over, or they would hardly shrink.
_PLAIN = re.compile(r"codes|run_shifts|piece\.spellings\.low|.*lead|.*\.positions|link\..*")


def _smallest(values: Array) -> Array:
    """Return whole numbers in the narrowest type that holds them."""
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    return values.astype(np.min_scalar_type(min(low, -high - 1) if low < 0 else high))


def _ids(column: Column) -> Array:
    return column.ids.astype(np.min_scalar_type(len(column.values)))  # with room to add one


def layer_arrays(name: str, terms: Array, by_word: Array, count: int) -> dict[str, Array]:
    """Return what a segment stores of a layer of `count` terms, given those of its spellings and words."""
    offsets, positions = packed_postings(*group_items(by_word, count), len(by_word))
    listed = terms[np.append(terms != np.arange(len(terms)), True).argmax() :]
    return {f"{name}.terms": listed, f"{name}.offsets": offsets, f"{name}.positions": positions}


def _link_arrays(links: Links) -> dict[str, Array]:
    bases = links.offsets[:: 1 << LINK_BITS]
    return {
        "link.bases": narrowed(bases),
        "link.offsets": _smallest(links.offsets - bases.repeat(1 << LINK_BITS)[: len(links.offsets)]),
        "link.steps": _smallest(links.steps),
        "link.relations": _ids(links.relations),
    }


def _spelling_order(forms: Array) -> Array:
    """Put each form's first spelling before all others, so that most have their form's number."""
    firsts = np.unique(forms, return_index=True)[1]
    return np.append(firsts, np.delete(np.arange(len(forms)), firsts))


def _arrays(stream: Stream) -> dict[str, Array]:
    codes, shifts, pieces = coded_words(stream.pieces, len(stream.spelling_of))
    order = _spelling_order(stream.layers["form"].ids)
    numbers = np.empty(len(order), np.int32)
    numbers[order] = np.arange(len(order))
    spellings = numbers.take(stream.spelling_of.take(pieces))
    arrays = {
        "codes": codes,
        "run_shifts": shifts,
        "piece.spellings.low": spellings.astype(np.uint16),
        "piece.spellings.high": (spellings >> 16).astype(np.uint8),
        "piece.gaps": _ids(stream.gaps).take(pieces),
        **take_strings(stream.spellings, order).arrays("spellings"),
        **stream.gaps.values.arrays("gaps"),
        "lead": np.frombuffer(stream.lead, np.uint8),
        "repeats_lead": np.array([stream.repeats_lead]),
        "sentence_starts": narrowed(stream.sentence_starts),
    }
    if annotations := stream.annotations:
        arrays["spelling.annotations"] = _ids(annotations).take(order)
        arrays |= annotations.values.arrays("annotations")
    for name, layer in stream.layers.items():
        by_word = look_up(layer.ids[stream.spelling_of], stream.pieces)
        arrays |= layer_arrays(name, layer.ids.take(order), by_word, len(layer.values))
    return arrays | _link_arrays(stream.links) if stream.links else arrays


def write_segment_arrays(folder: Path, arrays: dict[str, Array]) -> StoredFile:
    compressed = [key for key in arrays if not _PLAIN.fullmatch(key)]
    return write_arrays(folder, "segment", arrays, compressed=compressed)


def write_segment(folder: Path, stream: Stream) -> StoredFile:
    return write_segment_arrays(folder, _arrays(stream))


def write_segment_and_terms(folder: Path, stream: Stream) -> tuple[StoredFile, StoredFile]:
    """Write the segment, and a scratch file of its terms and their counts for the vocabulary."""
    arrays, terms = _arrays(stream), dict[str, Array]()
    for name, layer in stream.layers.items():
        terms |= layer.values.arrays(name) | {f"{name}.counts": np.diff(arrays[f"{name}.offsets"][:, 0])}
    relations = stream.links.relations if stream.links else Column(np.empty(0, np.int32), Strings.of([]))
    terms |= relations.values.arrays("relation")
    terms["relation.counts"] = np.bincount(relations.ids, minlength=len(relations.values))
    return write_segment_arrays(folder, arrays), write_arrays(folder, "terms", terms, scratch=True)
