"""The table of commands: each one's flags, and the library call that they go to."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import wordkin
from wordkin.cli import building_flags, query_flags
from wordkin.cli.flags import TERM, Parser
from wordkin.cli.printing import warn
from wordkin.cli.query_flags import query
from wordkin.errors import UsageError, WordkinError
from wordkin.options.affinity import AffinityOptions, ChooseOptions, CompleteOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, InfoOptions, KeywordsOptions
from wordkin.options.declaring import Options
from wordkin.options.similarity import CompareOptions, PhrasesOptions, SensesOptions, SimilarOptions
from wordkin.results import Result

Keywords = dict[str, Any]
_TERM, _TERMS = ("term", "TERM", TERM, None), ("terms", "TERM", TERM, "*")
_TERM_ROWS = "a term, and perhaps after a tab its part of speech,"


class Command(NamedTuple):
    summary: str
    add_flags: Callable[[Parser], None]
    run: Callable[[Keywords], Iterable[Result]]


def _method(name: str, options: Keywords) -> Iterable[Result]:
    return [getattr(wordkin.open(options.pop("index")), name)(**options)]


def _create(name: str, options: Keywords) -> Iterable[Result]:
    return [getattr(wordkin, name)(**options).report]


def _listed_terms(options: Keywords) -> list[tuple[str, str | None]]:
    """Those of a --from file, each with any part of speech."""
    if "from" not in options:
        return []
    from wordkin.reading.small_tables import read_terms

    terms, warnings = read_terms(options.pop("from"))
    for warning in warnings:
        _doubt(warning, options)
    return terms


def _doubt(warning: str, options: Keywords) -> None:
    if options.get("strict"):
        raise WordkinError(f"{warning} Nothing was written, because of --strict.")
    warn(f"Warning: {warning}")


def _for_each_term(name: str, declared: type[Options], options: Keywords) -> Iterable[Result]:
    """A batch is printed as it comes."""
    terms, batch = options.pop("terms", []), "from" in options
    if not terms and not batch:
        raise UsageError(f"{name} takes an index and a term, or --from FILE. See: wordkin {name} --help")
    corpus = wordkin.open(options.pop("index"))
    if len(terms) == 1 and not batch:
        return [getattr(corpus, name)(terms[0], **options)]
    terms += _listed_terms(options)
    return getattr(corpus, f"_each_{name}")(terms, declared(**options))


def _affinity(options: Keywords) -> Iterable[Result]:
    terms, batch = options.pop("terms", []), "from" in options
    if len(terms) != (0 if batch else 2):
        raise UsageError('affinity takes an index and two terms, or --from FILE. Quote a phrase: "civil war"')
    corpus = wordkin.open(options.pop("index"))
    if not batch:
        return [corpus.affinity(terms[0], terms[1], **options)]
    from wordkin.reading.small_tables import read_rows

    pairs = [row[:2] for row in read_rows(options.pop("from"), 2, "two terms")]
    return corpus._each_affinity(pairs, AffinityOptions(**options))


def _export(options: Keywords) -> Iterable[Result]:
    if listed := _listed_terms(options):
        options["terms"] = options.get("terms", []) + [term for term, _ in listed]
        if any(pos for _, pos in listed):
            _doubt("The parts of speech in the --from file are ignored. Choose one with --pos.", options)
    return _method("export", options)


def _serve(options: Keywords) -> Iterable[Result]:
    wordkin.serve(wordkin.open(options.pop("index")), **options)
    return []


def _demo(options: Keywords) -> Iterable[Result]:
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
    **_plain("remove", "take documents out of an index", building_flags.remove),
    **_plain("thesaurus", "build or refresh a thesaurus", building_flags.thesaurus),
    **_plain("info", "say what an index holds", query("", InfoOptions)),
    **_plain("check", "verify the checksums and structure of an index", query_flags.plain),
    "similar": Command(
        "list the words that are used like a term",
        query("TERM...", SimilarOptions, _TERMS, rows=_TERM_ROWS),
        partial(_for_each_term, "similar", SimilarOptions),
    ),
    **_plain(
        "compare",
        "show the contexts that two terms share, and those that differ",
        query(
            "TERM TERM",
            CompareOptions,
            ("first", "TERM", TERM, None),
            ("second", "TERM", "the term to compare it with", None),
        ),
    ),
    **_plain("senses", "group the uses of a term into senses", query("TERM", SensesOptions, _TERM)),
    **_plain("phrases", "list the multiword terms", query("", PhrasesOptions)),
    "affinity": Command(
        "measure how two terms attract each other, by distance",
        query("TERM TERM", AffinityOptions, _TERMS, rows="a tab-separated pair"),
        _affinity,
    ),
    "collocates": Command(
        "list the words that are typical around a term",
        query("TERM...", CollocatesOptions, _TERMS, rows=_TERM_ROWS),
        partial(_for_each_term, "collocates", CollocatesOptions),
    ),
    **_plain(
        "concordance", "show the lines in which a term occurs", query("TERM", ConcordanceOptions, _TERM)
    ),
    **_plain(
        "frequencies",
        "list the commonest words or n-grams, or count terms by year, author or document",
        query("[TERM...]", FrequenciesOptions, _TERMS),
    ),
    **_plain("keywords", "list what one part of a corpus uses more than another", query("", KeywordsOptions)),
    **_plain(
        "changes",
        "list the words whose use differs between two parts, or show one term in both",
        query("[TERM]", ChangesOptions, ("term", "TERM", TERM, "?")),
    ),
    **_plain(
        "choose",
        "pick the likeliest synonym among options",
        query(
            "TARGET OPTION...",
            ChooseOptions,
            ("target", "TARGET", TERM, None),
            ("options", "OPTION", "a possible synonym", "+"),
        ),
    ),
    **_plain(
        "complete",
        "pick the option that best fills a blank",
        query(
            "SENTENCE OPTION...",
            CompleteOptions,
            ("sentence", "SENTENCE", "with ___ for each blank", None),
            ("options", "OPTION", 'a filler; for several blanks, "first ... second"', "+"),
        ),
    ),
    **_plain("evaluate", "score the results against a gold file", query_flags.evaluate),
    "export": Command(
        "write a thesaurus for a search engine or another program", query_flags.export, _export
    ),
    "serve": Command("explore an index and review synonyms in a browser", query_flags.serve, _serve),
}
