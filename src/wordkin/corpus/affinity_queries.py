"""The queries that measure distances between terms. Each imports only what it needs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from wordkin.corpus.asking import Asking, listed, scope_of
from wordkin.corpus.reader import State
from wordkin.errors import UsageError
from wordkin.options.affinity import AffinityOptions, ChooseOptions, CompleteOptions
from wordkin.options.shared import Texts
from wordkin.results import Batch

if TYPE_CHECKING:
    from wordkin.affinity.result import Affinity
    from wordkin.evaluation.answers import Answer
    from wordkin.matching.matches import Matches


class AffinityQueries(Asking):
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
        within: str = AffinityOptions.within,
        baseline: str | None = None,
        pos: str | None = None,
        second_pos: str | None = None,
        where: Texts = None,
        unit: str | None = None,
        plot: str | PathLike[str] | None = None,
        scheduler: Any = None,
    ) -> Affinity | Batch[Affinity]:
        """How two terms attract each other, by distance. An iterable of pairs gives a result for each."""
        from wordkin.affinity.attraction import affinity

        options = AffinityOptions.among(locals())
        if second is None and not isinstance(first, str):
            return Batch(self._each_affinity(first, options))
        if second is None or not isinstance(first, str):
            raise UsageError("affinity takes two terms, or one list of pairs.")
        result = None
        if scheduler is not None:
            (result,) = self._each_pair([(first, second)], options)
        if result is None or result.status == "absent":  # which is an error, for a pair asked alone
            result = self._ask(
                lambda state: affinity(*next(_pairs(state, [(first, second)], options)), options)
            )
        if plot is not None:
            result.plot(plot)
        return result

    def _each_affinity(self, pairs: Iterable[Iterable[str]], options: AffinityOptions) -> Iterator[Affinity]:
        if options.plot is not None:
            raise UsageError("--plot draws one pair. Give two terms instead of a batch.")
        return self._each_pair(listed(pairs, "two terms, or a list of pairs"), options)

    def _each_pair(self, pairs: list[Any], options: AffinityOptions) -> Iterator[Affinity]:
        from wordkin.affinity.attraction import affinities

        with ExitStack() as stack:
            pool = None
            if options.scheduler is not None:
                from wordkin.workers.pool import open_pool

                pool = stack.enter_context(open_pool(scheduler=options.scheduler))
            yield from self._reader.ask_each(
                pairs, lambda state, rest: affinities(_pairs(state, rest, options), options, pool)
            )

    def choose(
        self,
        target: str,
        options: Iterable[str],
        *,
        method: str = ChooseOptions.method,
        unit: str | None = None,
        name: str | None = None,
    ) -> Answer:
        """The option that is likeliest to be a synonym of the target."""
        from wordkin.evaluation.answers import checked_options
        from wordkin.evaluation.choosing import Chooser

        settings, offered = ChooseOptions.among(locals()), checked_options(options)
        return self._ask(lambda state: Chooser.of(state.index, settings).choose(target, offered))

    def complete(self, sentence: str, options: Iterable[str], *, unit: str | None = None) -> Answer:
        """The option that best fills the blanks of a sentence, each written as ___."""
        from wordkin.evaluation.answers import checked_options
        from wordkin.evaluation.completing import complete

        settings, offered = CompleteOptions.among(locals()), checked_options(options)
        return self._ask(lambda state: complete(state.index, sentence, offered, unit=settings.unit))


def _pairs(state: State, pairs: list[Any], options: AffinityOptions) -> Iterator[tuple[Matches, Matches]]:
    from wordkin.matching.matches import Matches

    scope = scope_of(state, options)
    for pair in pairs:
        terms = tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else ()
        if len(terms) != 2:
            raise UsageError(f"Each pair is two terms, not {pair!r}.")
        yield (
            Matches.of(scope, terms[0], options.unit, options.pos),
            Matches.of(scope, terms[1], options.unit, options.second_pos),
        )
