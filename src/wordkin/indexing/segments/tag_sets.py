"""Stops tags from splitting a lemma: reduces Penn tags to word classes, and drops other inflectional tags."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wordkin.arrays import run_starts
from wordkin.indexing.segments.vocabulary_files import Terms, read_terms, united
from wordkin.indexing.segments.writing import layer_arrays, write_segment_arrays
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.reading.formats.annotated.tags import UNIVERSAL_TAGS
from wordkin.reading.notes import EXAMPLES_KEPT, Notes
from wordkin.storage.columns import Column, take_strings
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.manifest import SegmentEntry
from wordkin.storage.strings import Strings, padded
from wordkin.storage.table_kernels import intern_rows, intern_strings

# Penn tags mark inflection, which would cut one lemma into several terms.
_PENN_CLASSES = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS NP NPS",
    "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS",
    "VERB": " ".join(stem + ending for stem in ("VB", "VH", "VV") for ending in ("", *"DGNPZ")),
}
_WORD_CLASS = {tag: name for name, tags in _PENN_CLASSES.items() for tag in tags.split()}
_OTHER_PENN_TAGS = "CC CD DT EX FW IN IN/that LS MD PDT POS PP PP$ PRP PRP$ RP TO UH WDT WP WP$ WRB"
_KNOWN = frozenset([*UNIVERSAL_TAGS, *_OTHER_PENN_TAGS.split()])
# Below this share of the words, a tag set is taken to name word classes, as with "n", "adj" and "adv".
_SPLIT_SHARE = 0.01


def word_class(tag: str) -> str:
    return "".join(_WORD_CLASS.get(tag, tag).split())


def _tags(keys: Strings) -> Column:
    starts = np.flatnonzero(keys.text == ord(KEY_SEPARATOR)) + 1
    return Column.of_spans(padded(keys.text), starts, keys.offsets[1:], 1 << 8)


def _lemma_counts(folder: Path, term_files: Iterable[StoredFile], initials: set[str]) -> tuple[Terms, int]:
    """Return the counts of the lemmas whose tags have these initials, and the total of all lemmas."""
    tables, total = list[Terms](), 0
    for stored in term_files:
        keys, counts = read_terms(folder, "lemma", stored)
        tags = _tags(keys)
        wanted = np.flatnonzero(
            np.array([tag[:1] in initials for tag in tags.values.tolist()], bool)[tags.ids]
        )
        tables.append(Terms(take_strings(keys, wanted), counts[wanted]))
        total += int(counts.sum())
        # Uniting whenever the tables have doubled keeps both time and memory in step with the lemmas.
        if sum(len(table.strings) for table in tables) > 2 * len(tables[0].strings):
            tables = [united(tables)[0]]
    return united(tables)[0], total


def _inflecting_tags(folder: Path, term_files: Iterable[StoredFile], unknown: set[str]) -> list[str]:
    """List the tags of an unknown set that split lemmas with another tag, as VV0 does with VVZ."""
    (keys, counts), total = _lemma_counts(folder, term_files, {tag[:1] for tag in unknown})
    tags = _tags(keys)
    names, tag_starts = tags.values.tolist(), keys.offsets[1:] - np.diff(tags.values.offsets)[tags.ids]
    lemmas = Column.of_spans(padded(keys.text), keys.offsets[:-1], tag_starts, len(keys))
    # A family is one lemma under tags of one initial. All but its commonest member are split off.
    families = intern_rows([lemmas.ids, Column.of(name[:1] for name in names).ids[tags.ids]])[0]
    has_unknown = np.bincount(families, np.array([name in unknown for name in names])[tags.ids]) > 0
    order = np.lexsort((-counts, families))
    split = np.delete(order, run_starts(families[order]))
    split = split[has_unknown[families[split]]]
    if counts[split].sum() < _SPLIT_SHARE * total:
        return []
    split_tags = tags.at(split).in_order()
    commonest = np.argsort(-np.bincount(split_tags.ids, counts[split]), kind="stable")
    return split_tags.values.take(commonest).tolist()


def _without_tags(folder: Path, entry: SegmentEntry, terms: StoredFile) -> tuple[SegmentEntry, StoredFile]:
    segment, tables = Segment(Arrays(folder, entry.file), entry.words), Arrays(folder, terms)
    keys = Strings.load(tables, "lemma").tolist()
    numbers, lemmas = intern_strings(
        Strings.of(key.partition(KEY_SEPARATOR)[0] + KEY_SEPARATOR for key in keys)
    )
    by_spelling = numbers[segment.spelling_terms("lemma")]
    layer = layer_arrays("lemma", by_spelling, segment.translated("lemma", numbers), len(lemmas))
    counted = {**tables, **lemmas.arrays("lemma"), "lemma.counts": np.diff(layer["lemma.offsets"][:, 0])}
    return (
        SegmentEntry(write_segment_arrays(folder, {**segment.arrays, **layer}), entry.words),
        write_arrays(folder, "terms", counted, scratch=True),
    )


def _has_tags(keys: Strings) -> bool:
    return bool((keys.text[keys.offsets[1:] - 1] != ord(KEY_SEPARATOR)).any())


def with_whole_lemmas(
    folder: Path, previous: Index | None, new: Sequence[tuple[SegmentEntry, StoredFile]], notes: Notes
) -> Sequence[tuple[SegmentEntry, StoredFile]]:
    """Return the new segments, without parts of speech if those mark inflection or the index has none.

    Tag sets share tags, such as NN and VVD, so this is decided for all the words at once.
    """
    files = [terms for _, terms in new]
    columns = (_tags(Strings.load(Arrays(folder, terms), "lemma")) for terms in files)
    tags = {tag for column in columns for tag in column.values.tolist()} - {""}
    inflecting = [] if tags <= _KNOWN else _inflecting_tags(folder, files, tags - _KNOWN)
    examples = inflecting[:EXAMPLES_KEPT]
    if previous and _has_tags(previous.vocabulary("lemma").keys.strings):
        notes.add(
            "tags that split lemmas by inflection (--tag-map joins them)", *examples, count=len(inflecting)
        )
        return new
    if not inflecting and not (previous and tags):
        return new
    reason = (
        "tags left out of the lemmas, as they are neither Penn's nor UD's (--tag-map gives parts of speech)"
    )
    notes.add(
        "tags left out of the lemmas, as the index has none" if previous else reason,
        *examples,
        count=len(tags),
    )
    return [_without_tags(folder, *pair) for pair in new]
