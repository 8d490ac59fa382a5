"""The keywords of each function, for editors and type checkers.

`make keywords` writes this file from the declared options. Edit those instead.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from wordkin.corpus.front import Corpus


class Reading(TypedDict, total=False):
    input_format: str | None
    include: str | Iterable[str] | None
    exclude: str | Iterable[str] | None
    encoding: str | None
    encoding_errors: str | None
    fallback_encoding: str | None
    text_field: str | Iterable[str] | None
    id_field: str | None
    keep_field: str | Iterable[str] | None
    drop_field: str | Iterable[str] | None
    lines: str | None
    columns: str | None
    tag_map: str | PathLike[str] | Iterable[str | PathLike[str]] | None
    untagged: bool | None
    strip_html: bool | None
    strip_gutenberg: bool | None
    fix_mojibake: bool | None
    drop_lines: str | Iterable[str] | None
    metadata: str | PathLike[str] | None
    metadata_key: str | Iterable[str] | None
    name_pattern: str | None
    field_type: str | Iterable[str] | None
    skip_bad: bool | None


class Resource(TypedDict, total=False):
    threads: int | None
    memory: int | str | None
    scheduler: Any
    progress: bool | None


class Indexing(Reading, Resource, total=False):
    segment_words: int | None


class Add(Indexing, total=False):
    replace: bool | None
    strict: bool | None
    default_reading: bool | None
    entries: str | PathLike[str] | None


class Scoped(TypedDict, total=False):
    within: str | None
    where: str | Iterable[str] | None
    unit: str | None


class Spelling(TypedDict, total=False):
    ignore_accents: bool | None


class Affinity(Scoped, Spelling, total=False):
    ordered: bool | None
    baseline: str | None
    pos: str | None
    second_pos: str | None
    plot: str | PathLike[str] | None
    scheduler: Any


class Word(TypedDict, total=False):
    language: str | None
    tokens: str | None
    keep_case: bool | None
    dehyphenate: bool | None
    drop_repeated: bool | None
    parse: str | None
    lemmas: bool | None


class Index(Word, Indexing, total=False):
    overwrite: bool | None


class Search(TypedDict, total=False):
    measure: str | None
    search: str | None
    canonical: int | None
    seed: int | None
    sash_parents: int | None
    sash_children: int | None
    sash_order: str | None
    sash_query: str | None
    sash_width: int | None


class Settings(Search, total=False):
    preset: str | None
    contexts: str | None
    window: int | None
    unit: str | None
    where: str | Iterable[str] | None
    min_count: int | None
    context_min_count: int | None
    weight: str | None
    strongest: int | None
    rerank: bool | None
    model: str | PathLike[str] | None
    phrases: bool | None
    neighbors: int | None


class NamedSettings(Settings, total=False):
    name: str | None


class Build(Index, NamedSettings, total=False):
    pass


class SenseSource(TypedDict, total=False):
    name: str | None
    entries: str | PathLike[str] | None


class InSense(SenseSource, total=False):
    sense: int | str | None


class Changes(InSense, Spelling, total=False):
    where: str | Iterable[str] | None
    against: str | Iterable[str] | None
    min_count: int | None
    top: int | None
    all_words: bool | None
    pos: str | None


class Choose(TypedDict, total=False):
    method: str | None
    name: str | None
    unit: str | None


class Windowed(Scoped, total=False):
    window: int | None
    left: int | None
    right: int | None


class Collocates(Windowed, InSense, Spelling, total=False):
    measure: str | None
    min_count: int | None
    top: int | None
    by_relation: bool | None
    min_documents: int | None
    collocate_pos: str | Iterable[str] | None
    stop_list: str | PathLike[str] | Iterable[str] | None
    examples: int | None
    pos: str | None


class Compare(Spelling, total=False):
    top: int | None
    pos: str | None
    second_pos: str | None
    name: str | None
    unit: str | None


class Complete(TypedDict, total=False):
    unit: str | None


class Concordance(Windowed, InSense, Spelling, total=False):
    near: str | None
    distance: str | int | tuple[int, int] | None
    ordered: bool | None
    relation: str | None
    top: int | None
    offset: int | None
    width: int | None
    context: str | None
    sort: str | None
    seed: int | None
    fields: str | Iterable[str] | None
    matched: str | None
    rest: bool | None
    pos: str | None
    near_pos: str | None


class Pair(TypedDict, total=False):
    review: str | PathLike[str] | Iterable[str | PathLike[str]] | None
    accepted_only: bool | None
    new_only: bool | None
    both_ways: bool | None
    terms: str | Iterable[str] | None
    top: int | None
    kind: str | Iterable[str] | None
    min_score: float | None
    min_confidence: float | None
    mutual: bool | None
    stop_list: str | PathLike[str] | Iterable[str] | None
    pos: str | None
    name: str | None


class Evaluate(Pair, total=False):
    synonyms: str | PathLike[str] | Iterable[Sequence[object]] | None
    ratings: str | PathLike[str] | Iterable[Sequence[object]] | None
    choices: str | PathLike[str] | Iterable[Sequence[object]] | None
    blanks: str | PathLike[str] | Iterable[Sequence[object]] | None
    queries: str | PathLike[str] | Iterable[Sequence[object]] | None
    qrels: str | PathLike[str] | Iterable[Sequence[object]] | None
    recall: bool | None
    method: str | None
    threads: int | None
    unit: str | None


class Export(Pair, total=False):
    entries: str | PathLike[str] | None
    locale: str | Iterable[str] | None
    strict: bool | None


class Listing(Scoped, total=False):
    length: int | None
    pos: str | None
    stop_list: str | PathLike[str] | Iterable[str] | None
    memory: int | str | None


class Frequencies(Listing, InSense, Spelling, total=False):
    by: str | Iterable[str] | None
    bin: int | None
    min_count: int | None
    top: int | None
    dispersion: bool | None
    plot: str | PathLike[str] | None


class Info(TypedDict, total=False):
    values: str | None
    duplicates: bool | None


class Senses(SenseSource, Scoped, Spelling, total=False):
    top: int | None
    examples: int | None
    pos: str | None
    progress: bool | None


class Keep(Senses, total=False):
    labels: str | PathLike[str] | Iterable[Mapping[str, object]] | None
    forget: bool | None


class Keywords(Listing, total=False):
    against: str | Iterable[str] | None
    reference: str | PathLike[str] | Corpus | None
    reference_list: str | PathLike[str] | Mapping[str, int] | None
    reverse: bool | None
    measure: str | None
    min_count: int | None
    top: int | None


class Phrases(TypedDict, total=False):
    top: int | None
    min_count: int | None
    where: str | Iterable[str] | None
    unit: str | None


class Remove(Resource, total=False):
    where: str | Iterable[str] | None
    entries: str | PathLike[str] | None


class Serve(TypedDict, total=False):
    port: int | None
    host: str | None
    review: str | PathLike[str] | None
    entries: str | PathLike[str] | None
    name: str | None


class Similar(InSense, Spelling, total=False):
    top: int | None
    kind: str | Iterable[str] | None
    min_confidence: float | None
    pos: str | None
    unit: str | None


class Thesaurus(NamedSettings, Resource, total=False):
    delete: bool | None
