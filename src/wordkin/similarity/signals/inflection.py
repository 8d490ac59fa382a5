"""Word families, found from the endings that recur among close neighbors.

A form of the headword is no synonym, and a synonym is inflected as the headword is. If "cars" is close to
"vehicles", that also speaks for "car" and "vehicle".
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from wordkin.arrays import Array, distinct, locate, run_starts
from wordkin.similarity.signals.base import Pairs, Reason, Signal, Survey, Values, log
from wordkin.similarity.signals.spelling import packed_letters, shared_letters
from wordkin.similarity.topic_vectors import in_bytes, lengths_of

_ROWS, _CLOSEST = 30_000, 20  # the commonest words, and their neighbors, from which endings are learned
_LEAST_STEM, _LONGEST_ENDING, _MOST_RULES = 3, 5, 40
_LEAST_SHARE = 1 / 300  # of all the pairs that differ in an ending, for a rule
_RAREST_BASE = 30  # a form may be this many times as common as its base
_FAMILIES_AT_ONCE = 1024


def _close_pairs(thesaurus: Survey) -> tuple[Array, Array, Array]:
    """Return the pairs of common words that are close neighbors, and the place of each in its list."""
    closest = thesaurus.shortlists[: min(_ROWS, thesaurus.terms.word_rows), :_CLOSEST]
    rows, slots = np.nonzero((closest >= 0) & (closest < thesaurus.terms.word_rows))
    return rows, closest[rows, slots].astype(np.int64), slots


def _rules(thesaurus: Survey, rows: Array, others: Array) -> list[tuple[str, str, float]]:
    """Return the recurring swaps of a base's ending for a longer one, each with its strength up to 1."""
    texts, starts, counts = thesaurus.texts, thesaurus.described["start"], Counter[tuple[str, str]]()
    alike = shared_letters(starts[rows], starts[others]) >= _LEAST_STEM
    for row, other in zip(rows[alike].tolist(), others[alike].tolist(), strict=True):
        shorter, longer = sorted((texts[row], texts[other]), key=len)
        stem = next((at for at, letter in enumerate(shorter) if letter != longer[at]), len(shorter))
        if len(shorter) < len(longer) <= stem + _LONGEST_ENDING:
            counts[shorter[stem:], longer[stem:]] += 1
    common, least = counts.most_common(_MOST_RULES), max(1, _LEAST_SHARE * counts.total())
    return [(*swap, (count / common[0][1]) ** 0.5) for swap, count in common if count > least]


def _bases(thesaurus: Survey, rules: list[tuple[str, str, float]]) -> tuple[Array, Array, Array]:
    """Return each term's base (or itself), the strength of the rule that leads there, and its own forms."""
    texts, frequencies, ends = thesaurus.texts, thesaurus.terms.frequencies, thesaurus.described["end"]
    row_of = dict(zip(reversed(texts), reversed(range(len(texts))), strict=True))
    bases = np.fromiter(map(row_of.__getitem__, texts), np.int64, len(texts))
    strengths, forms = np.zeros((2, len(texts)), np.float32)
    for bare, ending, strength in reversed(rules):  # so that the strongest is the last to apply
        size, wanted = len(ending), packed_letters([ending[::-1]])
        long_enough = thesaurus.described["length"] >= _LEAST_STEM + size
        rows = np.flatnonzero((ends & np.uint64(256**size - 1) == wanted) & long_enough)
        words = map(texts.__getitem__, rows.tolist())
        found = np.array([row_of.get(w[:-size] + bare, -1) if w.endswith(ending) else -1 for w in words], int)
        fits = (found >= 0) & (frequencies[found] * _RAREST_BASE > frequencies[rows])
        bases[rows[fits]], strengths[rows[fits]] = found[fits], strength
        np.add.at(forms, found[fits], 1)
    return bases, strengths, forms


def _key(first: Array, second: Array) -> Array:
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def _votes(families: Array, rows: Array, others: Array, slots: Array) -> Values:
    """Return the pairs of families that several pairs of their forms link, and the weight of those links."""
    keys, places = np.unique(_key(families[rows], families[others]), return_inverse=True)
    links = distinct(_key(rows, others))
    linked = np.bincount(keys.searchsorted(_key(families[links >> 32], families[links & 0xFFFFFFFF])))
    kept = (linked > 1) & (keys >> 32 != keys & 0xFFFFFFFF)
    votes = np.sqrt(np.bincount(places, (slots + 1.0) ** -0.5)).astype(np.float32)
    return {"linked families": keys[kept], "votes": np.append(votes[kept], np.float32(0))}


def _pooled_topics(topics_of: Callable[[Array], Array], frequencies: Array, families: Array) -> Values:
    """Return a topic vector for each common row, pooled over the family that the row leads."""
    members = np.flatnonzero((np.bincount(families)[families] > 1) & (families < _ROWS))
    pooled, topics = topics_of(np.arange(min(_ROWS, len(families)))), topics_of(members)
    weights, leaders = log(frequencies[members], 1) / lengths_of(topics), families[members]
    order = np.argsort(leaders, kind="stable")
    for part in np.split(order, run_starts(leaders[order])[_FAMILIES_AT_ONCE::_FAMILIES_AT_ONCE]):
        starts = run_starts(leaders[part])
        sizes, sums = np.diff(starts, append=len(part)), np.zeros((len(starts), topics.shape[1]), np.float32)
        for place in range(sizes.max(initial=0)):  # several times as fast as `np.add.reduceat`
            some = part[starts[sizes > place] + place]
            sums[sizes > place] += topics[some] * weights[some, None]
        pooled[leaders[part[starts]]] = in_bytes(sums)[0]
    return {"family topics": pooled, "family lengths": lengths_of(pooled)}


def survey(thesaurus: Survey) -> Values:
    close, frequencies = _close_pairs(thesaurus), thesaurus.terms.frequencies
    bases, strengths, forms = _bases(thesaurus, _rules(thesaurus, *close[:2]))
    _, leaders, groups = np.unique(bases[bases[bases]], return_index=True, return_inverse=True)
    families = leaders[groups].astype(np.int32)  # a family goes by its first row
    last_letters = thesaurus.described["end"].astype(np.uint8)
    return {
        "family": families,
        "inflected": strengths,
        "inflection": last_letters * (strengths > 0),
        "forms": np.minimum(forms, 4),
        "family size": log(np.bincount(groups)[groups]),
        "family share": log(frequencies / np.bincount(groups, frequencies)[groups]),
        **_votes(families, *close),
        **(_pooled_topics(thesaurus.topics_of, frequencies, families) if thesaurus.topics_of else {}),
    }


def measure(pairs: Pairs) -> Values:
    head, candidate, stored = pairs.head, pairs.candidate, pairs.stored
    ours, theirs = np.broadcast_arrays(head["family"], candidate["family"])
    known = not (head.borrowed or candidate.borrowed)
    same_stem = known or shared_letters(head["start"], candidate["start"]) >= _LEAST_STEM
    has_forms = head["family size"] + candidate["family size"] > 0
    pooled = np.flatnonzero((np.maximum(ours, theirs) < _ROWS) & has_forms & known)
    families, votes = (ours.take(pooled), theirs.take(pooled)), np.zeros(ours.shape, np.float32)
    votes.put(pooled, stored["votes"].take(locate(stored["linked families"], _key(*families))))
    inputs = {
        "same family": (ours == theirs) & same_stem,
        "same inflection": head["inflection"] == candidate["inflection"],
        "family votes": votes,
    }
    if "topic" in pairs.evidence:
        topic = inputs["family topic"] = pairs.evidence["topic"].astype(np.float32)
        topic.put(pooled, pairs.cosines(stored.lazy("family topics"), stored["family lengths"], *families))
    for trait in ("inflected", "forms", "family size", "family share"):
        inputs |= pairs.both(trait)
    return inputs


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["same family"]:
        yield False, "they look like forms of one word"
    elif not inputs["same inflection"]:
        yield False, "they seem to be inflected differently"
    if inputs["family votes"]:
        yield True, "other forms of the two are close neighbors too"


SIGNAL = Signal(measure, reasons, survey=survey)
