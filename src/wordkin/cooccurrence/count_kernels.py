"""The inner loops that count co-occurrence in a build. Each term is counted in a dense table in turn."""

from numba import uint32, uint64

from wordkin.arrays import Array
from wordkin.compiling import eight, kernel, lowest_bit, prefetch

TAG_BITS = 6  # the low bits of a word in a `Text`
TAGS = 1 << TAG_BITS
NO_RANK = (1 << 31 - TAG_BITS) - 1
BATCH = 32
_GOLDEN = 0x9E3779B9  # its multiples spread evenly over 32 bits


@kernel
def group_positions(
    words: Array,
    span: tuple[int, int],
    sample: tuple[int, Array],
    cursors: Array,
    positions: Array,
    spare: int,
) -> None:
    """Put each term's positions at its cursor. Without room for them, only advance the cursors.

    `sample` is the origin and the limits of `sample_positions`. What it leaves out goes to a `spare` slot.
    """
    origin, limits = sample
    for position in range(*span):
        rank = words[uint64(position)] >> TAG_BITS
        if rank < len(cursors):
            cursor, kept = (
                cursors[uint64(rank)],
                uint32((position + origin) * _GOLDEN) <= limits[uint64(rank)],
            )
            cursors[uint64(rank)] = cursor + kept
            if len(positions):
                coming = min(words[uint64(position + 32)] >> TAG_BITS, len(cursors) - 1)
                prefetch(positions, cursors[uint64(coming)])
                positions[uint64(cursor if kept else spare)] = position


@kernel
def sample_positions(
    offsets: Array, positions: Array, origin: int, limits: Array, kept: tuple[Array, Array]
) -> None:
    """Keep the occurrences whose position in the corpus hashes to no more than their term's limit."""
    kept_offsets, kept_positions = kept
    size = uint64(0)
    for term in range(len(limits)):
        for at in range(uint64(offsets[term]), uint64(offsets[term + 1])):
            kept_positions[size] = position = positions[at]
            size += uint64(uint32((position + origin) * _GOLDEN) <= limits[term])
        kept_offsets[term + 1] = size


@kernel
def count_windows(
    words: Array,
    occurrences: tuple[Array, ...],
    windows: tuple[int, int, int],
    room: tuple[Array, ...],
    found: tuple[Array, ...],
) -> None:
    """Write a sparse row of window contexts for each term.

    `windows` gives the reach, the ranks that make contexts, and the relations. Rare words and those of
    another sentence fall into the table's last slots, which are never reported.
    Reading, counting and listing are separate passes, for the reason given at `eight`.
    """
    offsets, positions, extents = occurrences
    reach, ranks, relations = windows
    table, batch, repeats = room
    found_offsets, contexts, counts = found
    size, beyond = uint64(0), uint32(ranks)
    for term in range(len(extents)):
        first, extent = size, extents[term]
        for relation in range(relations):
            table[uint64(ranks * relations + relation)] = 1
        for start in range(offsets[term], offsets[term + 1], BATCH):
            many, filled = min(BATCH, offsets[term + 1] - start), 0
            for at in range(start + BATCH, min(start + many + BATCH, len(positions))):
                prefetch(words, positions[uint64(at)] - reach)
                prefetch(words, positions[uint64(at)] + reach)
            for side in range(2):
                edge, shift = extent * side, 1 if side else -reach
                for at in range(many):
                    repeats[uint64(at)] = words[uint64(positions[uint64(start + at)] + edge)]
                for step in range(reach):
                    place = uint32(side * reach + step if relations > 1 else 0)
                    for at in range(many):
                        batch[uint64(filled + at)] = words[
                            uint64(positions[uint64(start + at)] + edge + shift + step)
                        ]
                    for at in range(many):
                        word = batch[uint64(filled + at)]
                        apart = uint32(uint32(word ^ repeats[uint64(at)]) << 32 - TAG_BITS)
                        rank = min(uint32(word >> TAG_BITS | apart), beyond)
                        batch[uint64(filled + at)] = uint32(rank * uint32(relations)) + place
                    filled += many
            for at in range(filled, filled + 8):
                batch[uint64(at)] = ranks * relations
            for at in range(0, filled, 8):
                some = eight(batch, at)
                for lane in range(8):
                    repeats[uint64(at + lane)] = seen = table[some[lane]]
                    table[some[lane]] = seen + 1
            for at in range(0, filled, 8):
                some, before = eight(batch, at), eight(repeats, at)
                for lane in range(8):
                    contexts[size] = some[lane]  # no branch on the data
                    size += uint64(before[lane] == 0)
        for entry in range(first, size):
            counts[entry] = table[contexts[entry]]
        for entry in range(first, size):
            table[contexts[entry]] = 0
        found_offsets[term + 1] = size


@kernel
def add_rows(
    borders: Array,
    contexts: Array,
    counts: Array,
    room: tuple[Array, ...],
    found: tuple[Array, ...],
) -> None:
    """Add up pieces of rows; piece p of row r starts at borders[p, r]. Contexts come out ascending.

    `room` has a count and a bit for each context, and a bit for each word of those bits.
    """
    table, present, groups = room
    found_offsets, found_contexts, found_counts = found
    one, six, low = uint64(1), uint64(6), uint64(63)
    size = uint64(0)
    for row in range(borders.shape[1] - 1):
        for piece in range(len(borders)):
            for entry in range(uint64(borders[piece, row]), uint64(borders[piece, row + 1])):
                context = uint64(contexts[entry])
                table[context] += counts[entry]
                present[context >> six] |= one << (context & low)
                groups[context >> six >> six] |= one << (context >> six & low)
        for group in range(len(groups)):
            words, groups[group] = groups[group], 0
            while words:
                word = uint64(group) << six | lowest_bit(words)
                words &= words - one
                bits, present[word] = present[word], 0
                while bits:
                    context = word << six | lowest_bit(bits)
                    bits &= bits - one
                    found_contexts[size], found_counts[size] = context, table[context]
                    table[context] = 0
                    size += one
        found_offsets[row + 1] = size


@kernel
def add_margins(contexts: Array, counts: Array, context_counts: Array, context_terms: Array) -> None:
    """Add some entries to each context's total count and to its number of terms."""
    for entry in range(len(contexts)):
        context_counts[contexts[entry]] += counts[entry]
        context_terms[contexts[entry]] += 1
