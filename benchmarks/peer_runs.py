"""One system's run, in a process of its own: python -m benchmarks.peer_runs NAME WORK THREADS ARGUMENT...

Each prints a JSON object with the seconds of its main step, without loading or compiling.
"""

import json
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks.gold import quality

NEIGHBORS = 100
WORD2VEC: dict[str, dict[str, Any]] = {
    "CBOW": {},
    "skip-gram": {"sg": 1, "window": 2, "vector_size": 300, "sample": 1e-4},
}


def word2vec(name: str, work: Path, threads: int, gold: str, epochs: str) -> dict[str, Any]:
    from gensim.models import Word2Vec

    # Reading a file by itself is gensim's fastest mode: no thread waits for Python.
    tokens, model = str(work / "tokens.txt"), Word2Vec(workers=threads, epochs=int(epochs), **WORD2VEC[name])
    model.build_vocab(corpus_file=tokens)
    start = time.perf_counter()
    model.train(corpus_file=tokens, total_words=model.corpus_total_words, epochs=model.epochs)
    seconds, vectors = time.perf_counter() - start, model.wv
    figures = quality(
        Path(gold),
        {word: vectors.get_vecattr(word, "count") for word in vectors.index_to_key},
        lambda word: [found for found, _ in vectors.most_similar(word, topn=NEIGHBORS)],
        lambda first, second: float(vectors.similarity(first, second)),
    )
    return {"seconds": seconds, "terms": len(vectors), **figures}


def _unit_rows(matrix: Any) -> Any:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1).A1)
    return sparse.diags(1 / np.maximum(lengths, 1e-30)).dot(matrix).astype(np.float32)


def _search(name: str, threads: int) -> Callable[[Any], Any]:
    """Peers count a row among its own neighbors, so they are asked for one more."""
    if name == "similaripy":
        import similaripy

        return lambda m: similaripy.cosine(m, k=NEIGHBORS + 1, num_threads=threads, verbose=False)
    if name == "sparse_dot_topn":
        from sparse_dot_topn import sp_matmul_topn

        return lambda m: sp_matmul_topn(
            unit := _unit_rows(m), unit.T.tocsr(), NEIGHBORS + 1, n_threads=threads
        )
    if name == "pynndescent":
        from pynndescent import NNDescent

        return lambda m: NNDescent(m, "braycurtis", n_neighbors=NEIGHBORS + 1, n_jobs=threads).neighbor_graph[
            0
        ]
    from wordkin import nearest_neighbors

    method, measure = name.split()
    return lambda m: nearest_neighbors(m, NEIGHBORS, measure, method, threads)[0]


def search(name: str, work: Path, threads: int, limit: str) -> dict[str, Any]:
    matrix, run = sparse.csr_matrix(sparse.load_npz(work / "matrix.npz")), _search(name, threads)
    run(matrix[-2000:])
    signal.alarm(int(limit))
    start = time.perf_counter()
    found = run(matrix)
    seconds = time.perf_counter() - start
    signal.alarm(0)
    if sparse.issparse(found):
        found = sparse.csr_matrix(found)
    return {
        "seconds": seconds,
        "recall": _recall(matrix, found, "cosine" if sparse.issparse(found) else name),
    }


def _recall(matrix: Any, found: Any, name: str) -> float:
    """Against a plain comparison of 200 rows with all rows. Any of a tie will do."""
    hits = wanted = 0
    totals, unit = matrix.sum(axis=1).A1, _unit_rows(matrix)
    for row in np.random.default_rng(0).choice(matrix.shape[0], 200).tolist():
        if "cosine" in name:
            scores = unit @ unit[row].toarray()[0]
        else:
            least = np.minimum(matrix.data, matrix[row].toarray()[0][matrix.indices])
            shared = sparse.csr_matrix((least, matrix.indices, matrix.indptr), matrix.shape).sum(axis=1).A1
            scores = shared / np.maximum(totals + totals[row] - shared, 1e-30)
        scores[row] = 0
        best = np.sort(scores[scores > 0])[-NEIGHBORS:]
        listed = found[row].indices if sparse.issparse(found) else found[row][found[row] >= 0]
        if len(best):
            hits += min(len(best), int(np.count_nonzero(scores[listed] >= best[0] * 0.9999)))
            wanted += len(best)
    return hits / wanted


if __name__ == "__main__":
    name, work, threads, *rest = sys.argv[1:]
    print(json.dumps((word2vec if name in WORD2VEC else search)(name, Path(work), int(threads), *rest)))
