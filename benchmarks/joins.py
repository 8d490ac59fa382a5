"""One system's search of a matrix, in a process of its own: python -m benchmarks.joins NAME WORK THREADS

It prints a JSON object with its recall, and its seconds without loading or compiling.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

NEIGHBORS = 100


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
    from wordkin import nearest_neighbors

    return lambda m: nearest_neighbors(m, NEIGHBORS, "cosine", "exact", threads)[0]


def search(name: str, work: Path, threads: int) -> dict[str, Any]:
    matrix, run = sparse.csr_matrix(sparse.load_npz(work / "matrix.npz")), _search(name, threads)
    run(matrix[-2000:])
    start = time.perf_counter()
    found = run(matrix)
    seconds = time.perf_counter() - start
    if sparse.issparse(found):
        found = sparse.csr_matrix(found)
    return {"seconds": seconds, "recall": _recall(matrix, found)}


def _recall(matrix: Any, found: Any) -> float:
    """Against a plain comparison of 200 rows with all rows. Any of a tie will do."""
    hits = wanted = 0
    unit = _unit_rows(matrix)
    for row in np.random.default_rng(0).choice(matrix.shape[0], 200).tolist():
        scores = unit @ unit[row].toarray()[0]
        scores[row] = 0
        best = np.sort(scores[scores > 0])[-NEIGHBORS:]
        listed = found[row].indices if sparse.issparse(found) else found[row][found[row] >= 0]
        if len(best):
            hits += min(len(best), int(np.count_nonzero(scores[listed] >= best[0] * 0.9999)))
            wanted += len(best)
    return hits / wanted


if __name__ == "__main__":
    name, work, threads = sys.argv[1:]
    print(json.dumps(search(name, Path(work), int(threads))))
