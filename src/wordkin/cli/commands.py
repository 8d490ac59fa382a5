"""The table of commands: each one's arguments and options, and the library call that they go to."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import wordkin
from wordkin.cli.flags import Parser
from wordkin.cli.printing import FORMATS, warn
from wordkin.errors import UsageError, WordkinError
from wordkin.options.affinity import AffinityOptions, ChooseOptions, CompleteOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, InfoOptions, KeywordsOptions
from wordkin.options.declaration import Option, Options
from wordkin.options.evaluate import EvaluateOptions
from wordkin.options.explorer import ServeOptions
from wordkin.options.export import EXPORT_TARGETS, ExportOptions
from wordkin.options.senses import KeepOptions, SensesOptions
from wordkin.options.similarity import CompareOptions, PhrasesOptions, SimilarOptions
from wordkin.options.writing import AddOptions, BuildOptions, IndexOptions, RemoveOptions, ThesaurusOptions
from wordkin.results import Result

Keywords = dict[str, Any]


class Argument(NamedTuple):
    """A positional argument, under the name of its parameter in Python."""

    name: str
    metavar: str
    help: str
    nargs: str | None = None


_ANY_TERM = (
    'a word, a phrase ("civil war"), alternatives ("virtue|vertue"), a wildcard ("secur*") or a CQL pattern'
)
_INDEX = Argument("index", "INDEX", "the folder that wordkin build made")
_TERM, _TERMS = Argument("term", "TERM", _ANY_TERM), Argument("terms", "TERM", _ANY_TERM, "*")
_SOURCES = Argument("sources", "SOURCE", "a file, a folder, or - for standard input", "+")

_FORMAT = Option("table", "how to print; excel is CSV that keeps its accents there", choices=FORMATS)
_REPORT: dict[str, Option[Any]] = {"format": _FORMAT}
_QUERY = {**_REPORT, "cite": Option(False, "add the version, the corpus, its hash, and the settings", bool)}
_NEW_INDEX = {"out": Option(None, "the folder to make", metavar="INDEX"), **_REPORT}


def _from(rows: str) -> dict[str, Option[Any]]:
    return {"from": Option(None, f"read {rows} from each line; - is standard input", metavar="FILE")}


_TERM_BATCH = _from("a term, and perhaps after a tab its part of speech,") | _QUERY


def _method(name: str, options: Keywords) -> Iterable[Result]:
    return [getattr(wordkin.open(options.pop("index")), name)(**options)]


def _create(name: str, options: Keywords) -> Iterable[Result]:
    return [getattr(wordkin, name)(**options).report]


def _listed_terms(options: Keywords) -> list[tuple[str, str | None]]:
    """Return the terms of a --from file, each with any part of speech."""
    if "from" not in options:
        return []
    from wordkin.reading.small_tables import read_terms

    terms, warnings = read_terms(options.pop("from"))
    for warning in warnings:
        _warn_unless_strict(warning, options)
    return terms


def _warn_unless_strict(warning: str, options: Keywords) -> None:
    if options.get("strict"):
        raise WordkinError(f"{warning} Nothing was written, because of --strict.")
    warn(f"Warning: {warning}")


def _for_each_term(name: str, options: Keywords) -> Iterable[Result]:
    terms, batch = options.pop("terms", []), "from" in options
    if not terms and not batch:
        raise UsageError(f"{name} takes an index and a term, or --from FILE. See: wordkin {name} --help")
    corpus = wordkin.open(options.pop("index"))
    if len(terms) == 1 and not batch:
        return [getattr(corpus, name)(terms[0], **options)]
    terms += _listed_terms(options)
    return getattr(corpus, f"iter_{name}", getattr(corpus, name))(terms, **options)


def _affinity(_: str, options: Keywords) -> Iterable[Result]:
    terms, batch = options.pop("terms", []), "from" in options
    if len(terms) != (0 if batch else 2):
        raise UsageError('affinity takes an index and two terms, or --from FILE. Quote a phrase: "civil war"')
    corpus = wordkin.open(options.pop("index"))
    if not batch:
        return [corpus.affinity(terms[0], terms[1], **options)]
    from wordkin.reading.small_tables import read_rows

    pairs = [row[:2] for row in read_rows(options.pop("from"), 2, "two terms")]
    return corpus.iter_affinity(pairs, **options)


def _with_listed_headwords(name: str, options: Keywords) -> Iterable[Result]:
    if listed := _listed_terms(options):
        options["terms"] = options.get("terms", []) + [term for term, _ in listed]
        if any(pos for _, pos in listed):
            warning = "The parts of speech in the --from file are ignored. Choose one with --pos."
            _warn_unless_strict(warning, options)
    return _method(name, options)


def _serve(_: str, options: Keywords) -> Iterable[Result]:
    wordkin.serve(wordkin.open(options.pop("index")), **options)
    return []


def _demo(_: str, options: Keywords) -> Iterable[Result]:
    from wordkin.cli.tour import tour

    tour(options)
    return []


class Command(NamedTuple):
    usage: str
    summary: str
    options: type[Options]
    arguments: tuple[Argument, ...] = (_INDEX,)
    flags: Mapping[str, Option[Any]] = _QUERY  # those that are no keywords in Python
    run: Callable[[str, Keywords], Iterable[Result]] = _method

    def parser(self, name: str) -> Parser:
        parser = Parser(f"wordkin {name}", f"{self.summary[0].upper()}{self.summary[1:]}.")
        parser.usage = f"%(prog)s {self.usage} [options]"
        for argument in self.arguments:
            parser.add_argument(
                argument.name, metavar=argument.metavar, help=argument.help, nargs=argument.nargs
            )
        for flag, option in self.flags.items():
            parser.add_option(flag, option, required=f" --{flag} " in self.usage)
        parser.add_options(self.options)
        return parser


COMMANDS = {
    "demo": Command(
        "[--out INDEX]",
        "build a sample corpus and show some results",
        Options,
        (),
        {"out": Option("demo.wordkin", "the folder to make", metavar="INDEX")}
        | {name: BuildOptions.declared[name] for name in ("overwrite", "threads")},
        _demo,
    ),
    "build": Command(
        "SOURCE... --out INDEX",
        "index texts and build a thesaurus",
        BuildOptions,
        (_SOURCES,),
        _NEW_INDEX,
        _create,
    ),
    "index": Command(
        "SOURCE... --out INDEX",
        "index texts, without a thesaurus",
        IndexOptions,
        (_SOURCES,),
        _NEW_INDEX,
        _create,
    ),
    "add": Command("INDEX SOURCE...", "index more texts", AddOptions, (_INDEX, _SOURCES), _REPORT),
    "remove": Command(
        "INDEX [ID...]",
        "take documents out of an index, by id, by --where or by both",
        RemoveOptions,
        (_INDEX, Argument("ids", "ID", "the id of a document, as concordance shows it", "*")),
        _REPORT,
    ),
    "thesaurus": Command("INDEX", "build, refresh or delete a thesaurus", ThesaurusOptions, flags=_REPORT),
    "info": Command("INDEX", "say what an index holds", InfoOptions),
    "check": Command("INDEX", "verify the checksums and structure of an index", Options, flags=_REPORT),
    "similar": Command(
        "INDEX TERM...",
        "list the words that are used like a term",
        SimilarOptions,
        (_INDEX, _TERMS),
        _TERM_BATCH,
        _for_each_term,
    ),
    "compare": Command(
        "INDEX TERM TERM",
        "show the contexts that two terms share, and those that differ",
        CompareOptions,
        (
            _INDEX,
            Argument("first", "TERM", _ANY_TERM),
            Argument("second", "TERM", "the term to compare it with"),
        ),
    ),
    "senses": Command(
        "INDEX TERM...",
        "list the senses of a term, kept or drafted",
        SensesOptions,
        (_INDEX, _TERMS),
        _TERM_BATCH,
        _for_each_term,
    ),
    "keep": Command(
        "INDEX TERM...",
        "keep the senses of a term, as drafted or as you have labelled its lines",
        KeepOptions,
        (_INDEX, _TERMS),
        _TERM_BATCH,
        _for_each_term,
    ),
    "phrases": Command("INDEX", "list the multiword terms", PhrasesOptions),
    "affinity": Command(
        "INDEX TERM TERM",
        "measure how two terms attract each other, by distance",
        AffinityOptions,
        (_INDEX, _TERMS),
        _from("a tab-separated pair") | _QUERY,
        _affinity,
    ),
    "collocates": Command(
        "INDEX TERM...",
        "list the words that are typical around a term",
        CollocatesOptions,
        (_INDEX, _TERMS),
        _TERM_BATCH,
        _for_each_term,
    ),
    "concordance": Command(
        "INDEX TERM", "show the lines in which a term occurs", ConcordanceOptions, (_INDEX, _TERM)
    ),
    "frequencies": Command(
        "INDEX [TERM...]",
        "list the commonest words or n-grams, or count terms by year, author or document",
        FrequenciesOptions,
        (_INDEX, _TERMS),
    ),
    "keywords": Command("INDEX", "list what one part of a corpus uses more than another", KeywordsOptions),
    "changes": Command(
        "INDEX [TERM]",
        "list the words whose use differs between two parts, or show one term in both",
        ChangesOptions,
        (_INDEX, _TERM._replace(nargs="?")),
    ),
    "choose": Command(
        "INDEX TARGET OPTION...",
        "pick the likeliest synonym among options",
        ChooseOptions,
        (
            _INDEX,
            Argument("target", "TARGET", _ANY_TERM),
            Argument("options", "OPTION", "a possible synonym", "+"),
        ),
    ),
    "complete": Command(
        "INDEX SENTENCE OPTION...",
        "pick the option that best fills a blank",
        CompleteOptions,
        (
            _INDEX,
            Argument("sentence", "SENTENCE", "with ___ for each blank"),
            Argument("options", "OPTION", 'a filler; for several blanks, "first ... second"', "+"),
        ),
    ),
    "evaluate": Command(
        "INDEX",
        "score the results against a gold file, or synonyms by search queries",
        EvaluateOptions,
        flags=_from("a headword for --queries") | _REPORT,
        run=_with_listed_headwords,
    ),
    "export": Command(
        "INDEX --to TARGET --out PATH",
        "write synonyms or dictionary entries for another program",
        ExportOptions,
        flags={
            "to": Option(None, "the format", choices=EXPORT_TARGETS),
            "out": Option(None, "the file to write", metavar="PATH"),
            **_from("a headword"),
            **_REPORT,
        },
        run=_with_listed_headwords,
    ),
    "serve": Command(
        "INDEX", "explore an index and review synonyms in a browser", ServeOptions, flags={}, run=_serve
    ),
}
