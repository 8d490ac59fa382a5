"""Matches: what every way of finding produces, and what every analysis consumes."""

from dataclasses import dataclass, replace
from functools import cached_property

from wordkin.arrays import Array
from wordkin.errors import UnknownTermError
from wordkin.lookup.index import Index
from wordkin.matching.phrases import find_phrases
from wordkin.matching.postings import frequency_of
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans
from wordkin.matching.terms import Query, parse_query, unknown_term_error


@dataclass(frozen=True)
class Matches:
    """Spans, the scope that they were found in, and a label. The spans are listed only when asked for."""

    scope: Scope
    query: Query
    kept: Spans | None = None  # where only some of the query's occurrences count, as for one sense

    @classmethod
    def of(cls, scope: Scope, term: str, unit: str | None = None, pos: str | None = None) -> "Matches":
        return cls(scope, parse_query(scope.index, term, unit, pos))

    @property
    def index(self) -> Index:
        return self.scope.index

    @property
    def label(self) -> str:
        return self.query.text

    @property
    def unit(self) -> str:
        return self.query.unit

    @property
    def single_words(self) -> tuple[int, ...] | None:
        """The terms, where the matches are just all the occurrences of some single words."""
        return self.query.single_words if self.kept is None else None

    @cached_property
    def corpus_frequency(self) -> int | None:
        """The number in the whole corpus, where the vocabulary tells it without a search."""
        words = self.single_words
        return None if words is None else frequency_of(self.index, self.unit, words)

    @cached_property
    def spans(self) -> Spans:
        """None lies inside another, so both their starts and their ends ascend."""
        return find_phrases(self.scope, self.query) if self.kept is None else self.kept

    def in_segments(self, segments: range | None) -> Spans:
        """The spans that start in a run of segments. Words and phrases are sought only there."""
        if segments is None:
            return self.spans
        if self.kept is None:
            return find_phrases(self.scope, self.query, segments)
        return self.spans.starting_in(*self.index.bases[[segments.start, segments.stop]])

    @cached_property
    def count(self) -> int:
        known = None if self.scope.selection else self.corpus_frequency
        return len(self.spans) if known is None else known

    @property
    def own_terms(self) -> tuple[int, ...]:
        """The terms that the query itself names."""
        slots = (slot for phrase in self.query.phrases for slot in phrase if slot.layer == self.unit)
        return tuple({term for slot in slots for term in slot.terms})

    def only(self, chosen: Array, label: str, notes: tuple[str, ...] = ()) -> "Matches":
        """Some of the spans, under another label."""
        query = replace(self.query, text=label, notes=(*self.query.notes, *notes))
        return Matches(self.scope, query, self.spans[chosen])

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.scope.warnings, *self.query.notes)

    def absence(self) -> UnknownTermError:
        return unknown_term_error(self.index, self.query, self.scope.conditions)

    def required(self) -> "Matches":
        """These matches, or an error where there are none."""
        if not self.count:
            raise self.absence()
        return self


def warnings_of_all(*all_matches: Matches | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(warning for found in all_matches if found for warning in found.warnings))
