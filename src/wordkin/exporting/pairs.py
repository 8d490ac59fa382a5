"""Chooses the pairs of an export from the thesaurus's and the reviewer's, and puts them in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, locate, run_starts
from wordkin.exporting.candidates import (
    NO_KIND,
    PAIR,
    abbreviation_pairs,
    leading_pairs,
    named_phrases,
    of_kind,
    phrase_pairs,
    stored_pairs,
    with_kinds,
)
from wordkin.exporting.report import listed
from wordkin.exporting.request import Content, Request
from wordkin.exporting.review import both_ways
from wordkin.exporting.review_sheet import ACCEPT, REJECT, Pair
from wordkin.exporting.safe_pairs import safe_pairs
from wordkin.exporting.words import Words
from wordkin.results import counted
from wordkin.similarity.kinds.abbreviations import CLEAR
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.stopping import checkpoint


@dataclass(frozen=True)
class SynonymTable(Content):
    """Pairs, sorted by the term's bytes. A term has its accepted pairs first, then the highest scores."""

    table: Array  # of PAIR
    ranks: Array  # from 1 within each term
    lost: list[Pair]  # accepted for a chosen headword, and yet left out

    def texts(self) -> list[str]:
        """Return every word on either side."""
        rows = np.concatenate([self.table["term"], self.table["neighbor"]])
        return [self.words.texts[number] for number in np.unique(self.words.text_of[rows]).tolist()]

    def entries(self) -> Iterator[tuple[str, str | None, list[str]]]:
        """Yield each term, its part of speech, and its neighbors."""
        labels, terms, neighbors = self.words.labels, self.table["term"], self.table["neighbor"]
        for start, stop in pairwise([*np.flatnonzero(self.ranks == 1).tolist(), len(terms)]):
            checkpoint()
            text, pos = labels[terms.item(start)]
            yield text, pos, [labels[row][0] for row in neighbors[start:stop].tolist()]

    def omissions(self) -> Iterator[str]:
        yield from super().omissions()
        if self.lost:
            arrows = [f"{term} → {neighbor}" for term, neighbor in self.lost]
            yield f"The export lacks {counted(len(arrows), 'accepted pair')}: {listed(arrows)}"

    def warnings(self) -> Iterator[str]:
        yield from self.omissions()
        if self.unreviewed and not self.request.safe:
            yield (
                f"The export holds {counted(self.unreviewed, 'unreviewed pair')}, and neighbors need not be "
                "synonyms. Review them with wordkin serve, then export with --accepted-only."
            )
        if not self.pairs and self.request.safe:
            yield "No pair is safe without review. Review some with wordkin serve."


def _keys(first: Array, second: Array) -> Array:
    return first.astype(np.int64) << 32 | second


def _text_keys(words: Words, table: Array) -> Array:
    return _keys(words.text_of[table["term"]], words.text_of[table["neighbor"]])


def _among(words: Words, table: Array, others: Array) -> Array:
    """Return for each pair whether `others` has one with the same two texts."""
    return np.isin(_text_keys(words, table), _text_keys(words, others))


def _table_of(words: Words, pairs: Iterable[Pair]) -> Array:
    rows = words.rows_by_text
    known = ((rows[a][0], rows[b][0]) for a, b in pairs if a in rows and b in rows)
    return np.array([(*pair, np.nan, np.nan, NO_KIND, False) for pair in known], PAIR)


def _texts_of(words: Words, table: Array) -> list[Pair]:
    rows = table[["term", "neighbor"]].tolist()
    return list(dict.fromkeys((words.labels[term][0], words.labels[other][0]) for term, other in rows))


def _wanted_abbreviations(request: Request, defined: Array) -> Array:
    """Return those that `similar` would list. A search engine gets an ambiguous one only on request."""
    if kinds := request.options.kind:
        return defined[of_kind(defined, *kinds)]
    if request.for_search:
        return defined[defined["confidence"] >= np.float32(CLEAR)]
    return defined if request.thesaurus.settings.rerank else defined[:0]


def _offered(request: Request, words: Words, headwords: Array, unstored: Array) -> Array:
    """Return the candidates of the flagged headwords: stored ones, and theirs among the `unstored`."""
    thesaurus, options = request.thesaurus, request.options
    rows, unstored = np.flatnonzero(headwords[: len(thesaurus)]), unstored[headwords[unstored["term"]]]
    stored = safe_pairs(thesaurus, words, rows) if request.safe else leading_pairs(thesaurus, rows, options)
    return np.concatenate([stored, unstored])


def _unreviewed(request: Request, words: Words, chosen: Array, unstored: Array) -> Array:
    """Return the candidates that pass the options. One that fails gives its place to no other."""
    options, table = request.options, _offered(request, words, chosen, unstored)
    for column, least in (("score", options.min_score), ("confidence", options.min_confidence)):
        table = table[table[column] >= np.float32(least)] if least else table
    if options.mutual:
        back = _offered(request, words, np.isin(np.arange(len(chosen)), table["neighbor"]), unstored)
        table = table[np.isin(_keys(table["term"], table["neighbor"]), _keys(back["neighbor"], back["term"]))]
    if request.for_search and not options.kind:
        table = table[~of_kind(with_kinds(request.thesaurus, table), "contrast")]
    return table


def _accepted(thesaurus: Thesaurus, words: Words, accepted: list[Pair]) -> Array:
    """Return each pair in every part of speech in which the thesaurus has it, or else in the commonest."""
    places = [
        (row, slot)
        for term, neighbor in accepted
        for row in words.rows_by_text[term]
        if row < len(thesaurus)
        for other in words.rows_by_text[neighbor]
        for slot in np.flatnonzero(thesaurus.neighbor_rows[row] == other).tolist()
    ]
    stored, named = (
        stored_pairs(thesaurus, *np.array(places, int).reshape(-1, 2).T),
        _table_of(words, accepted),
    )
    table = np.concatenate([stored, named[~_among(words, named, stored)]])
    table["accepted"] = True
    return table


def _mark_abbreviations(words: Words, table: Array, defined: Array) -> None:
    """Give each pair that the text defines its kind and figures as such, wherever it came from."""
    known, firsts = np.unique(_text_keys(words, defined), return_index=True)
    places = locate(known, _text_keys(words, table))
    marked, facts = places >= 0, defined[firsts[places[places >= 0]]]
    table["kind"][marked], table["confidence"][marked] = facts["kind"], facts["confidence"]
    table["score"][marked] = np.fmax(table["score"][marked], facts["score"])


def _in_order(words: Words, table: Array, by_text: bool) -> tuple[Array, Array]:
    """Return the pairs sorted, with each neighbor's text once under a term, and the rank of each."""
    terms, neighbors = words.text_of[table["term"]], words.text_of[table["neighbor"]]
    groups = terms if by_text else table["term"]
    unlisted = table["neighbor"] * np.isnan(table["score"])  # other ties keep the order of their list
    order = np.lexsort((unlisted, -table["score"], ~table["accepted"], groups, terms))
    order = order[terms[order] != neighbors[order]]
    order = order[np.sort(np.unique(_keys(groups[order], neighbors[order]), return_index=True)[1])]
    starts = run_starts(groups[order])
    return table[order], np.arange(1, len(order) + 1) - starts.repeat(np.diff(starts, append=len(order)))


def choose_pairs(request: Request) -> SynonymTable:
    """Return the accepted pairs, and the unreviewed ones that the options ask for."""
    thesaurus, options = request.thesaurus, request.options
    decisions = both_ways(request.decisions) if options.both_ways else request.decisions
    accepted = [pair for pair, decision in decisions.items() if decision == ACCEPT and not options.new_only]
    phrases = named_phrases(thesaurus, options.terms or ())
    abbreviated = thesaurus.abbreviations.terms.strings.tolist()
    words = Words.of(thesaurus, [*phrases, *abbreviated, *(word for pair in accepted for word in pair)])
    chosen, defined = (
        words.chosen(thesaurus, options.terms, options.pos),
        abbreviation_pairs(thesaurus, words),
    )
    approved = _accepted(thesaurus, words, accepted)
    table = wanted = approved[chosen[approved["term"]]]
    words.leave_out(
        "accepted for a headword that was not chosen", approved[~_among(words, approved, wanted)]["neighbor"]
    )
    if not options.accepted_only:
        unstored = _wanted_abbreviations(request, defined)
        if not request.safe:
            unstored = np.concatenate([unstored, phrase_pairs(thesaurus, words, phrases, options)])
        new = _unreviewed(request, words, chosen, unstored)
        barred = [*decisions, *((b, a) for (a, b), decision in decisions.items() if decision == REJECT)]
        table = np.concatenate([table, new[~_among(words, new, _table_of(words, barred))]])
    checkpoint()
    _mark_abbreviations(words, table, defined)
    usable = words.usable(np.concatenate([table["term"], table["neighbor"]]), request.refusal)
    table, ranks = _in_order(
        words, table[usable[table["term"]] & usable[table["neighbor"]]], request.for_search
    )
    kept = (ranks <= options.leading) | (table["accepted"] & (options.top is None))
    words.leave_out(f"accepted, but past --top {options.top}", table["neighbor"][table["accepted"] & ~kept])
    table, ranks = table[kept], ranks[kept]
    counts = int((ranks == 1).sum()), len(table), int((~table["accepted"]).sum())
    lost = _texts_of(words, wanted[~_among(words, wanted, table)])
    return SynonymTable(request, words, *counts, table, ranks, lost)
