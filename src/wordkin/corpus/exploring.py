"""What the explorer asks beyond the public queries. Each method imports only what it needs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from wordkin.corpus.asking import Answer, Asking
from wordkin.corpus.reader import PinnedReader, State

if TYPE_CHECKING:
    from wordkin.affinity.side_by_side import SideBySide
    from wordkin.matching.completion import Completion, Reading
    from wordkin.matching.matches import Matches
    from wordkin.options import explorer
    from wordkin.similarity.thesaurus import Thesaurus
    from wordkin.usage.passages import Passage

_STARTERS = 8


class Cost(NamedTuple):
    positions: int  # that finding the terms reads
    stored: bool  # whether the thesaurus holds the first term's neighbors


class Exploring(Asking):
    """Most of these are asked of a pinned Corpus. `name` chooses a thesaurus, and so a unit."""

    _pinned: tuple[State, Self] | None = None

    def _ask_pinned(self, question: Callable[[Self], Answer]) -> Answer:
        """Ask a Corpus that stays at the latest commit, so that the parts of one answer agree.

        It is the same object until the next commit, and can hold the text in memory.
        """
        from wordkin.lookup.resident import ResidentIndex

        def answer(state: State) -> Answer:
            pinned = self._pinned
            if pinned is None or pinned[0] is not state:
                corpus = object.__new__(type(self))
                corpus._reader = PinnedReader(State(state.stamp, ResidentIndex(state.index)))
                pinned = self._pinned = state, corpus
            return question(pinned[1])

        return self._ask(answer)

    def _hold_text(self, name: str | None) -> None:
        from wordkin.lookup.resident import ResidentIndex

        index = self._reader.current().index
        assert isinstance(index, ResidentIndex)
        index.load(self._unit(name))

    def _chosen_thesaurus(self, name: str | None) -> Thesaurus | None:
        """None for an index without any, which still answers the other queries."""
        state = self._reader.current()
        return state.thesaurus(name) if name is not None or state.index.manifest.thesauri else None

    def _opening_thesaurus(self, name: str | None) -> str | None:
        """The name to serve. Among several thesauri with no default, the page opens with the first."""
        names = sorted(self._reader.current().index.manifest.thesauri)
        if name is None and len(names) > 1 and "default" not in names:
            name = names[0]
        self._chosen_thesaurus(name)
        return name

    def _unit(self, name: str | None) -> str:
        thesaurus = self._chosen_thesaurus(name)
        return self._reader.current().index.unit(None) if thesaurus is None else thesaurus.settings.unit

    def _matches(
        self, term: str, name: str | None, pos: str | None = None, where: tuple[str, ...] = ()
    ) -> Matches:
        from wordkin.matching.matches import Matches
        from wordkin.matching.scope import Scope

        return Matches.of(Scope.of(self._reader.current().index, where), term, self._unit(name), pos)

    def _cost(self, terms: list[str], name: str | None) -> Cost:
        from wordkin.matching.terms import positions_read

        found, thesaurus = [self._matches(term, name) for term in terms], self._chosen_thesaurus(name)
        stored = found and thesaurus and thesaurus.rows_among(found[0].query.terms or ())
        return Cost(sum(positions_read(each.index, each.query) for each in found), bool(stored))

    def _overview(self, name: str | None) -> dict[str, Any]:
        from wordkin.similarity.starters import starters
        from wordkin.usage.field_lists import field_summaries

        index, thesaurus = self._reader.current().index, self._chosen_thesaurus(name)
        return {
            "name": index.folder.name,
            "documents": len(index.documents),
            "words": index.words,
            "terms": len(index.vocabulary(self._unit(name))),
            "unit": self._unit(name),
            "parsed": index.has_parses,
            "tagged": index.annotated or index.has_parses,
            "fields": field_summaries(index),
            "thesaurus": None if thesaurus is None else thesaurus.entry.settings,
            "thesaurus_name": None if thesaurus is None else thesaurus.name,
            "thesauri": sorted(index.manifest.thesauri),
            "starters": starters(thesaurus, _STARTERS) if thesaurus else [],
        }

    def _completions(self, typed: str, options: explorer.CompletionOptions) -> list[Completion]:
        from wordkin.matching.completion import completions
        from wordkin.matching.scope import Scope

        scope = Scope.of(self._reader.current().index, options.where)
        return completions(scope, typed, self._unit(options.name), options.top)

    def _readings(self, term: str, options: explorer.EntryOptions) -> list[Reading]:
        from wordkin.matching.completion import readings

        return readings(self._matches(term, options.name, where=options.where))

    def _corrections(self, term: str, name: str | None) -> list[str]:
        from wordkin.matching.completion import corrections

        return corrections(self._matches(term, name))

    def _headword(self, label: str, name: str | None) -> str | None:
        """The text under which a result's term is reviewed, if it has one."""
        from wordkin.matching.query import unquoted
        from wordkin.matching.terms import headword

        # A stored word may look like a pattern, as "<br>" does.
        return headword(label) or (unquoted(label) if self._matches(label, name).query.terms else None)

    def _side_by_side(self, first: str, second: str, options: explorer.SideBySideOptions) -> SideBySide:
        from wordkin.affinity.side_by_side import side_by_side

        terms = (first, options.pos), (second, options.second_pos)
        one, other = (self._matches(term, options.name, pos, options.where) for term, pos in terms)
        return side_by_side(one, other)

    def _field_values(self, field: str, options: explorer.FieldValuesOptions) -> list[str]:
        from wordkin.usage.field_lists import values_containing

        return values_containing(self._reader.current().index, field, options.containing, options.top)

    def _metadata_at(self, positions: list[int]) -> list[dict[str, str]]:
        from wordkin.usage.field_lists import metadata_at

        return metadata_at(self._reader.current().index, positions)

    def _passage(self, options: explorer.PassageOptions) -> Passage:
        from wordkin.usage.passages import passage_at

        return passage_at(self._reader.current().index, options.position, options.width)
