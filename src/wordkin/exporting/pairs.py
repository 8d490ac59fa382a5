"""Chooses the pairs of an export, and puts them in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.exporting.review import Decisions
from wordkin.exporting.review_sheet import ACCEPT, Pair
from wordkin.exporting.words import Refusal, Words
from wordkin.matching.terms import headword
from wordkin.options.export import ExportOptions
from wordkin.options.similarity import KINDS, SimilarOptions
from wordkin.similarity.kinds.judging import kinds_of
from wordkin.similarity.neighbors import similar
from wordkin.similarity.profiles import Profile
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.stopping import checkpoint

# The term and the neighbor are rows of Words. The score is NaN where only the review file has the pair.
_PAIR = np.dtype([("term", np.int32), ("neighbor", np.int32), ("score", np.float32), ("accepted", bool)])


@dataclass(frozen=True)
class SynonymTable:
    """By the term's bytes. Within a term, accepted pairs come first, then the highest scores."""

    words: Words
    table: Array
    ranks: Array  # from 1 within each term
    lost: list[Pair]  # accepted for a chosen headword, and yet left out

    @property
    def unreviewed(self) -> int:
        return int((~self.table["accepted"]).sum())

    @property
    def terms(self) -> int:
        return int((self.ranks == 1).sum())

    def texts(self) -> list[str]:
        """Every word on either side."""
        rows = np.concatenate([self.table["term"], self.table["neighbor"]])
        return [self.words.texts[number] for number in np.unique(self.words.text_of[rows]).tolist()]

    def holding(self, pairs: list[Pair]) -> list[Pair]:
        """Those of these pairs that it has."""
        wanted = _table_of(self.words, pairs)
        return _texts_of(self.words, wanted[_among(self.words, wanted, self.table)])

    def entries(self) -> Iterator[tuple[str, str | None, list[str]]]:
        """Each term, its part of speech, and its neighbors."""
        labels, terms, neighbors = self.words.labels, self.table["term"], self.table["neighbor"]
        for start, stop in pairwise([*np.flatnonzero(self.ranks == 1).tolist(), len(terms)]):
            checkpoint()
            text, pos = labels[terms.item(start)]
            yield text, pos, [labels[row][0] for row in neighbors[start:stop].tolist()]


def _keys(first: Array, second: Array) -> Array:
    return first.astype(np.int64) << 32 | second


def _among(words: Words, table: Array, others: Array) -> Array:
    """For each pair, whether `others` has one with the same two texts."""
    keys = (_keys(words.text_of[each["term"]], words.text_of[each["neighbor"]]) for each in (table, others))
    return np.isin(next(keys), next(keys))


def _table_of(words: Words, pairs: Iterable[Pair]) -> Array:
    rows = words.rows_by_text
    return np.array([(rows[a][0], rows[b][0], 0, False) for a, b in pairs if a in rows and b in rows], _PAIR)


def _texts_of(words: Words, table: Array) -> list[Pair]:
    rows = table[["term", "neighbor"]].tolist()
    return list(dict.fromkeys((words.labels[term][0], words.labels[other][0]) for term, other in rows))


def _of_kinds(thesaurus: Thesaurus, rows: Array, options: ExportOptions) -> Array:
    """For each stored neighbor of the rows, whether it is among the first of the wanted kinds.

    A row's later neighbors are judged only while it has too few.
    """
    wanted, top = [KINDS.index(kind) for kind in options.kind], options.leading
    kept = np.zeros((len(rows), thesaurus.neighbor_rows.shape[1]), bool)
    for start, stop in ((0, 2 * top), (2 * top, kept.shape[1])):
        short = np.flatnonzero(kept.sum(axis=1) < top)
        neighbors = thesaurus.neighbor_rows[rows[short], start:stop]
        places, slots = np.nonzero(neighbors >= 0)
        kinds = kinds_of(thesaurus, rows[short[places]], neighbors[places, slots])
        kept[short[places], start + slots] = np.isin(kinds, wanted)
    return kept & (kept.cumsum(axis=1, dtype=np.int16) <= top)


def _leading(thesaurus: Thesaurus, rows: Array, options: ExportOptions) -> Array:
    top = None if options.kind else options.leading
    neighbors = thesaurus.neighbor_rows[rows, :top]
    filled = _of_kinds(thesaurus, rows, options) if options.kind else neighbors >= 0
    table = np.zeros(filled.sum(), _PAIR)
    table["term"], table["neighbor"] = rows.repeat(filled.sum(axis=1)), neighbors[filled]
    table["score"] = thesaurus.neighbor_scores[rows, :top][filled]
    return table


def _named_phrases(thesaurus: Thesaurus, terms: Iterable[str]) -> dict[str, Profile]:
    """The phrases among the headwords that occur, but have no stored neighbors."""
    found = (thesaurus.matches(term) for term in terms)
    phrases = (matches for matches in found if matches.query.phrases and matches.query.width > 1)
    profiles = {headword(matches.label): Profile.of(thesaurus, matches) for matches in phrases}
    return {text: each for text, each in profiles.items() if text and each.frequency and each.row is None}


def _phrase_pairs(
    thesaurus: Thesaurus, words: Words, phrases: dict[str, Profile], options: ExportOptions
) -> Array:
    """Each phrase with its neighbors, and the reverse where it would rank among a neighbor's own."""
    records, asked = [], SimilarOptions(top=options.leading, kind=options.kind)
    for text, profile in phrases.items():
        own = words.rows_by_text[text][0]
        for other in similar(thesaurus, profile.matches, asked).neighbors:
            row = next(row for row in words.rows_by_text[other.term] if words.labels[row][1] == other.pos)
            records.append((own, row, other.score, False))
            better = _leading(thesaurus, np.array([row]), options)["score"] > other.score
            records += [(row, own, other.score, False)] * bool(better.sum() < options.leading)
    return np.array(records, _PAIR)


def _unreviewed(thesaurus: Thesaurus, chosen: Array, of_phrases: Array, options: ExportOptions) -> Array:
    """A pair that is dropped gives its place to no other: the next ones down are worse, and unseen."""

    def leading(flagged: Array) -> Array:
        stored = _leading(thesaurus, np.flatnonzero(flagged[: len(thesaurus)]), options)
        return np.concatenate([stored, of_phrases[flagged[of_phrases["term"]]]])

    table = leading(chosen)
    if options.min_score is not None:
        table = table[table["score"] >= np.float32(options.min_score)]
    if options.mutual:
        back = leading(np.isin(np.arange(len(chosen)), table["neighbor"]))
        table = table[np.isin(_keys(table["term"], table["neighbor"]), _keys(back["neighbor"], back["term"]))]
    return table


def _accepted(thesaurus: Thesaurus, words: Words, chosen: Array, accepted: list[Pair]) -> Array:
    """Under each part of speech in which the thesaurus has the pair, or else under the commonest."""
    records: list[tuple[object, ...]] = []
    for term, neighbor in accepted:
        rows, others = words.rows_by_text[term], words.rows_by_text[neighbor]
        stored = [
            (row, other, thesaurus.neighbor_scores[row, place], True)
            for row in rows
            if row < len(thesaurus)
            for other in others
            for place in np.flatnonzero(thesaurus.neighbor_rows[row] == other)
        ]
        records += stored or [(rows[0], others[0], np.nan, True)]
    table = np.array(records, _PAIR)
    return table[chosen[table["term"]]]


def _in_order(words: Words, table: Array, by_text: bool) -> tuple[Array, Array]:
    """Sorted, each neighbor's text once under a term, with the rank of each pair."""
    terms, neighbors = words.text_of[table["term"]], words.text_of[table["neighbor"]]
    groups = terms if by_text else table["term"]
    order = np.lexsort((table["neighbor"], -table["score"], ~table["accepted"], groups, terms))
    order = order[terms[order] != neighbors[order]]
    order = order[np.sort(np.unique(_keys(groups[order], neighbors[order]), return_index=True)[1])]
    starts = run_starts(groups[order])
    return table[order], np.arange(1, len(order) + 1) - starts.repeat(np.diff(starts, append=len(order)))


def choose_pairs(
    thesaurus: Thesaurus, options: ExportOptions, decisions: Decisions, refusal: Refusal, by_text: bool
) -> SynonymTable:
    """`by_text` joins a word's parts of speech, for a target that has none."""
    accepted = [pair for pair, decision in decisions.items() if decision == ACCEPT and not options.new_only]
    phrases = _named_phrases(thesaurus, options.terms or ())
    words = Words.of(thesaurus, [*phrases, *(word for pair in accepted for word in pair)])
    chosen = words.chosen(thesaurus, options.terms, options.pos)
    table = wanted = _accepted(thesaurus, words, chosen, accepted)
    if not options.accepted_only:
        new = _unreviewed(thesaurus, chosen, _phrase_pairs(thesaurus, words, phrases, options), options)
        table = np.concatenate([table, new[~_among(words, new, _table_of(words, decisions))]])
    checkpoint()
    usable = words.usable(np.concatenate([table["term"], table["neighbor"]]), refusal)
    table, ranks = _in_order(words, table[usable[table["term"]] & usable[table["neighbor"]]], by_text)
    kept = (ranks <= options.leading) | (table["accepted"] & (options.top is None))
    for row in table["neighbor"][table["accepted"] & ~kept].tolist():
        words.left_out.setdefault(f"accepted, but past --top {options.top}", []).append(words.labels[row][0])
    lost = _texts_of(words, wanted[~_among(words, wanted, table[kept])])
    return SynonymTable(words, table[kept], ranks[kept], lost)
