"""The stages of a build that find each term's shortlist."""

import dataclasses
from functools import partial

from wordkin.similarity.building.build import Build
from wordkin.similarity.building.neighbor_files import (
    RerankFiles,
    SearchFiles,
    SearchTask,
    search_rows,
    unpack_tile,
    write_tile,
)
from wordkin.similarity.building.recall import measure_recall
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.methods import needs_tiles, query_blocks
from wordkin.similarity.search.sash import build_sash
from wordkin.similarity.search.tiles import tile_count
from wordkin.similarity.shortlist import candidate_count
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.weights import rounding_step
from wordkin.storage.files import StoredFile, concatenate_files, write_arrays
from wordkin.workers.progress import advance, progress_bar


def prepare_search(build: Build, width: int) -> SearchFiles:
    settings, step = build.settings, rounding_step(build.settings, build.terms.corpus_words)
    files = SearchFiles(build.files["vectors"], width, step, settings)
    tasks = [(files, tile) for tile in range(tile_count(files.open(build.folder).vectors))]
    if needs_tiles(settings):
        return dataclasses.replace(files, tiles=tuple(build.stage("Inverting", write_tile, tasks)))
    unpacked = concatenate_files(build.folder, "unpacked", build.stage("Unpacking", unpack_tile, tasks))
    files = dataclasses.replace(files, unpacked=unpacked)
    if settings.search == "sash":
        vectors = files.open(build.folder).vectors
        with progress_bar("Building SASH", len(vectors), "term", build.pool.show_progress):
            sash = build_sash(vectors, MEASURES[settings.measure], settings, build.needs.threads)
        build.files["sash"] = write_arrays(build.folder, "sash", sash.arrays())
    return dataclasses.replace(files, sash=build.files.get("sash"))


def _search(build: Build, files: SearchFiles, reranking: RerankFiles | None, count: int) -> None:
    terms, local = len(build.terms), files.tiles and not build.pool.cluster
    runs = files.open(build.folder).runs(count, build.needs.search_memory(count)) if local else []
    # Threads share the work of one run, or else each takes a block.
    inner, outer = (build.needs.threads, 1) if runs else (1, build.needs.threads)
    tasks = [
        SearchTask(files, build.files["terms"], reranking, rows, inner)
        for rows in runs or query_blocks(terms, count)
    ]
    parts = list[StoredFile]()
    with progress_bar("Searching", terms, "term", build.pool.show_progress):
        for task, receipt in zip(
            tasks, build.pool.resumable(search_rows, build.folder, tasks, outer), strict=True
        ):
            parts += receipt.files.values()
            advance(len(task.rows) if build.pool.cluster or receipt.facts.get("resumed") else 0)
    build.shortlists = RowFiles.of(build.folder, parts)


def find_neighbors(build: Build, files: SearchFiles, reranking: RerankFiles | None) -> None:
    settings, threads = build.settings, build.needs.threads
    count = min(candidate_count(settings, settings.neighbors), len(build.terms))
    band, recall = files.open(build.folder).automatic_band(count, build.terms.word_rows, threads)
    _search(build, dataclasses.replace(files, band=band), reranking, count)
    automatic = "banded" if band else "exact"
    build.facts |= {"search": automatic if settings.search == "auto" else settings.search, "recall": recall}
    if settings.search == "sash" or settings.canonical:
        lists_of = partial(build.shortlists.take, build.folder, "rows")
        build.facts["recall"] = measure_recall(
            Thesaurus(build.index, entry=build.entry()), threads, lists_of
        )[0]
