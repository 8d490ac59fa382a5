"""The matches of a query in a scope. Every search returns them, and every analysis starts from them."""

from dataclasses import replace

import numpy as np

from wordkin.arrays import tally
from wordkin.errors import UnknownTermError, UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.phrases import find_phrases
from wordkin.matching.postings import frequency_of
from wordkin.matching.query import Phrase, Query
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans, outermost
from wordkin.matching.terms import parse_query, unknown_term_error
from wordkin.results import counted
from wordkin.structs import struct, unlocked_property

_NAMED = 10


@struct
class Matches:
    """The occurrences of a query in a scope. Their positions are found only when first needed."""

    scope: Scope
    query: Query
    kept: Spans | None = None  # where only some of the query's occurrences count, as for one sense
    sense: int | str | None = None

    @classmethod
    def of(cls, scope: Scope, term: str, unit: str | None = None, pos: str | None = None) -> "Matches":
        if not isinstance(term, str):
            raise UsageError(f"A term is text, not {term!r}.")
        index, asked = scope.index, (term, unit, pos)
        # The parts of a word's page each ask about the same term, one after another.
        return cls(scope, index.cache.get(parse_query, asked, lambda: parse_query(index, *asked), keep=1))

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
        """The term numbers, if the matches are all the occurrences of some single words. Otherwise None."""
        return self.query.single_words if self.kept is None else None

    @unlocked_property
    def corpus_frequency(self) -> int | None:
        """The number of matches in the whole corpus, or None if only a search can tell it."""
        words = self.single_words
        return None if words is None else frequency_of(self.index, self.unit, words)

    @unlocked_property
    def _phrases(self) -> tuple[Spans, set[Phrase]]:
        return find_phrases(self.scope, self.query)

    @unlocked_property
    def every(self) -> Spans:
        """Each match, in corpus order. A pattern's may lie inside one another, and hold punctuation."""
        if self.kept is not None:
            return self.kept
        if self.query.pattern:
            from wordkin.matching.patterns.searching import find_pattern

            return find_pattern(self.scope, self.query.pattern)
        return self._phrases[0]

    @unlocked_property
    def spans(self) -> Spans:
        """The matches as runs of words, none inside another, so both their starts and their ends ascend."""
        if not self.query.pattern or self.every.single:
            return self.every
        words = self.every.words()
        spans = outermost([words[words.ends >= words.starts]])
        if len(words) and not len(spans):
            raise WordkinError(
                f"{self.label} matches only punctuation, which takes no position among the words. "
                f"Add a word to the pattern, as in: [] {self.label}"
            )
        return spans

    def in_segments(self, segments: range | None) -> Spans:
        """Return the spans that start in a range of segments. Words and phrases are sought only there."""
        if segments is None:
            return self.spans
        if self.kept is None and not self.query.pattern:
            return find_phrases(self.scope, self.query, segments)[0]
        return self.spans.starting_in(*self.index.bases[[segments.start, segments.stop]])

    @unlocked_property
    def count(self) -> int:
        known = None if self.scope.selection else self.corpus_frequency
        return len(self.every) if known is None else known

    @property
    def own_terms(self) -> tuple[int, ...]:
        """The query's own terms. For a pattern, the terms in most matches, or found mostly inside them."""
        if self.query.pattern:
            terms, counts = tally(self.index.terms_at(self.spans.covered(), self.unit))
            totals = np.minimum(self.scope.frequencies(self.unit)[terms], len(self.spans))
            return tuple(terms[2 * counts >= totals].tolist())
        slots = (slot for phrase in self.query.phrases for slot in phrase if slot.layer == self.unit)
        return tuple({term for slot in slots for term in slot.terms})

    def only(self, kept: Spans, label: str, notes: tuple[str, ...] = ()) -> "Matches":
        """Return a subset of these matches, under another label."""
        query = replace(
            self.query, text=label, notes=(*self.query.notes, *self._unmatched(), *notes), named=()
        )
        return Matches(self.scope, query, kept)

    def _unmatched(self) -> list[str]:
        """A note on alternatives whose words all occur, but never together."""
        named = [(name, phrases) for name, phrases in self.query.named if phrases]
        if len(named) < 2 or self.query.width == 1:
            return []
        absent = [repr(name) for name, phrases in named if self._phrases[1].isdisjoint(phrases)]
        shown = ", ".join(absent[:_NAMED]) + f" and {len(absent) - _NAMED:,} more" * (len(absent) > _NAMED)
        place = "chosen documents" if self.scope.conditions else "corpus"
        return [f"Of the alternatives, {shown} cannot be found in the {place}."] if absent else []

    @property
    def search_warnings(self) -> tuple[str, ...]:
        """Warnings about the scope, and about any part of the query that was left out or read another way."""
        return (*self.scope.warnings, *self.query.notes, *self._unmatched())

    @property
    def warnings(self) -> tuple[str, ...]:
        """The `search_warnings`, and a note if `spans` leaves out some of a pattern's matches."""
        if not self.query.pattern or not (merged := len(self.every) - len(self.spans)):
            return self.search_warnings
        note = (
            f"{merged:,} of the {self.count:,} matches of {self.label} lie inside another or hold no word. "
            "Windows and distances are measured from the others."
        )
        return (*self.search_warnings, note)

    def absence(self) -> UnknownTermError:
        """Return the error that explains why there are no matches."""
        if self.sense:
            return UnknownTermError(f"{self.label!r} is never used in sense {self.sense} in the chosen text.")
        bordered = self.scope.phrase_border == "sentence" and self.query.width > 1 and not self.query.pattern
        if bordered and (across := Matches(replace(self.scope, within="document"), self.query).count):
            return UnknownTermError(
                f"{self.label!r} is never inside one sentence. Its words follow each other "
                f"{counted(across, 'time')} across a sentence's end: --within document finds those."
            )
        return unknown_term_error(self.index, self.query, self.scope.conditions)

    def required(self) -> "Matches":
        """Return these matches, or raise if there are none."""
        if not self.count:
            raise self.absence()
        return self


def warnings_of_all(*all_matches: Matches | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(warning for found in all_matches if found for warning in found.warnings))
