"""Compares the searches.

`run` is the experiment of Gorman and Curran 2005: naive search, canonical contexts and SASH, beside the join.
`sizes` finds the neighbors of all terms by each search, for vocabularies of several sizes.
"""

import argparse
import dataclasses
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import search_sizes
from benchmarks.gold import synonyms_of
from benchmarks.search_sizes import recall_of
from wordkin.arrays import Array
from wordkin.evaluation.thesaurus_scoring import DEPTH, list_scores
from wordkin.lookup.index import Index
from wordkin.options.search import SearchOptions
from wordkin.options.thesaurus import PRESETS, Settings
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.stages import unsearched
from wordkin.similarity.profiles import Profile
from wordkin.similarity.search.join import join
from wordkin.similarity.search.pairwise import naive
from wordkin.similarity.search.sash import build_sash, search_sash
from wordkin.similarity.search.tiles import make_tile, tile_count
from wordkin.similarity.search.vectors import Found, Vectors
from wordkin.similarity.settings import settings_for
from wordkin.similarity.shortlist import candidate_count
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.storage.writer import writing
from wordkin.workers.pool import map_threads, open_pool

ORDERS = ("random", "sort", "fold:500", "fold:1000", "fold:1500")
CANONICAL = 100
_LEAST_SAMPLED = 30  # the frequency of the rarest headwords
COLUMNS = {
    "search": "",
    "DIRECT": ".2f",
    "P(1)": ".2f",
    "P(5)": ".2f",
    "P(10)": ".2f",
    "INVR": ".3f",
    "recall": ".2f",
    "comparisons": ",.0f",
    "ms": ".2f",
    "build s": ".1f",
    "orphans": ".0%",
    "top mean": ",.0f",
    "top median": ",.0f",
}
Figures = dict[str, Any]


class Experiment:
    """Every search gets the same vectors and the same queries: the headwords."""

    def __init__(
        self, thesaurus: Thesaurus, gold: dict[str, set[str]], terms: int | None, threads: int
    ) -> None:
        self.thesaurus, self.measure, self.threads = thesaurus, thesaurus.measure, threads
        self.count, self.headwords = candidate_count(thesaurus.settings, DEPTH), len(gold)
        pos = "NOUN" if thesaurus.index.has_lemmas else None
        asked = [(rows[0], gold[word]) for word in gold if (rows := thesaurus.rows_of(word, pos))]
        heads, self.gold = np.array([row for row, _ in asked]), [wanted for _, wanted in asked]
        self.rows, whole = np.arange(len(thesaurus)), thesaurus.vectors
        if terms:
            others = np.setdiff1d(np.flatnonzero(thesaurus.frequencies >= _LEAST_SAMPLED), heads)
            self.rows = np.union1d(heads, np.random.default_rng(0).permutation(others)[: terms - len(heads)])
        canonical = whole.canonical.take(self.rows) if whole.canonical else None
        self.canonical = Vectors(
            whole.rows.take(self.rows), whole.norms[self.rows], whole.width, canonical, whole.step
        )
        self.plain = dataclasses.replace(self.canonical, canonical=None)
        self.queries = self.rows.searchsorted(heads)
        self.exact: Array | None = None

    def _scored(self, name: str, search: Callable[[Array], Found]) -> Figures:
        search(self.queries[:1])
        start = time.perf_counter()
        found = search(self.queries)
        figures: Figures = {"search": name, "ms": (time.perf_counter() - start) * 1000 / len(self.queries)}
        lists, scores = [], []
        for query, terms, weights, gold in zip(
            self.queries, found.terms, found.scores, self.gold, strict=True
        ):
            profile = Profile.of_row(self.thesaurus, int(self.rows[query]))
            best = profile.shortlist(np.where(terms >= 0, self.rows[terms], -1), weights, DEPTH)
            rows, final = best["rows"][0], best["scores"][0]
            lists.append(list_scores([self.thesaurus.label(row)[0] for row in rows[rows >= 0]], gold))
            scores.append(final)
        self.exact = np.array(scores) if self.exact is None else self.exact
        means = (np.sum(lists, axis=0) / self.headwords).tolist()
        figures |= dict(zip(("INVR", "DIRECT", "P(1)", "P(5)", "P(10)"), means, strict=True))
        comparisons = found.comparisons and found.comparisons / len(self.queries)
        return figures | {"recall": recall_of(np.array(scores), self.exact), "comparisons": comparisons}

    def baselines(self) -> Iterator[Figures]:
        for name, vectors in (("naive", self.plain), ("naive, canonical", self.canonical)):
            yield self._scored(name, lambda terms, v=vectors: naive(v, terms, self.measure, self.count))
        start = time.perf_counter()
        tiles = list(
            map_threads(
                lambda n: make_tile(self.plain, n, self.measure), range(tile_count(self.plain)), self.threads
            )
        )
        built = {"build s": time.perf_counter() - start}
        yield built | self._scored(
            "exact join", lambda terms: join(self.plain, terms, tiles.__getitem__, self.measure, self.count)
        )

    def sash(self, order: str, children: int, canonical: bool, widths: list[int]) -> Iterator[Figures]:
        vectors, options = self.canonical if canonical else self.plain, SearchOptions(search="sash")
        options = options.with_values(sash_order=order, sash_parents=children // 4)
        start = time.perf_counter()
        sash = build_sash(vectors, self.measure, options, self.threads)
        seconds = time.perf_counter() - start
        top = np.diff(vectors.rows.offsets)[sash.order[: sash.borders[3]]]
        built = {"build s": seconds, "orphans": sash.orphan_seconds / seconds}
        built |= {"top mean": top.mean().item(), "top median": np.median(top).item()}
        for width in widths:
            shaped = options.with_values(sash_width=width)
            name = f"SASH {order}, c = {children}" + ", canonical" * canonical
            name += f", width {width}" * (width > DEPTH)
            yield built | self._scored(
                name, lambda terms, o=shaped: search_sash(sash, vectors, terms, self.measure, o, self.count)
            )


def run(options: argparse.Namespace) -> None:
    with open_pool(options.threads) as pool, writing(options.index, "benchmark") as writer:
        assert writer.previous
        index = Index(options.index, writer.previous)
        settings = settings_for(index, Settings(preset=options.preset, canonical=CANONICAL))
        thesaurus = unsearched(Build(index, settings, pool))
        experiment = Experiment(thesaurus, synonyms_of(options.synonyms), options.terms, options.threads)
        title = f"{settings.contexts.capitalize()} contexts, {options.preset} recipe"
        title += f", {len(experiment.rows):,} terms"
        print(f"{title}; {len(experiment.queries)} queries\n")
        print(f"| {' | '.join(COLUMNS)} |\n| --- |{' ---: |' * (len(COLUMNS) - 1)}")
        grid = product((False, True), options.orders, options.children)
        searches = (experiment.sash(order, c, canonical, options.widths) for canonical, order, c in grid)
        for search in (experiment.baselines(), *searches):
            for figures in search:
                cells = (
                    "" if figures.get(key) is None else f"{figures[key]:{form}}"
                    for key, form in COLUMNS.items()
                )
                print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    running, sizing = commands.add_parser("run"), commands.add_parser("sizes")
    running.add_argument("index", type=Path, help="it is left as it was")
    running.add_argument("synonyms", type=Path)
    running.add_argument("--preset", choices=list(PRESETS), default="classic")
    running.add_argument("--terms", type=int, help="search among the headwords and a sample of other terms")
    running.add_argument("--orders", nargs="+", default=ORDERS)
    running.add_argument("--children", nargs="+", type=int, default=[16, 32, 64, 128])
    running.add_argument("--widths", nargs="+", type=int, default=[DEPTH])
    running.add_argument("--threads", type=int, default=2, help="for building; queries use one")
    running.set_defaults(command=run)
    sizing.add_argument("index", type=Path, help="with a thesaurus")
    sizing.add_argument("--terms", nargs="+", type=int, default=[50_000, 200_000, 1_000_000])
    sizing.add_argument(
        "--sash-terms", type=int, default=1_000_000, help="the most for which a SASH is built"
    )
    sizing.add_argument("--min-count", type=int, help="count anew with this cutoff, for more terms")
    sizing.add_argument("--threads", type=int, default=2)
    sizing.set_defaults(command=search_sizes.compare)
    options = parser.parse_args()
    options.command(options)


if __name__ == "__main__":
    main()
