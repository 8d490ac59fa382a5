"""Gathers the results of Corpus into what each route returns."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from wordkin.corpus.front import Corpus
from wordkin.errors import UsageError, WordkinError
from wordkin.options import explorer
from wordkin.options.export import ExportOptions
from wordkin.results import Result, Table
from wordkin.web.parameters import Decision

Json = dict[str, Any]
Values = dict[str, Any]  # a request's parameters
_WORDS_REMEMBERED, _QUEUES_REMEMBERED, _RESULTS_REMEMBERED = 512, 8, 32
_SLOW_QUERIES = ("senses", "frequencies", "phrases", "keywords", "changes")
_PAGE_TO_RELATION = 3  # a page's worth of collocates is spread over several relations


def _fields(result: object) -> Json:
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}


@cache
def _keywords(method: str) -> frozenset[str]:
    return frozenset(inspect.signature(getattr(Corpus, method)).parameters)


class Answers:
    """From one commit of the index, at which `corpus` is pinned."""

    def __init__(self, corpus: Corpus, review: Path) -> None:
        self.corpus, self.review = corpus, corpus._review(review)
        self._overview = lru_cache(corpus._overview)
        self._queue = lru_cache(_QUEUES_REMEMBERED)(corpus._queue)
        # Readers keep coming back to a word, and its collocates are most of its page's cost.
        self._collocates = lru_cache(_WORDS_REMEMBERED)(corpus.collocates)
        # Going back to a view, or downloading its CSV, should not mean waiting for it again.
        self._remembered = lru_cache(_RESULTS_REMEMBERED)(self._call)

    def _call(self, method: str, **keywords: Any) -> Any:
        return getattr(self.corpus, method)(**keywords)

    def warm_up(self, name: str | None) -> None:
        with suppress(WordkinError):  # the request that meets the same problem reports it
            self.corpus._hold_text(name)
            for term in self._overview(name)["starters"][:1]:  # an entry's code and files are loaded once
                self.query({"term": term, "name": name}, "similar")
                self.query({"term": term, "name": name}, "collocates")

    def _decisions(self) -> tuple[Mapping[tuple[str, str], str], str | None]:
        """A slip in the review file must not take the rest of a page with it."""
        try:
            return self.review.decisions(), None
        except WordkinError as error:
            return {}, str(error)

    def query(self, values: Values, method: str) -> Any:
        """Lemmas or forms are counted as in the thesaurus, so that all the counts of a page agree."""
        given = {"unit": self.corpus._unit(values.get("name"))} | values
        keywords = {key: given[key] for key in sorted(given.keys() & _keywords(method))}
        return (self._remembered if method in _SLOW_QUERIES else self._call)(method, **keywords)

    def absent(self, terms: list[str], name: str | None) -> tuple[str | None, list[str]]:
        """The first of these terms that the corpus lacks, and what it may be a slip for."""
        term = next((term for term in terms if not self.corpus._matches(term, name).count), None)
        return term, [] if term is None else self.corpus._corrections(term, name)

    def overview(self, options: explorer.PageOptions) -> Json:
        return self._overview(options.name)

    def complete(self, options: explorer.CompletionOptions, prefix: str) -> Json:
        return {"completions": self.corpus._completions(prefix, options)}

    def values(self, options: explorer.FieldValuesOptions, field: str) -> Json:
        return {"values": self.corpus._field_values(field, options)}

    def word(self, options: explorer.EntryOptions, term: str) -> Json:
        corpus, name, top = self.corpus, options.name, options.top
        overview, pos, notes = self._overview(name), options.pos, []
        readings = corpus._readings(term, options) if overview["unit"] == "lemma" else []
        if readings and pos is None:
            notes = [f"{term!r} is read as its usual lemma."] * (readings[0].term != term.lower())
            term, pos = readings[0].term, readings[0].pos
        nearby = self._collocates(
            term,
            measure=options.measure,
            examples=options.examples,
            top=max(1, top // _PAGE_TO_RELATION) if overview["parsed"] else top,
            by_relation=overview["parsed"],
            pos=pos,
            sense=options.sense,
            name=name,
            where=options.where,
            unit=overview["unit"],
        )
        alike = None
        if overview["thesauri"]:  # as a batch, since a thesaurus of some documents may lack the word
            (alike,) = corpus.similar([term], top=top, pos=pos, sense=options.sense, name=name)
            alike = replace(alike, query=alike.term)
        label = corpus._matches(term, name, pos).label if options.sense else nearby.term
        head, (decisions, problem) = corpus._headword(label, name), self._decisions()
        decided = [decisions.get((head or "", n.term)) for n in alike.neighbors] if alike else []
        return {
            "term": label,
            "pos": pos,
            "sense": options.sense,
            "frequency": nearby.frequency,
            "readings": readings,
            "warnings": notes,
            "similar": alike,
            "collocates": nearby,
            "review": {"term": head, "decisions": decided, "error": problem},
        }

    def compare(self, values: Values) -> Result | Json:
        result = self.query(values, "compare")
        if values["format"] == "csv":
            return result
        asked = (values["first"], result.first_pos), (values["second"], result.second_pos)
        terms = [self.corpus._matches(text, values.get("name"), pos).label for text, pos in asked]
        term, neighbor = (self.corpus._headword(label, values.get("name")) for label in terms)
        decisions, problem = self._decisions()
        decision = decisions.get((term or "", neighbor or ""))
        review = {"term": term, "neighbor": neighbor, "decision": decision, "error": problem}
        return {**_fields(result), "terms": terms, "review": review}

    def side_by_side(self, options: explorer.SideBySideOptions, first: str, second: str) -> object:
        return self.corpus._side_by_side(first, second, options)

    def affinity(self, values: Values) -> Result | Table | Json:
        result = self.query(values, "affinity")
        if values["format"] == "json":
            return {**_fields(result), "notes": result._view().notes}
        bars = [(result.first, result.second, *vars(bar).values()) for bar in result.bins]
        return (
            Table(("first", "second", "low", "high", "observed", "expected"), bars)
            if values["bars"]
            else result
        )

    def concordance(self, values: Values) -> Result | Json:
        if values["format"] == "csv":
            return self.query(values, "concordance")
        if values["top"] > explorer.PAGE_ROWS:
            raise UsageError(f"top: a page holds at most {explorer.PAGE_ROWS} lines. Go on with offset.")
        result = self.query(values, "concordance")
        return {
            **_fields(result),
            "metadata": self.corpus._metadata_at([line.position for line in result.lines]),
        }

    def frequencies(self, values: Values) -> Result:
        return self.query(values | {"terms": values.get("term")}, "frequencies")

    def passage(self, options: explorer.PassageOptions) -> object:
        return self.corpus._passage(options)

    def history(self, options: explorer.HistoryOptions) -> Result:
        return self.review.history(options.top, options.offset, options.before)

    def queue(self, options: explorer.QueueOptions) -> Result:
        return self._queue(options.terms, options.each, options.name).page(self.review.decisions(), options)

    def decisions_on(self, options: explorer.DecisionsOptions) -> Json:
        return {"decisions": self.review.decisions_on(options.term)}

    def decide(self, asked: list[Decision]) -> list[Any]:
        """A decision that holds both ways gives two changes."""
        rows = []
        for each in asked:
            rows.append((each.term, each.neighbor, each.decision))
            rows += [(each.neighbor, each.term, each.decision)] * each.both_ways
        return self.review.decide(*rows)

    def export(self, options: ExportOptions, to: str) -> object:
        return self.corpus._download(to, self.review.path, options)
