"""Stops tags from splitting a lemma: reduces Penn tags to word classes, and drops other inflectional tags."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wordkin.indexing.segments.writing import layer_arrays, write_segment_arrays
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.reading.formats.annotated.tags import UNIVERSAL_TAGS
from wordkin.reading.notes import EXAMPLES_KEPT, Notes
from wordkin.storage.columns import Column
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.manifest import SegmentEntry
from wordkin.storage.strings import Strings, padded
from wordkin.storage.table_kernels import intern_strings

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


def _lemma_counts(
    folder: Path, term_files: Iterable[StoredFile], initials: set[str]
) -> tuple[Counter[str], int]:
    """Return the counts of the lemmas whose tags have these initials, and the total of all lemmas."""
    counts, total = Counter[str](), 0
    for stored in term_files:
        arrays = Arrays(folder, stored)
        keys, sizes = Strings.load(arrays, "lemma"), arrays["lemma.counts"]
        tags = _tags(keys)
        wanted = np.flatnonzero(
            np.array([tag[:1] in initials for tag in tags.values.tolist()], bool)[tags.ids]
        )
        counts.update(dict(zip(keys.take(wanted).tolist(), sizes[wanted].tolist(), strict=True)))
        total += int(sizes.sum())
    return counts, total


def _inflecting_tags(folder: Path, term_files: Iterable[StoredFile], unknown: set[str]) -> list[str]:
    """List the tags of an unknown set that split lemmas with another tag, as VV0 does with VVZ."""
    counts, total = _lemma_counts(folder, term_files, {tag[:1] for tag in unknown})
    families, split = defaultdict[tuple[str, str], Counter[str]](Counter), Counter[str]()
    for key, count in counts.items():
        lemma, _, tag = key.partition(KEY_SEPARATOR)
        families[lemma, tag[:1]][tag] = count
    for tags in families.values():
        if len(tags) > 1 and not tags.keys() <= _KNOWN:
            split.update(dict(tags.most_common()[1:]))
    return [tag for tag, _ in split.most_common()] if split.total() >= _SPLIT_SHARE * total else []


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
