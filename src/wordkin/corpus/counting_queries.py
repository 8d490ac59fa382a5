"""The queries that count and compare parts of a corpus. Each imports only what it needs."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from wordkin.corpus.asking import Asking, in_sense, listed, scope_of
from wordkin.corpus.reader import State
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, KeywordsOptions
from wordkin.options.shared import Texts

if TYPE_CHECKING:
    from wordkin.corpus.front import Corpus
    from wordkin.counting.frequency_table import Frequencies
    from wordkin.counting.keywords import Keywords
    from wordkin.similarity.change.listing import Changes
    from wordkin.similarity.change.term_change import TermChange


class CountingQueries(Asking):
    def frequencies(
        self,
        terms: Texts = None,
        *,
        by: str | None = None,
        bin: int | None = None,
        length: int = FrequenciesOptions.length,
        min_count: int | None = None,
        top: int | None = None,
        pos: str | None = None,
        sense: int | None = None,
        name: str | None = None,
        within: str = FrequenciesOptions.within,
        where: Texts = None,
        unit: str | None = None,
        memory: int | str | None = None,
        plot: str | PathLike[str] | None = None,
    ) -> Frequencies:
        """The commonest words or n-grams; what some terms match; or their rates by a field."""
        from wordkin.counting.frequencies import frequencies
        from wordkin.matching.matches import Matches

        options = FrequenciesOptions.among(locals())
        texts = [terms] if isinstance(terms, str) else listed(() if terms is None else terms, "terms as text")
        options.check_terms(len(texts))

        def answer(state: State) -> Frequencies:
            scope = scope_of(state, options)
            found = [in_sense(state, Matches.of(scope, text, unit, pos), sense, name) for text in texts]
            return frequencies(scope, found, options)

        result = self._ask(answer)
        if plot is not None:
            result.plot(plot)
        return result

    def keywords(
        self,
        *,
        where: Texts = None,
        against: Texts = None,
        reference: str | PathLike[str] | Corpus | None = None,
        reverse: bool = False,
        length: int = KeywordsOptions.length,
        measure: str = KeywordsOptions.measure,
        min_count: int = KeywordsOptions.min_count,
        top: int = KeywordsOptions.top,
        pos: str | None = None,
        within: str = KeywordsOptions.within,
        unit: str | None = None,
        memory: int | str | None = None,
    ) -> Keywords:
        """What some documents use more than others do: than `against`, a `reference` index, or the rest."""
        from wordkin.corpus.front import Corpus
        from wordkin.counting.keywords import keywords
        from wordkin.counting.parts import other_part, reference_warnings
        from wordkin.matching.scope import Scope

        options = KeywordsOptions.among(locals())

        def answer(state: State) -> Keywords:
            scope = scope_of(state, options)
            if reference is None:
                return keywords(scope, other_part(scope, options.against), options, [])
            return (reference if isinstance(reference, Corpus) else Corpus(reference))._ask(
                lambda other: keywords(
                    scope,
                    Scope(other.index, within=within),
                    options,
                    reference_warnings(scope.index, other.index),
                )
            )

        return self._ask(answer)

    @overload
    def changes(self, term: None = None, **options: Any) -> Changes: ...
    @overload
    def changes(self, term: str, **options: Any) -> TermChange: ...
    def changes(  # type: ignore[misc]
        self,
        term: str | None = None,
        *,
        where: Texts = None,
        against: Texts = None,
        min_count: int | None = None,
        top: int | None = None,
        pos: str | None = None,
        name: str | None = None,
    ) -> Changes | TermChange:
        """The words whose use differs most between two parts, or one term in both, side by side."""
        from wordkin.counting.parts import other_part
        from wordkin.matching.scope import Scope
        from wordkin.similarity.change.company import Parts
        from wordkin.similarity.change.listing import changes
        from wordkin.similarity.change.side_by_side import side_by_side
        from wordkin.workers.blas import one_blas_thread

        options = ChangesOptions.among(locals())

        def answer(state: State) -> Changes | TermChange:
            scope = Scope.of(state.index, options.where)
            parts = Parts(state.thesaurus(name), (scope, other_part(scope, options.against)))
            with one_blas_thread():
                return changes(parts, options) if term is None else side_by_side(parts, term, options)

        return self._ask(answer)
