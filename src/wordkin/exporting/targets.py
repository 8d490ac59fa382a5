"""What sets each target apart, and the work that they share before a byte is written."""

import dataclasses
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from wordkin.errors import UsageError, WordkinError
from wordkin.exporting import elasticsearch, mythes, npz, oxt, parquet, solr, spreadsheet
from wordkin.exporting.pairs import SynonymTable, choose_pairs
from wordkin.exporting.report import Export, listed, summarize
from wordkin.exporting.review import Decisions, both_ways
from wordkin.exporting.review_sheet import REJECT, Pair
from wordkin.exporting.words import ABSENT, Refusal, Words
from wordkin.lookup.words import normalize
from wordkin.options.export import ExportOptions
from wordkin.reading.small_tables import read_words
from wordkin.results import counted
from wordkin.similarity.thesaurus import Thesaurus

Writer = Callable[..., None]  # takes one open file for each suffix of its target
_PAIR_OPTIONS = ("top", "kind", "min_score", "mutual", "accepted_only", "new_only", "both_ways")


@dataclass(frozen=True)
class Target:
    suffixes: tuple[str, ...]
    write: Writer
    refusal: Callable[[str, Collection[str]], str | None] | None = None
    analyzed: bool = False  # by a search engine, which knows no part of speech and erases stop words


TARGETS = {
    "solr": Target((".txt",), solr.write, solr.refusal, analyzed=True),
    "elasticsearch": Target((".json",), elasticsearch.write, solr.refusal, analyzed=True),
    "mythes": Target((".dat", ".idx"), mythes.write, mythes.refusal),
    "oxt": Target((".oxt",), oxt.write, mythes.refusal),
    "csv": Target((".csv",), spreadsheet.write),
    "parquet": Target((".parquet",), parquet.write),
    "npz": Target((".npz",), npz.write),
}


def _refusal(thesaurus: Thesaurus, target: Target, stop_list: tuple[str, ...] | None) -> Refusal:
    options = thesaurus.index.options
    if stop_list is None:
        stop_list = solr.ENGLISH_STOP_WORDS if target.analyzed and options.language in (None, "en") else ()
    stop_words = {normalize(word, options).lower() for word in stop_list}

    def refusal(text: str) -> str | None:
        reason = target.refusal(text, stop_words) if target.refusal else None
        return reason or ("on the stop list" if text.lower() in stop_words else None)

    return refusal


def _report(thesaurus: Thesaurus, to: str, options: ExportOptions, words: Words, terms: int) -> Export:
    left_out = summarize(words.left_out)
    if not terms:
        advice = "Accept some pairs first" if options.accepted_only else "Loosen the options"
        raise WordkinError(" ".join(["There is nothing to export.", *map(str, left_out), f"{advice}."]))
    warnings = list(thesaurus.warnings)
    if absent := words.left_out.get(ABSENT):
        warnings.append(f"The thesaurus lacks {counted(len(absent), 'headword')}: {listed(absent)}")
    return Export(to, (), terms, None, None, None, left_out, tuple(warnings), thesaurus.provenance())


def _prepare_matrix(thesaurus: Thesaurus, options: ExportOptions, refusal: Refusal) -> tuple[Export, Writer]:
    if flags := options.changed_flags(*_PAIR_OPTIONS):
        raise UsageError(f"npz holds contexts, not pairs: options such as {flags[0]} do not apply.")
    words = Words.of(thesaurus)
    chosen = np.flatnonzero(words.chosen(thesaurus, options.terms, options.pos))
    rows = np.flatnonzero(words.usable(chosen, refusal))
    return _report(thesaurus, "npz", options, words, len(rows)), partial(npz.write, thesaurus, rows)


def _arrows(pairs: list[Pair]) -> str:
    return listed([f"{term} → {neighbor}" for term, neighbor in pairs])


def _warnings(pairs: SynonymTable, to: str, decisions: Decisions) -> Iterator[str]:
    if pairs.unreviewed:
        yield (
            f"It holds {counted(pairs.unreviewed, 'unreviewed pair')}, and neighbors include opposites "
            "(hot, cold). Review them with wordkin serve, then export with --accepted-only."
        )
    rejected = [(neighbor, term) for (term, neighbor), decision in decisions.items() if decision == REJECT]
    if reverses := pairs.holding([pair for pair in rejected if pair not in decisions]):
        yield (
            f"It holds the reverse of {counted(len(reverses), 'rejected pair')}: {_arrows(reverses)} "
            "Leave such pairs out with --both-ways."
        )
    if pairs.lost:
        yield f"It lacks {counted(len(pairs.lost), 'accepted pair')}: {_arrows(pairs.lost)}"
    if TARGETS[to].analyzed and (clipped := list(filter(solr.loses_symbols, pairs.texts()))):
        yield (
            f"Lucene's standard tokenizer drops the symbols of {counted(len(clipped), 'word')}, and would "
            f"apply their rules to other text: {listed(clipped)} "
            "Load the rules under the whitespace tokenizer, or put these words on --stop-list."
        )
    if to == "elasticsearch" and pairs.terms > elasticsearch.MAX_RULES:
        yield (
            f"Elasticsearch takes {elasticsearch.MAX_RULES:,} rules a set; this has {pairs.terms:,}. "
            "Export fewer terms, or load a solr file through synonyms_path."
        )


def _prepare_pairs(
    thesaurus: Thesaurus, to: str, options: ExportOptions, decisions: Decisions, refusal: Refusal
) -> tuple[Export, Writer]:
    target, applied = TARGETS[to], both_ways(decisions) if options.both_ways else decisions
    pairs = choose_pairs(thesaurus, options, applied, refusal, target.analyzed)
    report, write = _report(thesaurus, to, options, pairs.words, pairs.terms), partial(target.write, pairs)
    if to == "oxt":
        write = partial(
            write, locales=oxt.locales_for(options.locale or [thesaurus.index.options.language or "en"])
        )
    elif to == "csv" and not (options.accepted_only or options.new_only):
        # Filled in, this file is the next review file, so it must not forget what was rejected.
        write = partial(write, rejected=[pair for pair, made in decisions.items() if made == REJECT])
    warnings = (*report.warnings, *_warnings(pairs, to, applied))
    return dataclasses.replace(
        report, pairs=len(pairs.table), unreviewed=pairs.unreviewed, warnings=warnings
    ), write


def prepare(
    thesaurus: Thesaurus, to: str, options: ExportOptions, decisions: Decisions
) -> tuple[Export, Writer]:
    """The report, as yet without file names, and a function that fills the target's open files."""
    if options.locale and to != "oxt":
        raise UsageError("--locale names the languages of an extension. It needs --to oxt.")
    stop_words = None if options.stop_list is None else read_words(options.stop_list, "--stop-list")
    refusal = _refusal(thesaurus, TARGETS[to], stop_words)
    if to == "npz":
        report, write = _prepare_matrix(thesaurus, options, refusal)
    else:
        report, write = _prepare_pairs(thesaurus, to, options, decisions, refusal)
    if options.strict and report.warnings:
        raise WordkinError(
            "\n".join(["Nothing was written, since --strict allows no warning.", *report.warnings])
        )
    cited = options.cited() | {"top": options.leading, "stop_words": stop_words}
    return dataclasses.replace(report, provenance={**report.provenance, "export": cited}), write
