"""Builds a current index from an old one, through the indexer and the thesaurus builder."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, distinct, joined
from wordkin.errors import WordkinError
from wordkin.indexing.building import index_streams
from wordkin.indexing.tokenizing.lemmatizing import lemmatizer
from wordkin.lookup.index import Index
from wordkin.migration.old_index import OldIndex
from wordkin.migration.streams import Batch, text_batch, token_batch
from wordkin.options.thesaurus import Settings
from wordkin.options.words import WordOptions
from wordkin.reading.notes import Notes
from wordkin.similarity.building.stages import build_thesaurus
from wordkin.storage.files import DamagedIndexError
from wordkin.storage.manifest import Manifest
from wordkin.storage.writer import ResumableError
from wordkin.workers.memory_budget import MemoryShortageError, ShortageError, format_size, require_disk
from wordkin.workers.pool import Pool, map_threads, open_pool
from wordkin.workers.progress import advance, progress_bar

_MEMORY_PER_WORD, _MEMORY_PER_TOKEN = 120, 400


def _available(options: WordOptions, source: Path) -> WordOptions:
    """Turn --lemmas off if no lemmatizer is installed, so that the stored lemmas are kept."""
    try:
        if options.lemmas:
            lemmatizer(options)
    except WordkinError as error:
        warnings.warn(f"{source} keeps its old lemmas, as better ones cannot be made. {error}", stacklevel=1)
        return options.with_values(lemmas=False)
    return options


def _batch_borders(old: OldIndex, most_words: int) -> list[Array]:
    """Group the borders of the passages into batches that follow the old segments."""
    wanted = [
        np.linspace(start, stop, 2 + (stop - start) // most_words, dtype=np.int64)
        for start, stop in pairwise(old.bases.tolist())
    ]
    cuts = distinct(old.passage_starts.searchsorted(joined(wanted))).tolist()
    return [old.passage_starts[first : last + 1] for first, last in pairwise(cuts)]


def _batches(old: OldIndex, options: WordOptions, pool: Pool) -> Iterator[Batch]:
    read, per_word = (token_batch, _MEMORY_PER_TOKEN) if old.tokenized else (text_batch, _MEMORY_PER_WORD)
    threads = pool.budget.concurrency(per_word * int(np.diff(old.bases).max()))
    borders = _batch_borders(old, pool.budget.spare // (threads + 1) // per_word)
    batches = map_threads(lambda own: read(old, own, options), borders, threads, ahead=threads)
    for batch, own in zip(batches, borders, strict=True):
        yield batch
        advance(int(own[-1] - own[0]))


def _with_thesauri(index: Index, old: OldIndex, source: Path, pool: Pool) -> Manifest:
    """Rebuild each thesaurus with its settings. One whose settings no longer fit the corpus is dropped."""
    thesauri = {}
    for name, entry in old.manifest["thesauri"].items():
        settings = {"phrases": False} | entry["settings"]  # format 1 had none
        try:
            thesauri[name] = build_thesaurus(index, name, Settings(**settings), pool)
        except (ShortageError, ResumableError, DamagedIndexError):
            raise
        except WordkinError as error:
            warnings.warn(
                f"The thesaurus {name!r} of {source} is dropped, as it cannot be rebuilt. {error} "
                f"Its settings were: {settings}",
                stacklevel=1,
            )
    return replace(index.manifest, thesauri=thesauri)


def _rebuilt(source: Path, target: Path, pool: Pool) -> Manifest:
    old = OldIndex(source)
    require_disk(target, sum(path.stat().st_size for path in source.glob("*.wk")), "converting the index")
    options = WordOptions(**{key: value for key, value in old.manifest["settings"].items() if key != "rules"})
    types = old.manifest.get("field_types", {})
    declared = [f"{field}={kind['declared']}" for field, kind in types.items() if kind["declared"]]
    with progress_bar(f"Converting from format {old.version}", old.words, "word", pool.show_progress):
        batches = _batches(old, _available(options, source), pool)
        manifest = index_streams(target, batches, options, declared, pool, Notes())
    reading = old.manifest.get("reading", {})
    if options.parse or not old.tokenized:  # the old defaults, so that `add` reads a known source as before
        reading = {"strip_gutenberg": False, "strip_html": False, "fix_mojibake": False} | reading
    index = Index(target, replace(manifest, reading=reading))
    return _with_thesauri(index, old, source, pool)


def converted(source: Path, target: Path) -> Manifest:
    """Write the files of the converted index into `target`, and return the manifest to commit."""
    try:
        with open_pool() as pool:
            return _rebuilt(source, target, pool)
    except MemoryShortageError as error:
        _, needed, purpose = error.args
        raise ShortageError(
            f"{source} was made by an earlier wordkin and must be converted, but {purpose} needs more than "
            f"half of this machine's memory. Open it once on a machine with {format_size(2 * needed)}."
        ) from error
