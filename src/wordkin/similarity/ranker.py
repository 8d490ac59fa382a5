"""The learned ranker: measures the signals of some pairs, and turns them into scores and confidences.

To add a signal, write its module in `signals/`, list it in SIGNALS, and run `benchmarks/fit_ranker.py`.
"""

import math
from collections.abc import Callable, Collection
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array
from wordkin.options.thesaurus import Settings
from wordkin.similarity.network import fitted_network
from wordkin.similarity.shortlist import best_columns
from wordkin.similarity.signals import (
    closeness,
    contrast,
    coordination,
    encoder,
    frequency,
    hubness,
    inflection,
    spelling,
    topic,
    typography,
    word_class,
)
from wordkin.similarity.signals.base import Cosines, Described, Pairs, Side, Signal, Survey, Values, log
from wordkin.similarity.stored_lists import CONFIDENCE_STEPS
from wordkin.stopping import checkpoint

SIGNALS = (
    closeness.SIGNAL,
    topic.SIGNAL,
    coordination.SIGNAL,
    contrast.SIGNAL,
    frequency.SIGNAL,
    hubness.SIGNAL,
    typography.SIGNAL,
    spelling.SIGNAL,
    word_class.SIGNAL,
    inflection.SIGNAL,
    encoder.SIGNAL,
)
# A network is fitted for each set of sources that a pair can have.
NETWORKS = {
    "default": {"shortlist", "topics"},
    "model": {"shortlist", "topics", "encoder"},
    "unranked": {"shortlist"},  # --no-rerank, where it only gives the confidence
    "absent": {"encoder"},  # a word that the corpus lacks
}
_EVIDENCE = {"shortlist": "scores", "topics": "topic", "encoder": "encoder"}  # what shows each source
_DEPTHS = 15, 30, 55  # at which a shortlist may be left
_LEAST_PROMISE = 0.01  # the mean chance of its latest candidates, for going on
_ALWAYS_WHOLE = 10_000  # the shortlists of so many of the commonest words, which are all of a small corpus
_PAIRS_AT_ONCE = 1 << 15  # their inputs stay in the cache
_FLOOR, _TINY = 0.002, 1e-30
_SCORE_BITS = 12  # a little over three digits
_DISCOUNT = 0.35  # the power of the headword's frequency by which a score is divided
_HALF_TRUSTED_WORDS = 20_000  # far below the smallest corpus of the fit


def _signals(sources: Collection[str]) -> list[Signal]:
    return [signal for signal in SIGNALS if all(need in sources for need in signal.needs)]


def network_name(pairs: Pairs) -> str:
    sources = {source for source, key in _EVIDENCE.items() if key in pairs.evidence}
    return next(name for name, needed in NETWORKS.items() if needed == sources)


def describe(terms: Described) -> Values:
    """Return the traits that follow from each term's text, frequency and shortlist."""
    return {name: values for signal in SIGNALS for name, values in signal.describe(terms).items()}


def surveys(settings: Settings) -> list[Callable[[Survey], Values]]:
    """Return the functions that give the other traits of all terms, and the signals' tables."""
    name = "model" if settings.model else "default" if settings.rerank else "unranked"
    return [signal.survey for signal in _signals(NETWORKS[name])]


def paired(head: Side, candidate: Side, evidence: Values, words: int, cosines: Cosines) -> Pairs:
    """Return pairs with all their evidence. Only a term with a row of its own has an embedding."""
    stored = candidate.stored
    if "embeddings" in stored and not (head.borrowed or candidate.borrowed):
        vectors = stored.lazy("embeddings"), stored["embedding lengths"]
        evidence = evidence | {"encoder": cosines(*vectors, head.rows, candidate.rows)}
    return Pairs(head, candidate, evidence, words, cosines)


def shortlisted(head: Side, shortlists: Values, words: int, cosines: Cosines) -> Pairs:
    """Return the pairs of some headwords with their shortlists."""
    candidates = Side(head.stored, np.maximum(shortlists["rows"], 0, dtype=np.intp))
    return paired(head, candidates, shortlists, words, cosines)


def inputs_of(pairs: Pairs) -> Values:
    signals = _signals(NETWORKS[network_name(pairs)])
    return {name: values for signal in signals for name, values in signal.measure(pairs).items()}


def _remoteness(inputs: Values) -> Array | float:
    """Return a penalty for pairs that are far down a list and share no topic.

    The network learns from shortlists, so it overrates such pairs, which `compare` and `choose` ask about.
    """
    if "family topic" not in inputs:
        return 0
    far_down = (-0.3 - inputs["score for head"]).clip(0, 1)
    penalty: Array = 20 * far_down * (0.2 - inputs["family topic"]).clip(0, 2)
    return penalty


def _network_chances(pairs: Pairs) -> Array:
    checkpoint()
    inputs, network = inputs_of(pairs), fitted_network(network_name(pairs))
    odds = network.log_odds(inputs, pairs.candidate.rows.shape) - _remoteness(inputs)
    chances: Array = 1 / (1 + np.exp(-odds.clip(-30, 30)))
    return chances


def _chances(pairs: Pairs) -> Array:
    """Return the chance of each pair. The network goes down a shortlist for as long as it holds promise.

    Most headwords are rare, or names or numbers, and their later candidates are noise. The chances of those
    just fall off with the rough score.
    """
    rough, width = pairs.evidence.get("scores"), pairs.candidate.rows.shape[1]
    if rough is None or width <= _DEPTHS[0]:
        return _network_chances(pairs)
    chances, heads = np.empty(rough.shape, np.float32), np.arange(len(rough))
    for start, stop in pairwise([0, *(depth for depth in _DEPTHS if depth < width), width]):
        slots, latest, step = slice(start, stop), slice(stop // 2, stop), _PAIRS_AT_ONCE // (stop - start) + 1
        for some in (heads[first : first + step] for first in range(0, len(heads), step)):
            chances[some, slots] = _network_chances(pairs.part(some, slots))
        promise = chances[heads, latest].mean(axis=1)
        left = (promise < _LEAST_PROMISE) & (pairs.head.rows[heads, 0] >= _ALWAYS_WHOLE)
        slopes = promise[left] / np.maximum(rough[heads[left], latest].mean(axis=1), _TINY)
        chances[heads[left], stop:] = rough[heads[left], stop:] * slopes[:, None]
        heads = heads[~left]
    return chances


def _rounded(scores: Array) -> Array:
    """Return scores with _SCORE_BITS significant bits. The others would only be noise, and fill the disk."""
    spare = np.uint32(1 << np.finfo(np.float32).nmant + 1 - _SCORE_BITS)
    return (scores.view(np.uint32) + spare // 2 & ~(spare - 1)).view(np.float32)


def _in_steps(confidences: Array) -> Array:
    return np.rint(confidences * CONFIDENCE_STEPS) / CONFIDENCE_STEPS


def rank(pairs: Pairs) -> tuple[Array, Array]:
    """Return the score and the confidence of each pair, as a thesaurus would store them.

    A tiny corpus is unlike any that the network has seen. There the confidence falls towards zero, and the
    score towards the shortlist's.
    """
    name, chances = network_name(pairs), _chances(pairs)
    if name == "absent":
        return chances, _in_steps(chances)
    trust, rough = pairs.corpus_words / (pairs.corpus_words + _HALF_TRUSTED_WORDS), pairs.evidence["scores"]
    confidences = _in_steps(chances * trust)
    if name == "unranked":
        return rough, confidences
    # Where no thesaurus would list any candidate, as among numbers, the rough score still orders them.
    learned = log(chances + np.square(rough) * (_FLOOR * np.exp(-2 * pairs.head["level"])), _TINY)
    # Thesauri list more for a common headword, which is no sign of likeness.
    learned += _DISCOUNT * np.minimum(math.log(frequency.FEW_USES) - pairs.head["count"], 0)
    return _rounded(np.exp(trust * learned + (1 - trust) * log(rough, _TINY)).clip(0, 1)), confidences


def best_neighbors(pairs: Pairs, count: int) -> Values:
    """Return the columns that a thesaurus stores of the best `count` candidates of each headword."""
    scores, confidences = rank(pairs)
    kept = {key: pairs.evidence[key] for key in ("rows", "odds", "meetings")}
    return best_columns(kept | {"scores": scores, "confidences": confidences}, min(count, scores.shape[1]))


def explain(pair: Pairs) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the clauses that speak for one pair, and those that speak against it, strongest first.

    A signal's strength is how far the log-odds move when its inputs are replaced by typical ones.
    """
    name, inputs, found = network_name(pair), inputs_of(pair), []
    network, seen = fitted_network(name), {key: float(values.item()) for key, values in inputs.items()}
    typical = dict(zip(network.inputs, network.typical[:, None, None], strict=True))
    odds = network.log_odds(inputs, (1, 1)).item()
    for signal in _signals(NETWORKS[name]):
        without = inputs | {key: typical[key] for key in signal.measure(pair) if key in typical}
        effect = odds - network.log_odds(without, (1, 1)).item()
        found += [(effect if good else -effect, good, clause) for good, clause in signal.reasons(seen)]
    kept = sorted(found, reverse=True)
    return tuple(text for _, good, text in kept if good), tuple(text for _, good, text in kept if not good)
