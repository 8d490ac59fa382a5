"""What sets each target apart, and the work that they share before a byte is written."""

import dataclasses
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from wordkin.errors import UsageError, WordkinError
from wordkin.exporting import elasticsearch, mythes, npz, parquet, solr, spreadsheet
from wordkin.exporting.options import Choice
from wordkin.exporting.pairs import choose_pairs
from wordkin.exporting.report import Export, summarize
from wordkin.exporting.review_sheet import Pair
from wordkin.exporting.words import Refusal, Words
from wordkin.lookup.words import normalize
from wordkin.results import counted
from wordkin.similarity.thesaurus import Thesaurus


@dataclass(frozen=True)
class Target:
    suffixes: tuple[str, ...]
    write: Callable[..., None]  # takes one open file for each suffix, last
    refusal: Callable[[str, Collection[str]], str | None] | None = None
    analyzed: bool = False  # by a search engine, which knows no part of speech and erases stop words


TARGETS = {
    "solr": Target((".txt",), solr.write, solr.refusal, analyzed=True),
    "elasticsearch": Target((".json",), elasticsearch.write, solr.refusal, analyzed=True),
    "mythes": Target((".dat", ".idx"), mythes.write, mythes.refusal),
    "csv": Target((".csv",), spreadsheet.write),
    "parquet": Target((".parquet",), parquet.write),
    "npz": Target((".npz",), npz.write),
}


def _refusal(thesaurus: Thesaurus, target: Target, choice: Choice) -> Refusal:
    options, listed = thesaurus.index.options, choice.stop_words
    if listed is None:
        listed = solr.ENGLISH_STOP_WORDS if target.analyzed and options.language in (None, "en") else ()
    stop_words = {normalize(word, options).lower() for word in listed}

    def refusal(text: str) -> str | None:
        reason = target.refusal(text, stop_words) if target.refusal else None
        return reason or ("on the stop list" if text.lower() in stop_words else None)

    return refusal


def _report(thesaurus: Thesaurus, to: str, choice: Choice, words: Words, terms: int) -> Export:
    left_out = summarize(words.left_out)
    if not terms:
        advice = "Accept some pairs first" if choice.accepted_only else "Loosen the options"
        raise WordkinError(" ".join(["There is nothing to export.", *map(str, left_out), f"{advice}."]))
    provenance = {**thesaurus.provenance(), "export": dataclasses.asdict(choice)}
    return Export(to, (), terms, None, None, None, left_out, tuple(thesaurus.warnings), provenance)


def _prepare_matrix(thesaurus: Thesaurus, choice: Choice) -> tuple[Export, Callable[..., None]]:
    if choice != Choice(terms=choice.terms, stop_words=choice.stop_words, pos=choice.pos):
        raise UsageError(
            "npz holds contexts, not pairs: --top, --min-score, --mutual and --accepted-only do not apply."
        )
    words = Words.of(thesaurus)
    chosen = np.flatnonzero(words.chosen(thesaurus, choice.terms, choice.pos))
    rows = np.flatnonzero(words.usable(chosen, _refusal(thesaurus, TARGETS["npz"], choice)))
    return _report(thesaurus, "npz", choice, words, len(rows)), partial(npz.write, thesaurus, rows)


def prepare(
    thesaurus: Thesaurus, to: str, choice: Choice, decisions: Mapping[Pair, str]
) -> tuple[Export, Callable[..., None]]:
    """The report, as yet without file names, and a function that fills the target's open files."""
    if to == "npz":
        return _prepare_matrix(thesaurus, choice)
    target = TARGETS[to]
    pairs = choose_pairs(thesaurus, choice, decisions, _refusal(thesaurus, target, choice), target.analyzed)
    report = _report(thesaurus, to, choice, pairs.words, pairs.terms)
    warnings = list(report.warnings)
    if pairs.unreviewed:
        warnings.append(
            f"It holds {counted(pairs.unreviewed, 'unreviewed pair')}, and neighbors include opposites "
            "(hot, cold). Review them with wordkin serve, then export with --accepted-only."
        )
    if to == "elasticsearch" and pairs.terms > elasticsearch.MAX_RULES:
        warnings.append(
            f"Elasticsearch takes {elasticsearch.MAX_RULES:,} rules a set; this has {pairs.terms:,}. "
            "Export fewer terms, or load a solr file through synonyms_path."
        )
    report = dataclasses.replace(
        report, pairs=len(pairs.table), unreviewed=pairs.unreviewed, warnings=tuple(warnings)
    )
    return report, partial(target.write, pairs)
