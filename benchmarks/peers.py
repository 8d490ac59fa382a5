"""wordkin beside its peers, on any corpus: time, peak memory and quality."""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import wordkin as library
from benchmarks.embeddings import PEERS
from benchmarks.gold import quality
from benchmarks.joins import NEIGHBORS
from benchmarks.measuring import Cost, measure, median, wordkin
from wordkin.lookup.index import Index
from wordkin.similarity.neighbors import similarities

PARTS = (*PEERS, "join")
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
    thesaurus = corpus.snapshot().thesaurus()
    figures = quality(
        options.gold,
        set(thesaurus.texts(np.arange(len(thesaurus)))),
        lambda word: [neighbor.term for neighbor in corpus.similar(word, top=NEIGHBORS).neighbors],
        lambda first, second: similarities(thesaurus, first, [second])[0] or 0,
    )
    rows = thesaurus.rows
    matrix = sparse.csr_matrix((rows.weights, rows.contexts, rows.offsets), (len(rows), thesaurus.width))
    sparse.save_npz(work / "matrix.npz", matrix, compressed=False)
    print(f"{thesaurus.index.words:,} words; a matrix of {matrix.nnz:,} entries; {options.threads} threads")
    return show("wordkin build", cost, {"terms": len(thesaurus), **figures})


def embedded(name: str, work: Path, options: argparse.Namespace) -> Figures:
    from gensim.models import KeyedVectors

    cost = measure([sys.executable, "-m", "benchmarks.embeddings", name, work, options.threads])
    vectors = KeyedVectors.load(str(work / f"{name}.vectors"))
    figures = quality(
        options.gold,
        vectors.key_to_index,
        lambda word: [found for found, _ in vectors.most_similar(word, topn=NEIGHBORS)],
        lambda first, second: float(vectors.similarity(first, second)),
    )
    return show(name, cost, {"seconds": float(cost.output.split()[-1]), **figures})


def joined(name: str, work: Path, threads: int) -> float:
    cost = measure([sys.executable, "-m", "benchmarks.joins", name, work, threads])
    return float(show(name, cost, json.loads(cost.output.splitlines()[-1]))["seconds"])


def compare(sources: Sequence[Path], work: Path, options: argparse.Namespace) -> None:
    ours = build(sources, work, options)
    write_tokens(library.open(work / "index").snapshot().index, work / "tokens.txt")
    for name in options.only:
        if name == "join":
            own, *others = (
                joined(n, work, options.threads) for n in ("wordkin", "similaripy", "sparse_dot_topn")
            )
            print(f"  Speed over the faster sparse product: {min(others) / own:.2f}", flush=True)
        else:
            print(
                f"  Speed over it: {embedded(name, work, options)['seconds'] / ours['seconds']:.2f}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, help="raw text; none for the demo corpus")
    parser.add_argument("--gold", type=Path, required=True, help="a folder with synonyms.tsv and the like")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        compare(options.sources, Path(work), options)


if __name__ == "__main__":
    main()
