"""The queries of a Corpus. Each imports only what it needs, to keep a one-query process short."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from wordkin.corpus.reader import Reader, replayable
from wordkin.errors import UsageError
from wordkin.results import Batch

if TYPE_CHECKING:
    from wordkin.affinity.result import Affinity
    from wordkin.evaluation.answers import Answer
    from wordkin.matching.where import Where
    from wordkin.similarity.comparison import Comparison
    from wordkin.similarity.neighbors import Similar
    from wordkin.usage.collocates import Collocates
    from wordkin.usage.concordance import Concordance
    from wordkin.usage.hits import Distance


def _listed(batch: object, what: str) -> list[Any]:
    if not isinstance(batch, Iterable) or isinstance(batch, bytes):
        raise UsageError(f"Give {what}, not {batch!r}.")
    return list(batch)


class Queries:
    _reader: Reader

    @overload
    def similar(self, term: str, **options: Any) -> Similar: ...
    @overload
    def similar(self, term: Iterable[str], **options: Any) -> Batch[Similar]: ...
    def similar(  # type: ignore[misc]
        self,
        term: str | Iterable[str],
        *,
        top: int = 20,
        pos: str | None = None,
        unit: str | None = None,
        name: str | None = None,
    ) -> Similar | Batch[Similar]:
        """The words that are used most like a term. An iterable of terms gives a result for each."""
        from wordkin.similarity.neighbors import similar

        if not isinstance(term, str):
            return Batch(self._each_similar(term, name=name, top=top, pos=pos, unit=unit))
        return self._reader.ask(
            lambda state: similar(state.thesaurus(name), term, top=top, pos=pos, unit=unit)
        )

    def _each_similar(
        self, terms: Iterable[str], name: str | None = None, **options: Any
    ) -> Iterator[Similar]:
        from wordkin.similarity.neighbors import similars

        listed = _listed(terms, "a term as text, or a list of terms")
        return self._reader.ask_each(
            listed, lambda state, rest: similars(state.thesaurus(name), rest, **options)
        )

    def compare(
        self,
        first: str,
        second: str,
        *,
        top: int = 10,
        pos: str | None = None,
        second_pos: str | None = None,
        unit: str | None = None,
        name: str | None = None,
    ) -> Comparison:
        """The contexts that two terms share, and those that set each apart."""
        from wordkin.similarity.comparison import compare

        options: dict[str, Any] = {"top": top, "pos": pos, "second_pos": second_pos, "unit": unit}
        return self._reader.ask(lambda state: compare(state.thesaurus(name), first, second, **options))

    @overload
    def affinity(self, first: str, second: str, **options: Any) -> Affinity: ...
    @overload
    def affinity(self, first: Iterable[Iterable[str]], **options: Any) -> Batch[Affinity]: ...
    def affinity(  # type: ignore[misc]
        self,
        first: str | Iterable[Iterable[str]],
        second: str | None = None,
        *,
        ordered: bool = False,
        within: str = "corpus",
        baseline: str | None = None,
        where: Where = None,
        unit: str | None = None,
        plot: str | PathLike[str] | None = None,
        scheduler: Any = None,
    ) -> Affinity | Batch[Affinity]:
        """How two terms attract each other, by distance. An iterable of pairs gives a result for each."""
        from wordkin.affinity.attraction import affinity

        options: dict[str, Any] = {"ordered": ordered, "within": within, "baseline": baseline}
        options |= replayable({"where": where, "unit": unit})
        if second is None and not isinstance(first, str):
            return Batch(self._each_affinity(first, plot, scheduler, **options))
        if second is None or not isinstance(first, str):
            raise UsageError("affinity takes two terms, or one list of pairs.")
        result = None
        if scheduler is not None:
            (result,) = self._each_affinity([(first, second)], None, scheduler, **options)
        if result is None or result.status == "absent":  # which is an error, for a pair asked alone
            result = self._reader.ask(lambda state: affinity(state.index, first, second, **options))
        if plot is not None:
            result.plot(plot)
        return result

    def _each_affinity(
        self, pairs: Iterable[Iterable[str]], plot: object = None, scheduler: Any = None, **options: Any
    ) -> Iterator[Affinity]:
        from wordkin.affinity.attraction import affinities

        if plot is not None:
            raise UsageError("--plot draws one pair. Give two terms instead of a batch.")
        listed = _listed(pairs, "two terms, or a list of pairs")
        with ExitStack() as stack:
            if scheduler is not None:
                from wordkin.workers.pool import open_pool

                options["pool"] = stack.enter_context(open_pool(scheduler=scheduler))
                index = self._reader.current().index
                options["pool"].require_visible([index.folder / index.manifest.documents.name])
            yield from self._reader.ask_each(
                listed, lambda state, rest: affinities(state.index, rest, **options)
            )

    def collocates(
        self,
        term: str,
        *,
        window: int = 5,
        left: int | None = None,
        right: int | None = None,
        measure: str = "logdice",
        min_count: int = 2,
        top: int = 20,
        by_relation: bool = False,
        pos: str | None = None,
        where: Where = None,
        unit: str | None = None,
    ) -> Collocates:
        """The words that are typical of a term's surroundings, or of each of its grammatical relations."""
        from wordkin.usage.collocates import collocates

        options: dict[str, Any] = {"window": window, "left": left, "right": right, "by_relation": by_relation}
        options |= {"measure": measure, "min_count": min_count, "top": top}
        options |= replayable({"pos": pos, "where": where, "unit": unit})
        return self._reader.ask(lambda state: collocates(state.index, term, **options))

    def concordance(
        self,
        term: str,
        *,
        near: str | None = None,
        near_pos: str | None = None,
        pos: str | None = None,
        distance: Distance | None = None,
        window: int | None = None,
        left: int | None = None,
        right: int | None = None,
        relation: str | None = None,
        ordered: bool = False,
        within: str = "corpus",
        top: int = 20,
        offset: int = 0,
        width: int = 7,
        where: Where = None,
        unit: str | None = None,
    ) -> Concordance:
        """The lines in which a term occurs, or in which it stands near another."""
        from wordkin.usage.concordance import concordance

        options: dict[str, Any] = {"near": near, "near_pos": near_pos, "distance": distance}
        options |= {"window": window, "left": left, "right": right, "relation": relation}
        options |= {"ordered": ordered, "within": within, "top": top, "offset": offset, "width": width}
        options |= replayable({"pos": pos, "where": where, "unit": unit})
        return self._reader.ask(lambda state: concordance(state.index, term, **options))

    def choose(
        self,
        target: str,
        options: Iterable[str],
        *,
        method: str = "auto",
        unit: str | None = None,
        name: str | None = None,
    ) -> Answer:
        """The option that is likeliest to be a synonym of the target."""
        from wordkin.evaluation.answers import checked_options
        from wordkin.evaluation.choosing import choose

        listed = checked_options(options)
        return self._reader.ask(
            lambda state: choose(state.index, target, listed, method=method, name=name, unit=unit)
        )

    def complete(self, sentence: str, options: Iterable[str], *, unit: str | None = None) -> Answer:
        """The option that best fills the blanks of a sentence, each written as ___."""
        from wordkin.evaluation.answers import checked_options
        from wordkin.evaluation.completing import complete

        listed = checked_options(options)
        return self._reader.ask(lambda state: complete(state.index, sentence, listed, unit=unit))
