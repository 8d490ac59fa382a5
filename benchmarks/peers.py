"""wordkin beside its peers, on any corpus: time, peak memory and quality."""

import argparse
import json
import signal
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import wordkin as library
from benchmarks.gold import quality
from benchmarks.indexing import index_with_tantivy
from benchmarks.measuring import Cost, measure, median, wordkin
from benchmarks.peer_runs import NEIGHBORS, WORD2VEC
from wordkin.lookup.index import Index
from wordkin.similarity.neighbors import similarities

PARTS = ("word2vec", "join", "approximate", "index")
Figures = dict[str, Any]


def write_tokens(index: Index, path: Path) -> None:
    """wordkin's own words, a sentence to a line."""
    vocabulary = index.vocabulary("form")
    words = np.array([word.replace(" ", "_") for word in vocabulary.keys.strings.tolist()], object)
    with path.open("w", encoding="utf-8") as file:
        for number in range(len(index.manifest.segments)):
            segment = index.segment(number)
            tokens = segment.translated("form", words[vocabulary.of_segment(number)])
            file.write(" ".join(np.insert(tokens, segment.sentence_starts.astype(np.int64), "\n")) + " ")


def show(name: str, cost: Cost, figures: Figures) -> Figures:
    figures = {"seconds": cost.wall, "peak MB": cost.peak >> 20} | figures
    cells = (f"{key} {round(value, 3):,}" for key, value in figures.items() if value is not None)
    print(f"{name:<18}{'; '.join(cells)}", flush=True)
    return figures


def build(sources: Sequence[Path], work: Path, options: argparse.Namespace) -> Figures:
    arguments = "--out", work / "index", "--overwrite", "--threads", options.threads
    command = wordkin("build", *sources, *arguments) if sources else wordkin("demo", *arguments)
    cost = median(measure(command) for _ in range(3))  # the median also leaves out compiling
    corpus = library.open(work / "index")
    thesaurus = corpus._thesaurus()
    figures = quality(
        options.gold,
        {thesaurus.label(row)[0]: count for row, count in enumerate(thesaurus.frequencies.tolist())},
        lambda word: [neighbor.term for neighbor in corpus.similar(word, top=NEIGHBORS).neighbors],
        lambda first, second: similarities(thesaurus, first, [second])[0] or 0,
    )
    rows = thesaurus.rows
    matrix = sparse.csr_matrix((rows.weights, rows.contexts, rows.offsets), (len(rows), thesaurus.width))
    sparse.save_npz(work / "matrix.npz", matrix, compressed=False)
    print(f"{thesaurus.index.words:,} words; a matrix of {matrix.nnz:,} entries; {options.threads} threads")
    return show("wordkin build", cost, {"terms": len(thesaurus), **figures})


def run(name: str, work: Path, threads: int, *arguments: object) -> Figures:
    command = [sys.executable, "-m", "benchmarks.peer_runs", name, work, threads, *arguments]
    try:
        cost = measure(command)
    except SystemExit as failure:
        if f"status {-signal.SIGALRM}" not in str(failure):
            raise
        print(f"{name:<18}stopped unfinished after {arguments[0]} seconds")
        return {"seconds": arguments[0], "stopped": True}
    return show(name, cost, json.loads(cost.output.splitlines()[-1]))


def speed_over(peer: str, ours: Figures, theirs: Figures) -> None:
    bound = "over " if "stopped" in theirs else ""
    print(f"Speed over {peer}: {bound}{theirs['seconds'] / ours['seconds']:.2f}\n", flush=True)


def plot(results: dict[str, Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, figures in results.items():
        point = figures["seconds"], figures["INVR"]
        axes.plot(*point, "o", color="#b5442e" if name == "wordkin" else "#44617b", markersize=8)
        axes.annotate(name, point, xytext=(8, -3), textcoords="offset points")
    axes.set(xlabel="Seconds to build (less is better)", ylabel="INVR (more is better)")
    axes.set_xlim(0, 1.25 * max(figures["seconds"] for figures in results.values()))
    axes.set_ylim(0, 1.1 * max(figures["INVR"] for figures in results.values()))
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def compare(sources: Sequence[Path], work: Path, options: argparse.Namespace) -> None:
    threads, ours = options.threads, build(sources, work, options)
    if "word2vec" in options.only:
        write_tokens(library.open(work / "index")._index(), work / "tokens.txt")
        peers = {name: run(name, work, threads, options.gold, options.epochs) for name in WORD2VEC}
        print(f"INVR over the better word2vec: {ours['INVR'] / max(p['INVR'] for p in peers.values()):.3f}")
        speed_over("CBOW's training alone", ours, peers["CBOW"])
        if options.plot:
            plot({"wordkin": ours} | {f"gensim {name}": peer for name, peer in peers.items()}, options.plot)
    if "join" in options.only:
        join, *others = (
            run(name, work, threads, 0) for name in ("exact cosine", "similaripy", "sparse_dot_topn")
        )
        speed_over("the faster sparse product", join, min(others, key=lambda peer: peer["seconds"]))
    if "approximate" in options.only:
        auto = run("auto jaccard", work, threads, 0)
        speed_over("pynndescent", auto, run("pynndescent", work, threads, options.limit))
    if "index" in options.only and sources and all(source.suffix == ".jsonl" for source in sources):
        cost = measure(wordkin("index", *sources, "--out", work / "plain", "--threads", threads))
        theirs = show("tantivy", index_with_tantivy(sources, work / "tantivy", threads), {})
        speed_over("tantivy", show("wordkin index", cost, {}), theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="raw text; none for the demo corpus")
    parser.add_argument("--gold", type=Path, required=True, help="a folder with synonyms.tsv and the like")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--epochs", type=int, default=5, help="word2vec gains from more on a small corpus")
    parser.add_argument("--limit", type=int, default=0, help="seconds after which to stop pynndescent")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        compare(options.sources, Path(work), options)


if __name__ == "__main__":
    main()
