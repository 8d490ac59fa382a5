"""The inner loops of the topic space and of re-ranking."""

from numba import float32, uint64

from wordkin.arrays import Array
from wordkin.compiling import kernel, prefetch, row_product

_LINE = 64  # bytes in a cache line


@kernel
def multiply(
    sparse: tuple[Array, Array, Array], dense: Array, scales: Array, first_row: int, product: Array
) -> None:
    """Add sparse rows times a matrix of bytes with a scale for each row, four entries at a pass."""
    offsets, contexts, weights = sparse
    for row in range(len(product)):
        entry, stop = offsets[first_row + row], offsets[first_row + row + 1]
        while entry + 4 <= stop:
            for coming in range(entry + 4, min(entry + 8, len(contexts))):
                for column in range(0, dense.shape[1], _LINE):
                    prefetch(dense, contexts[coming] * dense.shape[1] + column)
            a, b, c, d = contexts[entry], contexts[entry + 1], contexts[entry + 2], contexts[entry + 3]
            wa, wb = weights[entry] * scales[a], weights[entry + 1] * scales[b]
            wc, wd = weights[entry + 2] * scales[c], weights[entry + 3] * scales[d]
            for column in range(dense.shape[1]):
                first = wa * float32(dense[a, column]) + wb * float32(dense[b, column])
                second = wc * float32(dense[c, column]) + wd * float32(dense[d, column])
                product[row, column] += first + second
            entry += 4
        for last in range(entry, stop):
            context = contexts[last]
            weight = weights[last] * scales[context]
            for column in range(dense.shape[1]):
                product[row, column] += weight * float32(dense[context, column])


@kernel
def dot_products(vectors: Array, rows: Array, others: Array, products: Array) -> None:
    """Multiply pairs of vectors of bytes."""
    for pair in range(len(rows)):
        coming = others[min(pair + 8, len(rows) - 1)]
        for column in range(0, vectors.shape[1], _LINE):
            prefetch(vectors, coming * vectors.shape[1] + column)
        products[pair] = row_product(vectors, rows[pair], others[pair])


@kernel
def counts_apart(
    counted: tuple[Array, Array, Array],
    relations: int,
    pair: tuple[int, int],
    candidates: Array,
    table: Array,
    found: Array,
) -> None:
    """Add each candidate's count in a `pair` of relations. `table` has a zero for each context."""
    offsets, contexts, counts = counted
    for row in range(len(candidates)):
        entries = range(uint64(offsets[row]), uint64(offsets[row + 1]))
        for entry in entries:
            table[contexts[entry]] = counts[entry]
        for slot in range(candidates.shape[1]):
            first = max(candidates[row, slot], 0) * relations
            found[row, slot] += table[uint64(first + pair[0])]
            if pair[1] != pair[0]:
                found[row, slot] += table[uint64(first + pair[1])]
        for entry in entries:
            table[contexts[entry]] = 0
