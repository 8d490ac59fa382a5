"""The table of GET routes: each one's parameters, and the function that answers it."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from wordkin.corpus import queries
from wordkin.corpus.explorer import Explorer
from wordkin.options import explorer
from wordkin.options.affinity import AffinityOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, KeywordsOptions
from wordkin.options.declaration import Options
from wordkin.options.export import EXPORT_TARGETS, ExportOptions
from wordkin.options.senses import SensesOptions
from wordkin.options.shared import NAME
from wordkin.options.similarity import PhrasesOptions, SimilarOptions
from wordkin.web.parameters import Format, Text, Values, model_of

Answer = Callable[..., object]  # takes an Explorer, the route's arguments and its options
_REQUIRED = Text, ...
_TERM, _PAIR = {"term": _REQUIRED}, {"first": _REQUIRED, "second": _REQUIRED}
_TERMS: Any = Annotated[list[Text], Field(max_length=10)], Field([])
_DOWNLOADS: Any = Literal[tuple(target for target in EXPORT_TARGETS if target != "npz")]


class Route:
    """`csv` and `bars` answer format=csv. `defaults` are where the route differs from its options."""

    def __init__(
        self,
        json: Answer,
        options: type[Options],
        arguments: Mapping[str, Any] | None = None,
        *,
        csv: Answer | None = None,
        bars: Answer | None = None,
        **defaults: Any,
    ) -> None:
        self._json, self._csv, self._bars, self._options = json, csv, bars, options
        self._arguments, self._defaults = arguments or {}, defaults
        own: dict[str, Any] = {"format": (Format, "json")} if csv else {}
        own |= {"bars": (bool, False)} if bars else {}
        self.parameters = model_of({"name": NAME} | options.declared, {**self._arguments, **own})

    def answer(self, page: Explorer, values: Values) -> object:
        answer = self._json
        if self._csv and values.get("format") == "csv":
            answer = self._bars if self._bars and values.get("bars") else self._csv
        given = {name: value for name, value in values.items() if name in self._options.declared}
        return answer(page, *map(values.get, self._arguments), self._options(**self._defaults | given))


def _query(
    query: Answer, options: type[Options], arguments: Mapping[str, Any] | None = None, **more: Any
) -> Route:
    """Return the route of a public query. `json` names an answer that adds keys for the page."""

    def run(page: Explorer, *given: Any) -> object:
        return page.run(query, *given)

    return Route(more.pop("json", run), options, arguments, csv=run, **more)


ROUTES = {
    "corpus": Route(Explorer.overview, Options),
    "complete": Route(
        Explorer.complete,
        explorer.CompletionOptions,
        {"prefix": (Annotated[str, Field(max_length=200)], ...)},
    ),
    "spellings": Route(Explorer.spellings, Options, {"term": _TERMS}),
    "duplicates": Route(Explorer.duplicates, explorer.DuplicatesOptions, csv=Explorer.duplicates_table),
    "values": Route(Explorer.field_values, explorer.FieldValuesOptions, {"field": _REQUIRED}),
    "word": Route(Explorer.entry, explorer.EntryOptions, _TERM),
    "readings": Route(Explorer.readings, explorer.ReadingsOptions, _TERM),
    "similar": _query(queries.similar, SimilarOptions, _TERM),
    "senses": _query(queries.senses, SensesOptions, _TERM),
    "sense-lines": Route(Explorer.sense_lines, explorer.SenseLinesOptions, _TERM),
    "collocates": _query(queries.collocates, CollocatesOptions, _TERM),
    "compare": _query(queries.compare, explorer.ComparisonOptions, _PAIR, json=Explorer.compare, top=12),
    "side-by-side": Route(Explorer.side_by_side, explorer.SideBySideOptions, _PAIR),
    "affinity": _query(
        queries.affinity, AffinityOptions, _PAIR, json=Explorer.affinity, bars=Explorer.affinity_bars
    ),
    "concordance": _query(queries.concordance, ConcordanceOptions, _TERM, json=Explorer.concordance, top=25),
    "frequencies": _query(queries.frequencies, FrequenciesOptions, {"term": _TERMS}),
    "phrases": _query(queries.phrases, PhrasesOptions),
    "keywords": _query(queries.keywords, KeywordsOptions),
    "changes": _query(queries.changes, ChangesOptions, {"term": (Text | None, None)}),
    "passage": Route(Explorer.passage, explorer.PassageOptions),
    "review": Route(Explorer.history, explorer.HistoryOptions, csv=Explorer.history),
    "queue": Route(Explorer.queue_with_count, explorer.QueueOptions, csv=Explorer.queue),
    "decisions": Route(Explorer.decisions_on, explorer.DecisionsOptions),
    "export": Route(Explorer.export, ExportOptions, {"to": (_DOWNLOADS, ...)}),
}
