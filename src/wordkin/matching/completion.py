"""Suggestions for a typed term: completions, spelling corrections, and a lemma's parts of speech."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from wordkin.arrays import Array, tally
from wordkin.lookup.words import normalize
from wordkin.matching.matches import Matches
from wordkin.matching.query import alternatives, quote_term
from wordkin.matching.scope import Scope
from wordkin.matching.terms import headword, suggestions

_LAST_WORD = re.compile(r"\S*$")
_TERMS_PER_TEXT = 4  # candidates fetched for each completion, since parts of speech merge by text
_CORRECTIONS, _CORRECTED_WORDS, _TRIALS = 5, 6, 100


@dataclass(frozen=True)
class Completion:
    text: str
    frequency: int  # of its last alternative


@dataclass(frozen=True)
class Reading:
    term: str
    pos: str
    frequency: int


def _commonest(scope: Scope, unit: str, terms: Array, counts: Array, count: int) -> list[str]:
    best = terms[np.argsort(-counts, kind="stable")[: count * _TERMS_PER_TEXT]].tolist()
    return list(dict.fromkeys(scope.index.vocabulary(unit).label(term)[0] for term in best))[:count]


def _endings(scope: Scope, unit: str, head: str, prefix: str, count: int) -> list[str]:
    """Return the commonest words that start with the prefix and follow the words of `head`, if any."""
    index = scope.index
    terms = index.vocabulary(unit).keys.starting_with(prefix).astype(np.int64)
    if not head.strip():
        return _commonest(scope, unit, terms, scope.frequencies(unit)[terms].astype(np.int64), count)
    following, counts = tally(index.terms_at(Matches.of(scope, head, unit).spans.ends + 1, unit))
    fitting = np.isin(following, terms)
    return _commonest(scope, unit, following[fitting], counts[fitting], count)


def _occurring(scope: Scope, unit: str, terms: Iterable[str]) -> dict[str, int]:
    """Return the terms that occur, with the counts that a search would give, commonest first."""
    counts = {term: Matches.of(scope, term, unit).count for term in dict.fromkeys(terms)}
    return {term: counts[term] for term in sorted(counts, key=lambda t: (-counts[t], t)) if counts[term]}


def completions(scope: Scope, typed: str, unit: str, count: int) -> list[Completion]:
    """Return the commonest completions of what is typed after any last bar. An exact match is first."""
    last = alternatives(typed)[-1]
    if not last.strip() or not all(map(headword, alternatives(typed))):
        return []
    head = _LAST_WORD.sub("", last, count=1)
    prefix = normalize(last[len(head) :], scope.index.options)
    whole = [prefix] if len(scope.index.vocabulary(unit).find(prefix)) else []
    endings = [*whole, *_endings(scope, unit, head, prefix, count)]
    counts = _occurring(scope, unit, (head + quote_term(ending) for ending in endings))
    ranked = sorted(counts, key=lambda text: text != head + prefix)[:count]
    return [Completion(typed.removesuffix(last) + text, counts[text]) for text in ranked]


def corrections(matches: Matches) -> list[str]:
    """Return spelling corrections for an absent word or phrase, from those that the corpus has."""
    index, query = matches.index, matches.query
    words = [normalize(word, index.options) for word in query.typed.split()]
    if not headword(query.typed):
        return []  # the error's message has the close spellings of an absent alternative
    if not 1 < len(words) <= _CORRECTED_WORDS:
        return [quote_term(word) for word in suggestions(index, query)]
    close = index.vocabulary(query.unit).close_spellings
    if query.unknown_words:
        trials: Iterable[Iterable[str]] = product(
            *(close(w) if w in query.unknown_words else [w] for w in words)
        )
    else:  # a slip may spell another word, as "untied" does
        trials = (
            [*words[:n], other, *words[n + 1 :]] for n, word in enumerate(words) for other in close(word)
        )
    phrases = (" ".join(map(quote_term, trial)) for trial in islice(trials, _TRIALS))
    return list(_occurring(matches.scope, query.unit, phrases))[:_CORRECTIONS]


def readings(matches: Matches) -> list[Reading]:
    """Return the lemmas, each with its part of speech and frequency, that a typed word may stand for."""
    query, scope = matches.query, matches.scope
    if query.unit != "lemma" or query.terms is None:
        return []
    vocabulary = scope.index.vocabulary("lemma")
    own = vocabulary.find(normalize(query.typed, scope.index.options)).tolist()
    labels = [vocabulary.label(term) for term in dict.fromkeys([*query.terms, *own])]
    terms = [(quote_term(text), tag) for text, tag in labels if tag]
    found = (Reading(text, tag, Matches.of(scope, text, "lemma", tag).count) for text, tag in terms)
    return [reading for reading in found if reading.frequency]
