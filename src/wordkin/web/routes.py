"""The table of GET routes: each one's parameters, and the answer that they go to."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from wordkin.options import explorer
from wordkin.options.affinity import AffinityOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, KeywordsOptions
from wordkin.options.declaring import Options
from wordkin.options.export import EXPORT_TARGETS, ExportOptions
from wordkin.options.shared import NAME
from wordkin.options.similarity import CompareOptions, PhrasesOptions, SensesOptions, SimilarOptions
from wordkin.web.answers import Answers, Values
from wordkin.web.parameters import Format, Parameters, Text, model_of

_TERM, _PAIR = ("term",), ("first", "second")
_FORMAT = Format, "json"
_TERMS: Any = Annotated[list[Text], Field(max_length=10)], Field([])
_DOWNLOADS: Any = Literal[tuple(target for target in EXPORT_TARGETS if target != "npz")]


class Route(NamedTuple):
    parameters: type[Parameters]
    answer: Callable[[Answers, Values], object]


def _own(
    route: str,
    answer: Callable[..., object],
    declared: type[Options],
    terms: tuple[str, ...] = (),
    **changes: Any,
) -> dict[str, Route]:
    """A question of the page's own. Its answer takes the checked options, and the rest as keywords."""

    def ask(answers: Answers, values: Values) -> object:
        options = declared(**{name: value for name, value in values.items() if name in declared.declared})
        rest = {name: value for name, value in values.items() if name not in (*declared.declared, "format")}
        return answer(answers, options, **rest)

    return {route: Route(model_of(route, terms, declared.declared, changes), ask)}


def _query(
    method: str,
    declared: type[Options],
    terms: tuple[str, ...] = (),
    answer: Callable[[Answers, Values], object] | None = None,
    **changes: Any,
) -> dict[str, Route]:
    """A public method of Corpus, under its own name. `answer` is for one that the page adds keys to."""
    model = model_of(method, terms, {"name": NAME} | declared.declared, changes | {"format": _FORMAT})
    plain = partial(Answers.query, method=method)
    return {method: Route(model, answer or plain)}


ROUTES = {
    **_own("corpus", Answers.overview, explorer.PageOptions),
    **_own(
        "complete",
        Answers.complete,
        explorer.CompletionOptions,
        prefix=(Annotated[str, Field(max_length=200)], ...),
    ),
    **_own("values", Answers.values, explorer.FieldValuesOptions, field=(Text, ...)),
    **_own("word", Answers.word, explorer.EntryOptions, _TERM),
    **_query("similar", SimilarOptions, _TERM),
    **_query("senses", SensesOptions, _TERM),
    **_query("collocates", CollocatesOptions, _TERM),
    **_query("compare", CompareOptions, _PAIR, Answers.compare, top=12),
    **_own("side-by-side", Answers.side_by_side, explorer.SideBySideOptions, _PAIR),
    **_query("affinity", AffinityOptions, _PAIR, Answers.affinity, bars=(bool, False)),
    **_query("concordance", ConcordanceOptions, _TERM, Answers.concordance, top=25),
    **_query("frequencies", FrequenciesOptions, (), Answers.frequencies, term=_TERMS),
    **_query("phrases", PhrasesOptions),
    **_query("keywords", KeywordsOptions),
    **_query("changes", ChangesOptions, term=(Text | None, None)),
    **_own("passage", Answers.passage, explorer.PassageOptions),
    **_own("review", Answers.history, explorer.HistoryOptions, format=_FORMAT),
    **_own("queue", Answers.queue, explorer.QueueOptions, format=_FORMAT),
    **_own("decisions", Answers.decisions_on, explorer.DecisionsOptions),
    **_own("export", Answers.export, ExportOptions, to=(_DOWNLOADS, ...)),
}
