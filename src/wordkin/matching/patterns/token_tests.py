"""Evaluates a pattern's tests on words and punctuation. An expression runs once for each distinct value."""

import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, distinct, joined
from wordkin.lookup.index import Index
from wordkin.lookup.punctuation import all_marks
from wordkin.lookup.words import normalize
from wordkin.matching.patterns.attributes import (
    LAYERS,
    corpus_terms,
    is_word_class,
    mark_value,
    value_keys,
    word_values,
)
from wordkin.matching.patterns.nodes import AllOf, Has, Not, Pattern, Test
from wordkin.matching.patterns.values import Branch
from wordkin.matching.postings import frequency_of

MAX_SECONDS_IN_VALUES = 20


class Candidates(NamedTuple):
    """A set of terms that includes every word that passes a test."""

    layer: str
    terms: Array
    exact: bool  # each of them passes
    frequency: int


def evaluate(test: Test, has: Callable[[Has], Array], size: int) -> Array:
    match test:
        case Has():
            return has(test)
        case Not(inner):
            return ~evaluate(inner, has, size)
    passing = np.full(size, isinstance(test, AllOf))
    for inner in test.tests:
        (np.logical_and if isinstance(test, AllOf) else np.logical_or)(
            passing, evaluate(inner, has, size), out=passing
        )
    return passing


class TokenTester:
    """Runs the tests of one pattern, and remembers their results for one search."""

    def __init__(self, index: Index, pattern: Pattern) -> None:
        self.index, self.pattern = index, pattern
        self._verdicts: dict[Has, dict[str, bool]] = {}
        self._candidates: dict[Test, Candidates | None] = {}
        self._masks: dict[Has, Array] = {}
        self._seconds_left: float = MAX_SECONDS_IN_VALUES

    def _matching(self, test: Has, values: list[str]) -> Array:
        known = self._verdicts.setdefault(test, {})
        fresh = list(set(values).difference(known))
        deadline = time.monotonic() + self._seconds_left
        try:
            known.update(zip(fresh, test.value.matches(fresh, deadline), strict=True))
        except TimeoutError:
            cause = f"this value would take over {MAX_SECONDS_IN_VALUES} seconds to test. Simplify it."
            raise self.pattern.error(cause, test.place) from None
        self._seconds_left = deadline - time.monotonic()
        return np.fromiter(map(known.__getitem__, values), bool, len(values))

    def _branch_terms(self, layer: str, branch: Branch) -> Array | None:
        vocabulary, options = self.index.vocabulary(layer), self.index.options
        prefix, suffix = normalize(branch.prefix, options), normalize(branch.suffix, options)
        if branch.whole:
            particles = [vocabulary.with_parts(prefix + " ", "")] if layer == "lemma" else []
            return joined([vocabulary.find(prefix), *particles])
        # A Greek sigma is lowered by its place in the word, and a lemma may end in a particle.
        prefix = prefix.replace("ς", "σ").partition("σ")[0]
        suffix = "" if layer == "lemma" else suffix.replace("ς", "σ").rpartition("σ")[2]
        if not prefix and not suffix:
            return None
        if prefix and suffix:  # the two may overlap in a term that normalizing has shortened
            suffix = ""
        return vocabulary.with_parts(prefix, suffix)

    def _needs_no_check(self, branch: Branch) -> bool:
        """Tell whether the terms that start or end as it does are just those that it matches."""
        text = branch.prefix or branch.suffix
        one_sided = branch.open and text == branch.prefix + branch.suffix
        return one_sided and text.isascii() and text == normalize(text, self.index.options)

    def _terms_of(self, test: Has) -> tuple[str, Array, bool] | None:
        index = self.index
        if is_word_class(index, test.attribute):
            numbers, names = index.vocabulary("lemma").tags
            return "lemma", np.flatnonzero(self._matching(test, names)[numbers]), True
        layer, branches = LAYERS.get(test.attribute), test.value.branches
        if test.attribute == "lempos":  # what comes before a hyphen is the start of a lemma
            layer, branches = "lemma", [Branch(each.prefix.partition("-")[0], "", False) for each in branches]
        if (
            layer is None
            or test.value.ignoring_accents
            or (index.options.keep_case and test.value.ignoring_case)
        ):
            return None
        parts = [self._branch_terms(layer, branch) for branch in branches]
        if any(part is None for part in parts):
            return None
        terms = distinct(joined([part for part in parts if part is not None]))
        if test.attribute == "lc" and not all(map(self._needs_no_check, test.value.branches)):
            terms = terms[self._matching(test, index.vocabulary(layer).texts(terms))]
        return layer, terms, test.attribute == "lc"

    def _find_candidates(self, test: Test) -> Candidates | None:
        found = None
        if isinstance(test, Has):
            found = self._terms_of(test)
        elif not isinstance(test, Not):
            parts = [part for inner in test.tests if (part := self.candidates(inner))]
            if isinstance(test, AllOf):
                return min(parts, key=lambda part: part.frequency)._replace(exact=False) if parts else None
            if len(parts) == len(test.tests) and len({part.layer for part in parts}) == 1:
                terms = distinct(joined([part.terms for part in parts]))
                found = parts[0].layer, terms, all(part.exact for part in parts)
        return found and Candidates(*found, frequency_of(self.index, *found[:2]))

    def candidates(self, test: Test) -> Candidates | None:
        """Return the terms that may pass a test, or None where the vocabulary cannot narrow the search."""
        if test not in self._candidates:
            self._candidates[test] = self._find_candidates(test)
        return self._candidates[test]

    def _has(self, test: Has, number: int, spellings: Array) -> Array:
        index, passing = self.index, np.ones(len(spellings), bool)
        if candidates := self.candidates(test):
            if test not in self._masks:
                self._masks[test] = np.zeros(len(index.vocabulary(candidates.layer)), bool)
                self._masks[test][candidates.terms] = True
            passing = self._masks[test].take(corpus_terms(index, number, candidates.layer, spellings))
            if candidates.exact:
                return passing
        doubtful = spellings[passing]
        keys = value_keys(index, number, test.attribute, doubtful)
        examples = np.full(int(keys.max(initial=0)) + 1, -1, np.int64)
        examples[keys] = doubtful
        seen, verdicts = np.flatnonzero(examples >= 0), np.zeros(len(examples), bool)
        verdicts[seen] = self._matching(test, word_values(index, number, test.attribute, examples[seen]))
        passing[passing] = verdicts.take(keys)
        return passing

    def spellings(self, test: Test, number: int, spellings: Array) -> Array:
        """Flag which of the given spellings of a segment pass a test."""
        return evaluate(test, lambda has: self._has(has, number, spellings), len(spellings))

    def words_at(self, test: Test, positions: Array) -> Array:
        passing = np.zeros(len(positions), bool)
        for number, part, local in self.index.by_segment(positions):
            segment = self.index.segment(number)
            passing[part] = self.spellings(test, number, segment.spellings_at(local))
        return passing

    def marks(self, test: Test, marks: list[str]) -> Array:
        def has(test: Has) -> Array:
            return self._matching(test, [mark_value(mark, test.attribute) for mark in marks])

        return evaluate(test, has, len(marks))

    def only_words(self, test: Test) -> bool:
        """Tell whether no punctuation mark of the corpus passes."""
        if not self.index.annotated and isinstance(test, Has) and test.attribute in LAYERS:
            literals = (branch.prefix + branch.suffix for branch in test.value.branches)
            if all(any(map(str.isalnum, text)) for text in literals):
                return True
        return not self.marks(test, list(all_marks(self.index))).any()

    def only_marks(self, test: Test) -> bool:
        """Tell whether the vocabulary shows that no word passes."""
        found = self.candidates(test)
        return found is not None and not found.frequency
