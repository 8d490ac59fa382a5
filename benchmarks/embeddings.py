"""Trains one peer's word vectors, in a process of its own: python -m benchmarks.embeddings NAME WORK THREADS

It reads WORK/tokens.txt, writes WORK/NAME.vectors and prints the seconds of training alone.
"""

import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

MIN_COUNT = 5
PPMI = "PPMI with SVD"
GENSIM: dict[str, dict[str, Any]] = {
    "CBOW": {},
    "CBOW, 20 epochs": {"epochs": 20},
    "skip-gram": {"sg": 1, "window": 2, "vector_size": 300, "sample": 1e-4},
    "fastText": {"sg": 1, "sample": 1e-4, "alpha": 0.05},  # the defaults of the original program
}
PEERS = (*GENSIM, PPMI)


def _gensim(name: str, tokens: Path, threads: int) -> tuple[Any, float]:
    from gensim.models import FastText, KeyedVectors, Word2Vec

    # Reading a file by itself is gensim's fastest mode: no thread waits for Python.
    model = (FastText if name == "fastText" else Word2Vec)(
        workers=threads, min_count=MIN_COUNT, **GENSIM[name]
    )
    model.build_vocab(corpus_file=str(tokens))
    start = time.perf_counter()
    model.train(corpus_file=str(tokens), total_words=model.corpus_total_words, epochs=model.epochs)
    seconds, vectors = time.perf_counter() - start, KeyedVectors(model.vector_size)
    vectors.add_vectors(model.wv.index_to_key, model.wv.vectors)
    return vectors, seconds


def _ppmi(tokens: Path, threads: int) -> tuple[Any, float]:
    """Window 2, context counts to the power 0.75, and 300 axes weighted by the roots of their values."""
    from gensim.models import KeyedVectors
    from sklearn.utils.extmath import randomized_svd
    from threadpoolctl import threadpool_limits

    stream = tokens.read_text("utf-8").replace("\n", " \t \t ").split(" ")  # no window crosses two tabs
    words = [word for word, count in Counter(stream).most_common() if count >= MIN_COUNT and word.strip()]
    numbers = {word: number for number, word in enumerate(words)}
    text = np.array([numbers.get(word, -1) for word in stream if word], np.int32)
    del stream
    start, counts = time.perf_counter(), sparse.csr_matrix((len(words),) * 2, dtype=np.float32)
    for distance in (1, 2):
        pairs = np.array([text[:-distance], text[distance:]])
        pairs = pairs[:, (pairs >= 0).all(axis=0)]
        counts += sparse.csr_matrix((np.ones(pairs.shape[1], np.float32), pairs), counts.shape)
    table = (counts + counts.T).tocoo()
    totals = table.sum(axis=1).A1
    shares = totals**0.75 / (totals**0.75).sum()
    table.data = np.maximum(np.log(table.data / totals[table.row] / shares[table.col]), 0)
    table.eliminate_zeros()
    with threadpool_limits(threads):
        axes, values, _ = randomized_svd(table.tocsr(), 300, random_state=0)
    seconds, vectors = time.perf_counter() - start, KeyedVectors(len(values))
    vectors.add_vectors(words, axes * np.sqrt(values) + np.float32(1e-12))
    return vectors, seconds


def main() -> None:
    name, work, threads = sys.argv[1:]
    tokens = Path(work, "tokens.txt")
    vectors, seconds = _ppmi(tokens, int(threads)) if name == PPMI else _gensim(name, tokens, int(threads))
    vectors.save(str(Path(work, f"{name}.vectors")))
    print(seconds)


if __name__ == "__main__":
    main()
