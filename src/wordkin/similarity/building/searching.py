"""The stages of a build that find each term's shortlist."""

import dataclasses
from functools import partial

from wordkin.similarity.building.build import Build
from wordkin.similarity.building.neighbor_files import (
    RerankFiles,
    SearchFiles,
    SearchTask,
    search_rows,
    write_tile,
)
from wordkin.similarity.building.recall import measure_recall
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.join import tile_count
from wordkin.similarity.search.methods import LEAST_RECALL, needs_tiles, query_blocks, query_runs
from wordkin.similarity.search.sash import build_sash
from wordkin.similarity.shortlist import candidate_count
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.files import StoredFile, write_arrays
from wordkin.workers.progress import advance, progress_bar


def prepare_search(build: Build, width: int) -> SearchFiles:
    settings, files = build.settings, SearchFiles(build.files["vectors"], width, build.settings)
    vectors = files.open(build.folder).vectors
    if settings.search == "sash":
        with progress_bar("Building SASH", len(vectors), "term", build.pool.show_progress):
            sash = build_sash(vectors, MEASURES[settings.measure], settings, build.needs.threads)
        build.files["sash"] = write_arrays(build.folder, "sash", sash.arrays())
        return dataclasses.replace(files, sash=build.files["sash"])
    if needs_tiles(settings):
        tiles = build.stage("Inverting", write_tile, [(files, tile) for tile in range(tile_count(vectors))])
        files = dataclasses.replace(files, tiles=tuple(tiles))
    return files


def _search(build: Build, files: SearchFiles, reranking: RerankFiles | None) -> None:
    terms, count = len(build.terms), candidate_count(build.settings, build.settings.neighbors)
    local = files.tiles and not build.pool.cluster
    runs = query_runs(terms, min(count, terms), build.needs.search_memory(min(count, terms))) if local else []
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


def _recall(build: Build) -> float | None:
    lists_of = partial(build.shortlists.take, build.folder, "rows")
    return measure_recall(Thesaurus(build.index, entry=build.entry()), build.needs.threads, lists_of)[0]


def find_neighbors(build: Build, files: SearchFiles, reranking: RerankFiles | None) -> None:
    settings = build.settings
    count = candidate_count(settings, settings.neighbors)
    if band := files.open(build.folder).automatic_band(count, build.terms.word_rows):
        _search(build, dataclasses.replace(files, band=band), reranking)
        if (recall := _recall(build) or 0) >= LEAST_RECALL:
            build.facts |= {"search": "banded", "recall": recall}
            return
    _search(build, files, reranking)
    build.facts["search"] = "exact" if settings.search == "auto" else settings.search
    if settings.search == "sash" or settings.canonical:
        build.facts["recall"] = _recall(build)
