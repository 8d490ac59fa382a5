"""The queries that make up a word's entry. Each imports only what it needs, to keep start-up short."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, overload

from wordkin.corpus.asking import Asking, Headword, in_sense, listed, matches_of, term_and_pos
from wordkin.corpus.reader import State
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.shared import Texts
from wordkin.options.similarity import CompareOptions, PhrasesOptions, SensesOptions, SimilarOptions
from wordkin.results import Batch

if TYPE_CHECKING:
    from wordkin.reading.small_tables import WordList
    from wordkin.similarity.comparison import Comparison
    from wordkin.similarity.neighbors import Similar
    from wordkin.similarity.phrasing.listing import Phrases
    from wordkin.similarity.senses.listing import Senses
    from wordkin.usage.collocates import Collocates


class EntryQueries(Asking):
    @overload
    def similar(self, term: str, **options: Any) -> Similar: ...
    @overload
    def similar(self, term: Iterable[Headword], **options: Any) -> Batch[Similar]: ...
    def similar(  # type: ignore[misc]
        self,
        term: str | Iterable[Headword],
        *,
        top: int = SimilarOptions.top,
        kind: Texts = None,
        sense: int | None = None,
        pos: str | None = None,
        unit: str | None = None,
        name: str | None = None,
    ) -> Similar | Batch[Similar]:
        """The words that are used most like a term.

        An iterable of terms, or of terms with their parts of speech, gives a result for each.
        """
        options = SimilarOptions.among(locals())
        if not isinstance(term, str):
            return Batch(self._each_similar(term, options))
        return self._ask(lambda state: _similar(state, term, options, required=True))

    def _each_similar(self, terms: Iterable[Headword], options: SimilarOptions) -> Iterator[Similar]:
        rows = listed(terms, "a term as text, or a list of terms")
        return self._reader.ask_each(
            rows, lambda state, rest: (_similar(state, row, options) for row in rest)
        )

    def compare(
        self,
        first: str,
        second: str,
        *,
        top: int = CompareOptions.top,
        pos: str | None = None,
        second_pos: str | None = None,
        unit: str | None = None,
        name: str | None = None,
    ) -> Comparison:
        """The contexts that two terms share, and those that set each apart."""
        from wordkin.similarity.comparison import compare

        options = CompareOptions.among(locals())

        def answer(state: State) -> Comparison:
            thesaurus = state.thesaurus(name)
            both = thesaurus.matches(first, pos, unit), thesaurus.matches(second, second_pos, unit)
            return compare(thesaurus, *both, options)

        return self._ask(answer)

    def senses(
        self,
        term: str,
        *,
        top: int = SensesOptions.top,
        examples: int = SensesOptions.examples,
        pos: str | None = None,
        name: str | None = None,
        within: str = SensesOptions.within,
        where: Texts = None,
        unit: str | None = None,
    ) -> Senses:
        """A term's uses, grouped into senses, each with its neighbors, collocates and best examples."""
        from wordkin.similarity.senses.listing import senses

        options = SensesOptions.among(locals())

        def answer(state: State) -> Senses:
            matches = matches_of(state, term, options, pos).required()
            return senses(state.senses(name, matches), matches, options)

        return self._ask(answer)

    def phrases(
        self,
        *,
        top: int = PhrasesOptions.top,
        min_count: int = PhrasesOptions.min_count,
        where: Texts = None,
        unit: str | None = None,
    ) -> Phrases:
        """The multiword terms of the corpus, best first. It needs no thesaurus, but is quicker with one."""
        from wordkin.matching.scope import Scope
        from wordkin.similarity.phrasing.listing import phrases

        options = PhrasesOptions.among(locals())
        return self._ask(lambda state: phrases(Scope.of(state.index, options.where), options))

    @overload
    def collocates(self, term: str, **options: Any) -> Collocates: ...
    @overload
    def collocates(self, term: Iterable[Headword], **options: Any) -> Batch[Collocates]: ...
    def collocates(  # type: ignore[misc]
        self,
        term: str | Iterable[Headword],
        *,
        window: int | None = None,
        left: int | None = None,
        right: int | None = None,
        measure: str = CollocatesOptions.measure,
        min_count: int = CollocatesOptions.min_count,
        top: int = CollocatesOptions.top,
        by_relation: bool = False,
        min_documents: int = CollocatesOptions.min_documents,
        collocate_pos: Texts = None,
        stop_list: WordList | None = None,
        examples: int = CollocatesOptions.examples,
        pos: str | None = None,
        sense: int | None = None,
        name: str | None = None,
        within: str = CollocatesOptions.within,
        where: Texts = None,
        unit: str | None = None,
    ) -> Collocates | Batch[Collocates]:
        """The words that are typical of a term's surroundings, or of each of its grammatical relations.

        An iterable of terms gives a result for each, as for `similar`. `stop_list` is a file, or the words.
        """
        options = CollocatesOptions.among(locals())
        if not isinstance(term, str):
            return Batch(self._each_collocates(term, options))
        stop_words = _stop_words(options)
        return self._ask(lambda state: _collocates(state, term, options, stop_words, required=True))

    def _each_collocates(self, terms: Iterable[Headword], options: CollocatesOptions) -> Iterator[Collocates]:
        rows, stop_words = listed(terms, "a term as text, or a list of terms"), _stop_words(options)
        return self._reader.ask_each(
            rows, lambda state, rest: (_collocates(state, row, options, stop_words) for row in rest)
        )


def _stop_words(options: CollocatesOptions) -> tuple[str, ...]:
    if options.stop_list is None:
        return ()
    from wordkin.reading.small_tables import read_words

    return read_words(options.stop_list, "--stop-list")


def _collocates(
    state: State,
    headword: Headword,
    options: CollocatesOptions,
    stop_words: tuple[str, ...],
    required: bool = False,
) -> Collocates:
    from wordkin.usage.collocates import collocates

    term, pos = term_and_pos(headword, options.pos)
    matches = in_sense(state, matches_of(state, term, options, pos), options.sense, options.name)
    return collocates(matches.required() if required else matches, options, stop_words)


def _similar(state: State, headword: Headword, options: SimilarOptions, required: bool = False) -> Similar:
    from wordkin.similarity.neighbors import similar

    thesaurus = state.thesaurus(options.name)
    matches = thesaurus.matches(*term_and_pos(headword, options.pos), options.unit)
    sense = options.sense if matches.count else None
    profile = state.senses(options.name, matches).profile(sense) if sense else None
    result = similar(thesaurus, matches, options, profile)
    if required and result.status == "absent":
        raise matches.absence()
    return replace(result, query=result.term) if required else result
