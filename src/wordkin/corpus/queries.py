"""Each query, as a function from a snapshot, its terms and its options to a result.

A function imports its analysis only when it is called, which keeps start-up short.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING

from wordkin.corpus.snapshot import Snapshot
from wordkin.errors import UsageError
from wordkin.options.affinity import AffinityOptions, ChooseOptions, CompleteOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, InfoOptions, KeywordsOptions
from wordkin.options.senses import SensesOptions
from wordkin.options.similarity import CompareOptions, PhrasesOptions, SimilarOptions

if TYPE_CHECKING:
    from wordkin.affinity.result import Affinity
    from wordkin.corpus.info import Info
    from wordkin.counting.frequency_table import Frequencies
    from wordkin.counting.keywords import Keywords
    from wordkin.evaluation.answers import Answer
    from wordkin.matching.matches import Matches
    from wordkin.similarity.change.listing import Changes
    from wordkin.similarity.change.term_change import TermChange
    from wordkin.similarity.comparison import Comparison
    from wordkin.similarity.neighbors import Similar
    from wordkin.similarity.phrasing.listing import Phrases
    from wordkin.similarity.senses.listing import Senses
    from wordkin.usage.collocates import Collocates
    from wordkin.usage.concordance import Concordance
    from wordkin.workers.pool import Pool

# A term and its part of speech.
Headword = tuple[str, str | None]


def info(snapshot: Snapshot, options: InfoOptions) -> Info:
    from wordkin.corpus.info import info_of, whole

    return info_of(whole(snapshot.index), options.values, options.duplicates)


def _similar(snapshot: Snapshot, matches: Matches, options: SimilarOptions) -> Similar:
    from wordkin.similarity import neighbors

    sense = options.sense if matches.count else None
    profile = snapshot.senses(matches, options).profile(sense) if sense else None
    return neighbors.similar(snapshot.thesaurus(options.name), matches, options, profile)


def similar(snapshot: Snapshot, term: str, options: SimilarOptions) -> Similar:
    matches = snapshot.thesaurus(options.name).matches(
        snapshot.spelled(term, options), options.pos, options.unit
    )
    result = _similar(snapshot, matches, options)
    if result.status == "absent" and not result.neighbors:  # a pretrained model may propose some
        raise matches.absence()
    return replace(result, query=result.term)


def similar_batch(snapshot: Snapshot, rows: Iterable[Headword], options: SimilarOptions) -> Iterator[Similar]:
    for term, pos in rows:
        matches = snapshot.thesaurus(options.name).matches(
            snapshot.spelled(term, options), pos or options.pos, options.unit
        )
        yield _similar(snapshot, matches, options)


def compare(snapshot: Snapshot, first: str, second: str, options: CompareOptions) -> Comparison:
    from wordkin.similarity import comparison

    thesaurus = snapshot.thesaurus(options.name)
    one = thesaurus.matches(snapshot.spelled(first, options), options.pos, options.unit)
    other = thesaurus.matches(snapshot.spelled(second, options), options.second_pos, options.unit)
    return comparison.compare(thesaurus, one, other, options)


def senses(snapshot: Snapshot, term: str, options: SensesOptions) -> Senses:
    from wordkin.matching.matches import Matches

    return _senses(
        snapshot,
        Matches.of(
            snapshot.scope(options), snapshot.spelled(term, options), options.unit, options.pos
        ).required(),
        options,
    )


def _senses(snapshot: Snapshot, matches: Matches, options: SensesOptions) -> Senses:
    from wordkin.similarity.senses import listing

    inventory, others = snapshot.senses(matches, options), []
    if not inventory.kept:
        others = snapshot.entries_file(options.entries).other_readings(matches)
    return listing.senses(
        inventory, matches, options, [f"It has a kept entry under --pos {pos}." for pos in others]
    )


def senses_batch(snapshot: Snapshot, rows: Sequence[Headword], options: SensesOptions) -> Iterator[Senses]:
    from wordkin.matching.matches import Matches
    from wordkin.workers.blas import one_blas_thread
    from wordkin.workers.progress import advance, progress_bar
    from wordkin.workers.query_threads import map_query_tasks

    def draft(row: Headword) -> Senses:
        return _senses(
            snapshot,
            Matches.of(scope, snapshot.spelled(row[0], options), options.unit, row[1] or options.pos),
            options,
        )

    scope = snapshot.scope(options)
    with progress_bar("Drafting", len(rows), "term", len(rows) > 1 and options.progress), one_blas_thread():
        for result in map_query_tasks(draft, rows, snapshot.index.words):
            advance(1)
            yield result


def phrases(snapshot: Snapshot, options: PhrasesOptions) -> Phrases:
    from wordkin.matching.scope import Scope
    from wordkin.similarity.phrasing import listing

    return listing.phrases(Scope.of(snapshot.index, options.where), options)


def collocates(snapshot: Snapshot, term: str, options: CollocatesOptions) -> Collocates:
    return next(collocates_batch(snapshot, [(term, None)], options, required=True))


def collocates_batch(
    snapshot: Snapshot, rows: Iterable[Headword], options: CollocatesOptions, required: bool = False
) -> Iterator[Collocates]:
    from wordkin.matching.matches import Matches
    from wordkin.matching.stop_list import StopList
    from wordkin.usage.collocates import collocates

    scope, stop_list = snapshot.scope(options), StopList.read(options.stop_list)
    for term, pos in rows:
        matches = Matches.of(scope, snapshot.spelled(term, options), options.unit, pos or options.pos)
        matches = snapshot.in_sense(matches, options)
        yield collocates(matches.required() if required else matches, options, stop_list)


def concordance(snapshot: Snapshot, term: str, options: ConcordanceOptions) -> Concordance:
    from wordkin.matching.matches import Matches
    from wordkin.usage.concordance import concordance

    scope = snapshot.scope(options).rest() if options.rest else snapshot.scope(options)
    matches = Matches.of(scope, snapshot.spelled(term, options), options.unit, options.pos)
    near = (
        None
        if options.near is None
        else Matches.of(scope, snapshot.spelled(options.near, options), options.unit, options.near_pos)
    )
    senses = snapshot.senses(matches.required(), options) if options.sort == "unsure" else None
    return concordance(
        snapshot.in_sense(matches, options), near, options, None if senses is None else senses.clarity
    )


def frequencies(snapshot: Snapshot, terms: Sequence[str] | None, options: FrequenciesOptions) -> Frequencies:
    from wordkin.counting.frequencies import frequencies
    from wordkin.matching.matches import Matches

    terms = terms or ()
    options.check_terms(len(terms))
    scope = snapshot.scope(options)
    found = (Matches.of(scope, snapshot.spelled(term, options), options.unit, options.pos) for term in terms)
    return frequencies(scope, [snapshot.in_sense(each, options) for each in found], options)


def keywords(snapshot: Snapshot, options: KeywordsOptions, reference: Snapshot | None = None) -> Keywords:
    from wordkin.counting.keywords import keywords
    from wordkin.counting.parts import other_part, reference_warnings
    from wordkin.matching.scope import Scope

    scope = snapshot.scope(options)
    if options.reference_list is not None:
        from wordkin.counting.keywords import keywords_against_list
        from wordkin.counting.reference_list import ReferenceList

        listed = ReferenceList.read(scope.index, options.reference_list, options.unit)
        return keywords_against_list(scope, listed, options)
    if reference is None:
        return keywords(scope, other_part(scope, options.against), options, [])
    other = Scope.of(reference.index, (), options.within)
    return keywords(scope, other, options, reference_warnings(scope.index, other.index))


def changes(snapshot: Snapshot, term: str | None, options: ChangesOptions) -> Changes | TermChange:
    from wordkin.counting.parts import other_part
    from wordkin.matching.matches import Matches
    from wordkin.matching.scope import Scope
    from wordkin.similarity.change.listing import changes
    from wordkin.similarity.change.shifts import Parts
    from wordkin.similarity.change.term_comparison import side_by_side
    from wordkin.workers.blas import one_blas_thread

    if term is None and options.sense is not None:
        raise UsageError("--sense goes with a term.")
    scope = Scope.of(snapshot.index, options.where)
    parts = Parts(snapshot.thesaurus(options.name), (scope, other_part(scope, options.against)))
    with one_blas_thread():
        if term is None:
            return changes(parts, options)
        first, second = (
            Matches.of(part, snapshot.spelled(term, options), parts.thesaurus.settings.unit, options.pos)
            for part in parts.scopes
        )
        both = snapshot.in_sense(first, options), snapshot.in_sense(second, options)
        return side_by_side(parts, both, snapshot.senses(first, options), options)


def _matched_pairs(
    snapshot: Snapshot, pairs: Iterable[tuple[str, str]], options: AffinityOptions
) -> Iterator[tuple[Matches, Matches]]:
    from wordkin.matching.matches import Matches

    scope, unit = snapshot.scope(options), options.unit
    for first, second in pairs:
        yield (
            Matches.of(scope, snapshot.spelled(first, options), unit, options.pos),
            Matches.of(scope, snapshot.spelled(second, options), unit, options.second_pos),
        )


def affinity(snapshot: Snapshot, first: str, second: str, options: AffinityOptions) -> Affinity:
    from wordkin.affinity import attraction

    if options.scheduler is not None:
        (result,) = affinity_batch(snapshot, [(first, second)], options)
        if result.status != "absent":  # an absent term is an error here, which the call below words
            return result
    return attraction.affinity(*next(_matched_pairs(snapshot, [(first, second)], options)), options)


def affinity_batch(
    snapshot: Snapshot, pairs: Iterable[tuple[str, str]], options: AffinityOptions
) -> Iterator[Affinity]:
    from wordkin.affinity.attraction import affinities

    with _cluster(options) as pool:
        yield from affinities(_matched_pairs(snapshot, pairs, options), options, pool)


def _cluster(options: AffinityOptions) -> AbstractContextManager[Pool | None]:
    if options.scheduler is None:
        return nullcontext()
    from wordkin.workers.pool import open_pool

    return open_pool(scheduler=options.scheduler)


def choose(snapshot: Snapshot, target: str, offered: list[str], options: ChooseOptions) -> Answer:
    from wordkin.evaluation.choosing import Chooser

    return Chooser.of(snapshot.index, options).choose(target, offered)


def complete(snapshot: Snapshot, sentence: str, offered: list[str], options: CompleteOptions) -> Answer:
    from wordkin.evaluation.completing import complete

    return complete(snapshot.index, sentence, offered, unit=options.unit)
