"""Gathers the library's results into what each route returns."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from wordkin.affinity.side_by_side import SideBySide, side_by_side
from wordkin.corpus.front import Corpus
from wordkin.corpus.reader import State
from wordkin.errors import UsageError, WordkinError
from wordkin.exporting.export import Download, download
from wordkin.exporting.options import Choice
from wordkin.exporting.review import Review
from wordkin.exporting.review_sheet import ACCEPT, Pair
from wordkin.lookup.resident import ResidentIndex
from wordkin.matching.completion import completions, readings
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.matching.terms import Query, headword, parse_query, suggestions
from wordkin.results import Result
from wordkin.similarity.starters import starters
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.usage.field_lists import fields, metadata_at
from wordkin.web import parameters

Json = dict[str, Any]
_STARTERS = 8
_WORDS_REMEMBERED = 512
_PAGE_TO_RELATION = 3  # a page's worth of collocates is spread over several relations


def _fields(result: Result) -> Json:
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}


class Answers:
    """From one state of the index. An index without a thesaurus answers the rest."""

    def __init__(self, state: State, name: str | None, review: Path) -> None:
        self.state, self.name, self.index = state, name, ResidentIndex(state.index)
        self.review, self.front = Review(review, state.index), Corpus._at(replace(state, index=self.index))
        # Readers keep coming back to a word, and its collocates are most of its page's cost.
        self._collocates = lru_cache(_WORDS_REMEMBERED)(self.front.collocates)

    def warm_up(self) -> None:
        with suppress(WordkinError):  # the request that meets the same problem reports it
            self.index.load(self.unit)

    @cached_property
    def thesaurus(self) -> Thesaurus | None:
        return self.state.thesaurus(self.name) if self.index.manifest.thesauri else None

    @cached_property
    def unit(self) -> str:
        return self.thesaurus.settings.unit if self.thesaurus else self.index.unit(None)

    def query(self, term: str, pos: str | None = None) -> Query:
        return parse_query(self.index, term, self.unit, pos)

    def suggestions(self, terms: list[str]) -> list[str]:
        return suggestions(self.index, self.query(terms[0])) if len(terms) == 1 else []

    def _decisions(self) -> tuple[Mapping[Pair, str], str | None]:
        """A slip in the review file must not take the rest of a page with it."""
        try:
            return self.review.decisions(), None
        except WordkinError as error:
            return {}, str(error)

    def corpus(self) -> Json:
        thesaurus = self.thesaurus
        return {
            "name": self.index.folder.name,
            "documents": len(self.index.documents),
            "words": self.index.words,
            "terms": len(self.index.vocabulary(self.unit)),
            "unit": self.unit,
            "fields": fields(self.index),
            "thesaurus": thesaurus.entry.settings if thesaurus is not None else None,
            "starters": starters(thesaurus, _STARTERS) if thesaurus else [],
        }

    def complete(self, asked: parameters.Complete) -> Json:
        return {"completions": completions(self.index, asked.prefix, self.unit, asked.top)}

    def word(self, asked: parameters.Word) -> Json:
        tags = readings(self.index, asked.term, self.unit)
        pos = asked.pos or (tags[0].pos if tags else None)
        by_relation = self.index.has_parses
        nearby = self._collocates(
            asked.term,
            measure=asked.measure,
            top=max(1, asked.top // _PAGE_TO_RELATION) if by_relation else asked.top,
            by_relation=by_relation,
            pos=pos,
            where=tuple(asked.where),
            unit=self.unit,
        )
        thesaurus, (decisions, problem) = self.thesaurus, self._decisions()
        # A thesaurus of some documents may lack a word that the corpus has.
        alike = (
            None
            if thesaurus is None
            else self.front.similar([asked.term], top=asked.top, pos=pos, name=self.name)[0]
        )
        alike = alike and replace(alike, query=alike.term)
        head = headword(nearby.term)
        decided = [decisions.get((head or "", n.term)) for n in alike.neighbors] if alike else []
        return {
            "term": nearby.term,
            "pos": pos,
            "frequency": nearby.frequency,
            "readings": tags,
            "similar": alike,
            "collocates": nearby,
            "review": {"term": head, "decisions": decided, "error": problem},
        }

    def similar(self, asked: parameters.Similar) -> Result:
        return self.front.similar(asked.term, name=self.name, top=asked.top, pos=asked.pos)

    def collocates(self, asked: parameters.Collocates) -> Result:
        return self.front.collocates(unit=self.unit, **asked.model_dump(exclude={"format"}))

    def compare(self, asked: parameters.Compare) -> Result | Json:
        result = self.front.compare(name=self.name, **asked.model_dump(exclude={"format"}))
        if asked.format == "csv":
            return result
        term, neighbor = (headword(self.query(text).text) for text in (asked.first, asked.second))
        decisions, problem = self._decisions()
        decision = decisions.get((term or "", neighbor or ""))
        review = {"term": term, "neighbor": neighbor, "decision": decision, "error": problem}
        return {**_fields(result), "review": review}

    def side_by_side(self, asked: parameters.Pair) -> SideBySide:
        scope = Scope.of(self.index, asked.where)
        return side_by_side(
            Matches.of(scope, asked.first, self.unit), Matches.of(scope, asked.second, self.unit)
        )

    def affinity(self, asked: parameters.Affinity) -> Result | Json:
        result = self.front.affinity(unit=self.unit, **asked.model_dump(exclude={"format"}))
        return result if asked.format == "csv" else {**_fields(result), "notes": result._view().notes}

    def concordance(self, asked: parameters.Concordance) -> Result | Json:
        if asked.format == "json" and asked.top > parameters.MAX_PAGE:
            raise UsageError(f"top: a page holds at most {parameters.MAX_PAGE} lines. Go on with offset.")
        result = self.front.concordance(unit=self.unit, **asked.model_dump(exclude={"format"}))
        if asked.format == "csv":
            return result
        metadata = metadata_at(self.index, [line.position for line in result.lines])
        return {**_fields(result), "metadata": metadata}

    def decisions(self, asked: parameters.Decisions) -> Json:
        decisions = self.review.decisions()
        page = islice(reversed(list(decisions.items())), asked.offset, asked.offset + asked.top)
        return {
            "file": str(self.review.path),
            "total": len(decisions),
            "accepted": list(decisions.values()).count(ACCEPT),
            "decisions": [{"term": a, "neighbor": b, "decision": decision} for (a, b), decision in page],
        }

    def decide(self, asked: parameters.Decision) -> Json:
        term, neighbor = self.review.decide(asked.term, asked.neighbor, asked.decision)
        return {"term": term, "neighbor": neighbor, "decision": asked.decision}

    def export(self, asked: parameters.Export) -> Download:
        choice = Choice(**asked.model_dump(exclude={"to"}))
        return download(self.state.thesaurus(self.name), asked.to, choice, self.review.decisions())
