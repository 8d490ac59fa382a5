"""The queries that show and count how terms are used. Each imports only what it needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wordkin.corpus.asking import Asking, in_sense, scope_of
from wordkin.corpus.reader import State
from wordkin.options.concordance import ConcordanceOptions, Distance
from wordkin.options.shared import Texts

if TYPE_CHECKING:
    from wordkin.usage.concordance import Concordance


class UsageQueries(Asking):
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
        within: str = ConcordanceOptions.within,
        top: int = ConcordanceOptions.top,
        offset: int = ConcordanceOptions.offset,
        width: int = ConcordanceOptions.width,
        context: str = ConcordanceOptions.context,
        sort: str | None = None,
        seed: int = ConcordanceOptions.seed,
        fields: Texts = None,
        matched: str | None = None,
        sense: int | None = None,
        name: str | None = None,
        where: Texts = None,
        rest: bool = False,
        unit: str | None = None,
    ) -> Concordance:
        """The lines in which a term occurs, or in which it stands near another."""
        from wordkin.matching.matches import Matches
        from wordkin.usage.concordance import concordance

        options = ConcordanceOptions.among(locals())

        def answer(state: State) -> Concordance:
            scope = scope_of(state, options).rest() if rest else scope_of(state, options)
            matches = in_sense(state, Matches.of(scope, term, unit, pos), sense, name)
            other = None if near is None else Matches.of(scope, near, unit, near_pos)
            return concordance(matches, other, options)

        return self._ask(answer)
