"""The inner loops of the inverted join: one group of queries against one tile of terms.

A key is a score's bits, and below them the complement of a term's number: the larger, the better.
"""

import numpy as np
from numba import float32, int32, int64, uint64

from wordkin.arrays import Array
from wordkin.compiling import bits_of, eight, float_of, helper, kernel, lowest_bit, prefetch
from wordkin.similarity.search.instructions import COPIED, LANES, add_dense, copy_shares, reaching

UNION, TOTAL, MEAN, LENGTHS = range(4)
AHEAD = 8  # lists between asking for one and reading it
QUEUED = 256  # entries of lists that wait to be added, in the fastest cache
_SLACK = np.float32(0.9999)  # so that rounding in a bound never hides a neighbor
_LOW = 0xFFFFFFFF
_ONE = np.uint64(1)
Arrays = tuple[Array, ...]


@kernel
def match_lists(contexts: Array, tile_contexts: Array, tile_lists: Array, lists: Array) -> None:
    """For each of the queries' contexts, note where its list lies in the tile. Both are sorted."""
    ours = theirs = uint64(0)
    while ours < uint64(len(contexts)) and theirs < uint64(len(tile_contexts)):
        context, other = contexts[ours], tile_contexts[theirs]
        lists[ours] = tile_lists[theirs] & -int64(context == other)
        ours += uint64(context <= other)
        theirs += uint64(context >= other)


@helper
def _cutoff(values: Array, row: int, low: int, count: int) -> int:
    """Return a number that `count` of a row's values exceed, or a few more. It is `low` at the least."""
    high = values[row, 0]
    for slot in range(values.shape[1]):
        high = max(high, values[row, slot])
    while high - low > 1:  # each count is a few vector instructions
        middle, above = values.dtype.type(low + (high - low >> 1)), values.dtype.type(0)
        for slot in range(values.shape[1]):
            above = values.dtype.type(above + (values[row, slot] > middle))
        if above < count:
            high = middle
        elif above > count + (count >> 4):
            low = middle
        else:
            return middle
    return low


@helper
def _slope(floor: int, divisor: int, slopes: Array) -> float:
    """Return the share of its norms' sum or product that a pair's overlap must exceed to reach a key."""
    score = float_of(uint64(floor >> 32)) * _SLACK
    slope = score / (1 + score) if divisor == UNION else score / 2 if divisor == MEAN else score
    return slope * 65536 if slopes.itemsize == 2 else slope


@kernel
def _keep_best(best: Arrays, row: int, count: int, divisor: int) -> None:
    """Raise the floor of a full row, so that little more than its `count` best keys stay."""
    keys, sizes, floors, slopes = best
    floor, size = _cutoff(keys, row, floors[row], count), uint64(0)
    for slot in range(0, keys.shape[1], 8):
        for key in eight(keys, row * keys.shape[1] + slot):
            keys[uint64(row), size] = key
            size += uint64(key > floor)
    sizes[row], floors[row], slopes[row] = size, floor, _slope(floor, divisor, slopes)


@helper
def _score_bits(shared: float, norm: float, other_norm: float, divisor: int) -> int:
    """Return the bits of a pair's score. Weights in steps give the same, as the step cancels."""
    overlap, first, second = float32(shared), float32(norm), float32(other_norm)
    size = first * second if divisor == LENGTHS else first + second
    size = size - overlap if divisor == UNION else size * float32(0.5) if divisor == MEAN else size
    return int64(bits_of(overlap / size if overlap > 0 else float32(0)))


@kernel
def _first_floor(sums: Array, norm: float, norms: Array, divisor: int, count: int, scores: Array) -> int:
    """Return a floor that `count` keys exceed, from a whole tile. Each score is the best of several."""
    scores[:] = 0
    for start in range(0, len(sums), scores.shape[1]):
        for slot in range(scores.shape[1]):
            member = uint64(start + slot)
            scores[0, slot] = max(
                scores[0, slot], int32(_score_bits(sums[member], norm, norms[member], divisor))
            )
    return _cutoff(scores, 0, 0, count) << 32


@helper
def add_up(queries: Arrays, query: int, lists: Array, tile: Arrays, overlap: int, room: Arrays) -> None:
    """Set the sums to a query's overlap with each of the tile's terms.

    A list is its start (high half) and length (low half). With length 0 it is a dense row, and starts count
    from 1. Floats are added in context order, so that scores do not depend on the tiling. Whole numbers may
    come in any order, so there all dense rows go first. `words` is the sums, seen as 32-bit numbers.
    """
    offsets, slots, weights = queries
    members, member_weights, dense = tile
    sums, words, found, sparse, sparse_weights, row_places, row_starts, row_weights, queue, shares = room
    first, entries, ordered = offsets[query], offsets[query + 1] - offsets[query], weights.itemsize > 1
    for entry in range(entries):
        found[entry] = lists[slots[uint64(first + entry)]]
    for entry in range(8):
        found[uint64(entries + entry)] = 0
    listed = rows = uint64(0)
    for entry in range(0, entries, 8):  # no branch on the data
        places, own = eight(found, entry), eight(weights, first + entry)
        for lane in range(8):
            is_list = places[lane] & _LOW != 0
            sparse[listed], sparse_weights[listed] = places[lane], own[lane]
            row_places[rows] = int64(listed) << 32 | entry + lane  # the lists before it, and its entry
            listed += uint64(is_list)
            rows += uint64(is_list ^ (places[lane] != 0))
    row_places[rows] = int64(listed) << 32
    for step in range(AHEAD):
        prefetch(members, sparse[step] >> 32)
        prefetch(member_weights, sparse[step] >> 32)
    row = done = uint64(0)
    fresh = True
    while fresh or row < rows:  # a batch of dense rows, then the lists that may follow it
        batch, total = uint64(0), 0
        while row < rows:
            entry = row_places[row] & _LOW
            weight = weights[uint64(first + entry)]
            total += 0 if ordered else int64(weight)
            if total > 255 or (ordered and row_places[row] >> 32 > int64(done)):
                break
            row_starts[batch], row_weights[batch] = (found[uint64(entry)] >> 32) - 1, weight
            batch, row = batch + _ONE, row + _ONE
        add_dense(overlap, sums, dense, row_starts, row_weights, batch, fresh)
        fresh, stop = False, uint64(row_places[row] >> 32) if ordered else listed
        while done < stop:  # lists are laid end to end, which saves a loop of unknown length for each
            queued = 0
            while done < stop and queued < QUEUED:
                start, length, coming = (
                    sparse[done] >> 32,
                    sparse[done] & _LOW,
                    sparse[done + uint64(AHEAD)] >> 32,
                )
                prefetch(members, coming)
                prefetch(members, coming + COPIED)
                prefetch(member_weights, coming)
                prefetch(member_weights, coming + COPIED)
                weight, at = sparse_weights[done], 0
                while at < length:
                    copy_shares(
                        overlap, weight, members, member_weights, start + at, queue, shares, queued + at
                    )
                    at += COPIED
                queued, done = queued + length, done + _ONE
            for at in range(8):
                queue[uint64(queued + at)], shares[uint64(queued + at)] = at, 0
            for at in range(0, queued, 8):
                targets = eight(queue, at)
                for lane in range(8):
                    words[targets[lane]] += shares[uint64(at + lane)]


@kernel
def join_tile(
    queries: Arrays,
    terms: Array,
    norms: Array,
    lists: Array,
    tile: Arrays,
    tile_norms: Array,
    first_term: int,
    formula: tuple[int, int],
    count: int,
    ours: Arrays,
    theirs: Arrays,
    room: Arrays,
    offers: Arrays,
) -> None:
    """Offer the tile's terms to each query's best keys, and each query to theirs if they have any."""
    overlap, divisor = formula
    keys, sizes, floors, slopes = ours
    their_keys, their_sizes, their_floors, their_slopes = theirs
    sums, (scores, masks, passed, offered) = room[0], offers
    for query in range(len(terms)):
        add_up(queries, query, lists, tile, overlap, room)
        norm, own_place = norms[query], terms[query] - first_term
        if 0 <= own_place < len(sums):
            sums[own_place] = 0
            if not floors[query]:
                floors[query] = _first_floor(sums, norm, tile_norms, divisor, count, scores)
                slopes[query] = _slope(floors[query], divisor, slopes)
        base, factor, slope = norm * (divisor != LENGTHS), norm if divisor == LENGTHS else 1, slopes[query]
        reached = uint64(0)  # terms that pass a first look, for the query's keys or their own
        for start in range(0, len(sums), LANES * LANES):
            hits = uint64(0)  # a bit for each mask that is not empty
            for lane in range(min(LANES, (len(sums) - start) // LANES)):
                masks[lane] = mask = reaching(
                    sums, tile_norms, their_slopes, start + lane * LANES, slope, base, factor
                )
                hits |= uint64(mask != 0) << uint64(lane)
            while hits:
                lane, hits = lowest_bit(hits), hits & hits - _ONE
                mask = masks[lane]
                while mask:
                    passed[reached] = uint64(start) + lane * uint64(LANES) + lowest_bit(mask)
                    reached, mask = reached + _ONE, mask & mask - _ONE
        for at in range(reached):
            member = passed[at]
            offered[at] = _score_bits(sums[member], norm, tile_norms[member], divisor) << 32
            if len(their_keys):
                prefetch(their_keys, member * keys.shape[1] + their_sizes[member])
        size, floor = uint64(sizes[query]), floors[query]
        for at in range(reached):
            keys[query, size] = key = offered[at] | _LOW - first_term - passed[at]
            size += uint64(key > floor)
            if size == uint64(keys.shape[1]):
                _keep_best(ours, query, count, divisor)
                size, floor = uint64(sizes[query]), floors[query]
        # Each key is written before it is judged, which saves a branch that no processor could predict.
        sizes[query], own_number = size, _LOW - terms[query]
        for at in range(reached if len(their_keys) else uint64(0)):
            member, key = passed[at], offered[at] | own_number
            size, floor = uint64(their_sizes[member]), their_floors[member]
            their_keys[member, size] = key
            their_sizes[member] = size = size + uint64(key > floor)
            if size == uint64(keys.shape[1]):
                _keep_best(theirs, int64(member), count, divisor)
