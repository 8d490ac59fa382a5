"""Finds the documents that nearly repeat a longer one, from a small sample of each one's shingles.

Each shingle votes for the longest document that holds it, and a document is compared only with the few that
get most of its votes. So a thousand copies of one text make a thousand comparisons, and not a million.
"""

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, locate, offsets_of, run_starts, tally
from wordkin.indexing.documents.shingle_kernels import Shingles, ceilings_of
from wordkin.lookup.documents import Documents
from wordkin.reading.notes import EXAMPLES_KEPT, Notes

_LEAST_WORDS = 100
_LEAST_VOTES, _MOST_RIVALS = 3, 3
_LEAST_SHARED, _LEAST_SHARE = 6, 0.4
# Short records that fill in one form share its wording, which many documents then hold.
_FORM_WORDS, _CROWD, _CROWD_SHARE = 1_000, 8, 0.75
_NEAR_DUPLICATES = (
    "near-duplicate documents kept, whose words count twice (wordkin info INDEX --duplicates lists them, "
    "and wordkin remove takes them out)"
)
_SAMPLES_AT_ONCE = 1 << 18
_HALF = np.uint64(32)


def _thinned(shingles: Shingles, order: Array, words: Array) -> Shingles:
    """Return the samples of the documents in `order`, less what is too much for their length."""
    offsets, counts, samples = offsets_of(shingles.counts), np.zeros(len(order), np.int64), []
    for some in np.array_split(np.flatnonzero(words >= _LEAST_WORDS), 1 + offsets[-1] // _SAMPLES_AT_ONCE):
        starts, stops = offsets[order[some]], offsets[order[some] + 1]
        hashes = shingles.hashes[expand_ranges(starts, stops)]
        low = np.flatnonzero(hashes < np.repeat(ceilings_of(words[some]), stops - starts))
        counts[some] = np.diff(low.searchsorted(offsets_of(stops - starts)))
        samples.append(hashes[low])
    return Shingles(np.concatenate(samples), counts.astype(np.min_scalar_type(counts.max(initial=0))))


def _paired(first: Array, second: Array) -> Array:
    """Join numbers of 32 bits into keys that sort by the first and then by the second."""
    keys = first.astype(np.uint64)
    keys <<= _HALF
    keys |= second.astype(np.uint32, copy=False)
    return keys


def _unpaired(keys: Array) -> tuple[Array, Array]:
    return (keys >> _HALF).astype(np.uint32), keys.astype(np.uint32)


def _repeated(shingles: Shingles, ranks: Array) -> Array:
    """Return a sorted key of the hash and the document's rank, for each shingle that occurs again."""
    keys = _paired(shingles.hashes, np.repeat(ranks, shingles.counts))
    keys.sort()
    hashes = keys.astype("<u8", copy=False).view("<u4")[1::2]
    again = hashes[1:] == hashes[:-1]
    keys = keys[np.append(again, False) | np.append(False, again)]
    return keys[run_starts(keys)]


def _rivals(holders: Array, longest_holders: Array) -> tuple[Array, Array]:
    """Return the pairs of ranks that are worth comparing: each document with its favorites, best first."""
    pairs, votes = tally(_paired(holders, longest_holders)[holders != longest_holders])
    copies, originals = _unpaired(pairs[votes >= _LEAST_VOTES])
    originals = originals[np.lexsort((-votes[votes >= _LEAST_VOTES], copies))]
    favorite = np.arange(len(copies)) - copies.searchsorted(copies) < _MOST_RIVALS
    return copies[favorite], originals[favorite]


def _is_enough(shared: Array, sampled: Array) -> Array:
    """Whether a share is over the least by two standard errors, so that a small sample must agree more."""
    return (shared >= _LEAST_SHARED) & (shared >= _LEAST_SHARE * sampled + np.sqrt(sampled))


def _is_much_copied(copies: Array, originals: Array, shared: Array, sampled: Array) -> Array:
    """Whether each pair is of a crowd that, taken together, is too close to its original to be a form."""
    firsts = run_starts(copies)
    crowds = np.unique(originals[firsts], return_inverse=True)[1]
    size, all_shared, all_sampled = (np.bincount(crowds, w) for w in (None, shared[firsts], sampled[firsts]))
    flags = np.zeros(len(copies), bool)
    flags[firsts] = ((size >= _CROWD // 2) & (all_shared >= _CROWD_SHARE * all_sampled))[crowds]
    return flags


def _find(shingles: Shingles, words: Array) -> tuple[Array, Array, Array]:
    """Return each near-duplicate, longest first, its original, and the share of it that is found there."""
    by_length, ranks = np.argsort(-words, kind="stable"), np.empty(len(words), np.uint32)
    ranks[by_length] = np.arange(len(words))
    repeated = _repeated(shingles, ranks)
    hashes, holders = _unpaired(repeated)
    firsts = run_starts(hashes)
    spreads = np.diff(firsts, append=len(hashes))
    copies, originals = (by_length[some] for some in _rivals(holders, np.repeat(holders[firsts], spreads)))

    # A copy is judged by those of its shingles that the original, which is longer, would also have kept.
    offsets = offsets_of(shingles.counts)
    pairs = np.repeat(np.arange(len(copies)), shingles.counts[copies])
    sample = shingles.hashes[expand_ranges(offsets[copies], offsets[copies + 1])]
    sample, pairs = _unpaired(distinct(_paired(sample, pairs)[sample < ceilings_of(words[originals])[pairs]]))
    found = locate(repeated, _paired(sample, ranks[originals][pairs])) >= 0
    rare = locate(hashes[firsts[spreads >= _CROWD]], sample) < 0
    sampled, shared, rare_sampled, rare_shared = (
        np.bincount(some, minlength=len(copies))
        for some in (pairs, pairs[found], pairs[rare], pairs[rare & found])
    )
    is_no_form = (words[copies] >= _FORM_WORDS) | _is_enough(rare_shared, rare_sampled)
    is_no_form |= _is_much_copied(copies, originals, shared, sampled)
    passed = np.flatnonzero(_is_enough(shared, sampled) & is_no_form)
    shares = shared[passed] / sampled[passed]
    order = np.lexsort((-shares, ranks[copies[passed]]))
    best = order[run_starts(copies[passed[order]])]
    return copies[passed[best]], originals[passed[best]], shares[best]


def duplicate_arrays(shingles: Shingles, order: Array, words: Array) -> dict[str, Array]:
    """Return what is stored for the documents in `order`: their samples, for `add`, and the findings."""
    shingles, none = _thinned(shingles, order, words), np.zeros(0, np.int64)
    copies, originals, shares = _find(shingles, words) if len(shingles.hashes) else (none, none, none)
    return {
        "shingles": shingles.hashes,
        "shingle_counts": shingles.counts,
        "duplicate.documents": copies,
        "duplicate.originals": originals,
        "duplicate.percents": np.rint(100 * shares).astype(np.uint8),
    }


def note_near_duplicates(documents: Documents, fresh: Array, notes: Notes) -> None:
    """Report the pairs that have a `fresh` document. Exact copies have a note of their own."""
    copies, originals, percents, identical = documents.duplicates()
    new = np.flatnonzero((fresh[copies] | fresh[originals]) & ~identical)
    examples = (
        f"about {percents[n]}% of {documents.id(copies[n])} is also in {documents.id(originals[n])}"
        for n in new[:EXAMPLES_KEPT]
    )
    notes.add(_NEAR_DUPLICATES, *examples, count=len(new))
