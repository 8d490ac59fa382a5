"""The default recipe's weights for whole blocks of terms. `similarity.weights` defines them."""

import math

import numpy as np
from numba import float32, float64, int32, int64, uint64

from wordkin.arrays import Array
from wordkin.compiling import bits_of, float_of, kernel, prefetch

# The columns of the table of contexts.
LOG_SHARE, COUNT, LOG_COUNT = range(3)
LOGS = np.log(np.maximum(np.arange(4096.0), 1))
_LOG_TWO = math.log(2)
_AHEAD = 24


@kernel
def weigh_smoothly(
    counted: tuple[Array, Array, Array],
    table: Array,
    logs: Array,
    limits: tuple[float, float, int],
    room: Array,
    found: tuple[Array, Array, Array],
) -> None:
    """Keep each row's strongest contexts under `smilog`. A count of 0 in `table` asks for no evidence.

    `limits` gives the total of all counts, the least evidence, and how many contexts a row keeps.
    """
    offsets, contexts, counts = counted
    total, least_evidence, most = limits
    found_offsets, found_contexts, weights = found
    size, log_total = uint64(0), math.log(total)
    for row in range(len(offsets) - 1):
        first, entries, f_term = uint64(offsets[row]), offsets[row + 1] - offsets[row], 0
        for entry in range(entries):
            f_term += counts[first + uint64(entry)]
        log_term, share = math.log(f_term), f_term / total
        for entry in range(entries):
            coming = contexts[min(first + uint64(entry + _AHEAD), uint64(len(contexts) - 1))]
            prefetch(table, coming * table.shape[1] + COUNT)
            context, count = contexts[first + uint64(entry)], counts[first + uint64(entry)]
            if count < len(logs) - 1:
                log_f, log_more = logs[uint64(count)], logs[uint64(count + 1)]
            else:
                log_f, log_more = math.log(count), math.log(count + 1)
            weight = float32((log_f - log_term - table[context, LOG_SHARE]) * (log_more / _LOG_TWO))
            f, f_context = float64(count), table[context, COUNT]
            excess = f - share * max(f_context, f)
            mi = log_f - log_term - max(table[context, LOG_COUNT], log_f) + log_total
            evident = (excess > 0) & (2 * (f * mi - excess) > least_evidence) | (f_context == 0)
            room[uint64(entry)] = bits_of(weight) * uint64(evident & (weight > 0))
        # The least weight that stays, found bit by bit: each count is a few vector instructions.
        least, ties = int32(0), int64(0)
        for bit in range(30 if entries > most else -2, -2, -1):
            trial, above = int32(least | 1 << bit if bit >= 0 else least + 1), int32(0)
            for entry in range(entries):
                above = int32(above + int32(room[uint64(entry)] >= trial))
            if bit < 0:
                ties = int64(most - above if least else 0)
            elif above >= most:
                least = trial
        for entry in range(entries):
            bits = room[uint64(entry)]
            found_contexts[size], weights[size] = contexts[first + uint64(entry)], float_of(uint64(bits))
            tied = (bits == least) & (ties > 0)
            size += uint64((bits > least) | tied)
            ties -= tied
        found_offsets[row + 1] = size
