"""Suggestions for a typed term: completions, spelling corrections, and a lemma's parts of speech."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from wordkin.arrays import Array, distinct, joined, tally
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize, word_spans
from wordkin.matching.accents import beginnings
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


def _endings(scope: Scope, unit: str, head: str, prefixes: list[str], count: int) -> list[str]:
    """Return the commonest words that start with a prefix and follow the words of `head`, if any."""
    index = scope.index
    terms = distinct(joined([index.vocabulary(unit).keys.starting_with(prefix) for prefix in prefixes]))
    if not head.strip():
        return _commonest(scope, unit, terms, scope.frequencies(unit)[terms].astype(np.int64), count)
    following, counts = tally(index.terms_at(Matches.of(scope, head, unit).spans.ends + 1, unit))
    fitting = np.isin(following, terms)
    return _commonest(scope, unit, following[fitting], counts[fitting], count)


def _occurring(scope: Scope, unit: str, terms: Iterable[str]) -> dict[str, int]:
    """Return the terms that occur, with the counts that a search would give, commonest first."""
    counts = {term: Matches.of(scope, term, unit).count for term in dict.fromkeys(terms)}
    return {term: counts[term] for term in sorted(counts, key=lambda t: (-counts[t], t)) if counts[term]}


def _heads(index: Index, text: str) -> list[str]:
    """Return what may stand before the unfinished word. In "self-gov", that word may start at either part."""
    heads, words = [_LAST_WORD.sub("", text, count=1)], word_spans(text, index.options)
    if text.endswith("-"):
        heads.append(text)
    elif words and words[-1][1] == len(text) and words[-1][0] > len(heads[0]):
        heads.append(text[: words[-1][0]])
    return heads


def completions(scope: Scope, typed: str, unit: str, count: int, ignore_accents: bool) -> list[Completion]:
    """Return the commonest completions of what is typed after any last bar. An exact match is first."""
    last = alternatives(typed)[-1]
    if not last.strip() or not all(map(headword, alternatives(typed))):
        return []
    index, exact, longer = scope.index, list[str](), list[str]()
    for head in _heads(index, last):
        prefix = normalize(last[len(head) :], index.options)
        prefixes = beginnings(index, prefix) if ignore_accents else [prefix]
        exact += [head + quote_term(text) for text in prefixes if len(index.vocabulary(unit).find(text))]
        longer += [head + quote_term(text) for text in _endings(scope, unit, head, prefixes, count)]
    counts = _occurring(scope, unit, exact + longer)
    ranked = sorted(counts, key=lambda text: text not in exact)[:count]
    return [Completion(typed.removesuffix(last) + text, counts[text]) for text in ranked]


def corrections(matches: Matches) -> list[str]:
    """Return spelling corrections for an absent term, from the words and phrases that the corpus has."""
    typed = alternatives(matches.query.typed)
    if matches.query.pattern or len(typed) > _CORRECTED_WORDS:
        return []
    found = [_corrected(Matches.of(matches.scope, text, matches.unit, matches.query.pos)) for text in typed]
    choices = product(*(close or [text] for close, text in zip(found, typed, strict=True)))
    return ["|".join(choice) for choice in islice(choices, _CORRECTIONS)] if any(found) else []


def _corrected(matches: Matches) -> list[str]:
    """Return the corrections of one alternative."""
    index, query = matches.index, matches.query
    words = [normalize(word, index.options) for word in query.typed.split()]
    if not headword(query.typed):
        return []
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
