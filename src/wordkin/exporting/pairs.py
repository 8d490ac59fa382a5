"""Chooses the pairs of an export, and puts them in order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, run_starts
from wordkin.exporting.options import Choice
from wordkin.exporting.review_sheet import ACCEPT, Pair
from wordkin.exporting.words import Refusal, Words
from wordkin.similarity.thesaurus import Thesaurus

# The term and the neighbor are rows of Words. The score is NaN where only the review file has the pair.
_PAIR = np.dtype([("term", np.int32), ("neighbor", np.int32), ("score", np.float32), ("accepted", bool)])


@dataclass(frozen=True)
class SynonymTable:
    """By the term's bytes. Within a term, accepted pairs come first, then the highest scores."""

    words: Words
    table: Array
    ranks: Array  # from 1 within each term

    @property
    def unreviewed(self) -> int:
        return int((~self.table["accepted"]).sum())

    @property
    def terms(self) -> int:
        return int((self.ranks == 1).sum())

    def entries(self) -> Iterator[tuple[str, str | None, list[str]]]:
        """Each term, its part of speech, and its neighbors."""
        labels, terms, neighbors = self.words.labels, self.table["term"], self.table["neighbor"]
        for start, stop in pairwise([*np.flatnonzero(self.ranks == 1).tolist(), len(terms)]):
            text, pos = labels[terms.item(start)]
            yield text, pos, [labels[row][0] for row in neighbors[start:stop].tolist()]


def _keys(first: Array, second: Array) -> Array:
    return first.astype(np.int64) << 32 | second


def _text_keys(words: Words, table: Array) -> Array:
    return _keys(words.text_of[table["term"]], words.text_of[table["neighbor"]])


def _leading(thesaurus: Thesaurus, rows: Array, top: int) -> Array:
    neighbors = thesaurus.neighbor_rows[rows, :top]
    filled = neighbors >= 0
    table = np.zeros(filled.sum(), _PAIR)
    table["term"], table["neighbor"] = rows.repeat(filled.sum(axis=1)), neighbors[filled]
    table["score"] = thesaurus.neighbor_scores[rows, :top][filled]
    return table


def _unreviewed(
    thesaurus: Thesaurus, words: Words, chosen: Array, choice: Choice, decisions: Mapping[Pair, str]
) -> Array:
    """A pair that is dropped gives its place to no other: the next ones down are worse, and unseen."""
    table = _leading(thesaurus, np.flatnonzero(chosen[: len(thesaurus)]), choice.top)
    if choice.min_score is not None:
        table = table[table["score"] >= np.float32(choice.min_score)]
    if choice.mutual:
        back = _leading(thesaurus, np.unique(table["neighbor"]), choice.top)
        table = table[np.isin(_keys(table["term"], table["neighbor"]), _keys(back["neighbor"], back["term"]))]
    rows = words.rows_by_text
    decided = [(rows[a][0], rows[b][0], 0, False) for a, b in decisions if a in rows and b in rows]
    return table[~np.isin(_text_keys(words, table), _text_keys(words, np.array(decided, _PAIR)))]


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
    thesaurus: Thesaurus, choice: Choice, decisions: Mapping[Pair, str], refusal: Refusal, by_text: bool
) -> SynonymTable:
    """`by_text` joins a word's parts of speech, for a target that has none."""
    accepted = [pair for pair, decision in decisions.items() if decision == ACCEPT]
    words = Words.of(thesaurus, (word for pair in accepted for word in pair))
    chosen = words.chosen(thesaurus, choice.terms, choice.pos)
    table = _accepted(thesaurus, words, chosen, accepted)
    if not choice.accepted_only:
        table = np.concatenate([table, _unreviewed(thesaurus, words, chosen, choice, decisions)])
    usable = words.usable(np.concatenate([table["term"], table["neighbor"]]), refusal)
    table, ranks = _in_order(words, table[usable[table["term"]] & usable[table["neighbor"]]], by_text)
    kept = ranks <= choice.top
    for row in table["neighbor"][table["accepted"] & ~kept].tolist():
        words.left_out.setdefault(f"accepted, but past --top {choice.top}", []).append(words.labels[row][0])
    return SynonymTable(words, table[kept], ranks[kept])
