"""The table of commands: each one's flags, and the library call that they go to."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import wordkin
from wordkin.cli import building_flags, query_flags
from wordkin.cli.flags import Parser
from wordkin.errors import UsageError
from wordkin.results import Result

Options = dict[str, Any]


class Command(NamedTuple):
    summary: str
    add_flags: Callable[[Parser], None]
    run: Callable[[Options], Iterable[Result]]


def _method(name: str, options: Options) -> Iterable[Result]:
    return [getattr(wordkin.open(options.pop("index")), name)(**options)]


def _create(name: str, options: Options) -> Iterable[Result]:
    return [getattr(wordkin, name)(**options).report]


def _rows(options: Options, columns: int, what: str) -> list[list[str]]:
    if "from" not in options:
        return []
    from wordkin.evaluation.gold import read_rows

    return [row[:columns] for row in read_rows(options.pop("from"), columns, what)]


def _similar(options: Options) -> Iterable[Result]:
    terms, batch = options.pop("terms", []), "from" in options
    if not terms and not batch:
        raise UsageError("similar takes an index and a term, or --from FILE. See: wordkin similar --help")
    corpus = wordkin.open(options.pop("index"))
    if len(terms) == 1 and not batch:
        return [corpus.similar(terms[0], **options)]
    terms += [term for (term,) in _rows(options, 1, "a term")]
    return corpus._each_similar(terms, **options)


def _affinity(options: Options) -> Iterable[Result]:
    terms, batch = options.pop("terms", []), "from" in options
    if len(terms) != (0 if batch else 2):
        raise UsageError('affinity takes an index and two terms, or --from FILE. Quote a phrase: "civil war"')
    corpus = wordkin.open(options.pop("index"))
    if not batch:
        return [corpus.affinity(terms[0], terms[1], **options)]
    pairs = _rows(options, 2, "two terms")
    return corpus._each_affinity(pairs, **options)


def _export(options: Options) -> Iterable[Result]:
    if listed := _rows(options, 1, "a term"):
        options["terms"] = options.get("terms", []) + [term for (term,) in listed]
    return _method("export", options)


def _serve(options: Options) -> Iterable[Result]:
    wordkin.serve(wordkin.open(options.pop("index")), **options)
    return []


def _demo(options: Options) -> Iterable[Result]:
    from wordkin.cli.tour import tour

    tour(options)
    return []


def _plain(name: str, summary: str, add_flags: Callable[[Parser], None]) -> dict[str, Command]:
    return {name: Command(summary, add_flags, partial(_method, name))}


COMMANDS = {
    "demo": Command("build a sample corpus and show some results", building_flags.demo, _demo),
    "build": Command("index texts and build a thesaurus", building_flags.build, partial(_create, "build")),
    "index": Command("index texts, without a thesaurus", building_flags.index, partial(_create, "index")),
    **_plain("add", "index more texts", building_flags.add),
    **_plain("thesaurus", "build or refresh a thesaurus", building_flags.thesaurus),
    **_plain("info", "say what an index holds", query_flags.plain),
    **_plain("check", "verify the checksums and structure of an index", query_flags.plain),
    "similar": Command("list the words that are used like a term", query_flags.similar, _similar),
    **_plain("compare", "show the contexts that two terms share, and those that differ", query_flags.compare),
    "affinity": Command(
        "measure how two terms attract each other, by distance", query_flags.affinity, _affinity
    ),
    **_plain("collocates", "list the words that are typical around a term", query_flags.collocates),
    **_plain("concordance", "show the lines in which a term occurs", query_flags.concordance),
    **_plain("choose", "pick the likeliest synonym among options", query_flags.choose),
    **_plain("complete", "pick the option that best fills a blank", query_flags.complete),
    **_plain("evaluate", "score the results against a gold file", query_flags.evaluate),
    "export": Command(
        "write a thesaurus for a search engine or another program", query_flags.export, _export
    ),
    "serve": Command("explore an index and review synonyms in a browser", query_flags.serve, _serve),
}
