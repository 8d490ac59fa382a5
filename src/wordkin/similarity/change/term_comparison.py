"""`changes TERM`: one term in two parts, and which of its differences are beyond chance."""

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate, narrowed
from wordkin.cooccurrence.windows import WindowTerms
from wordkin.counting.lines_of import lines_of
from wordkin.matching.matches import Matches
from wordkin.options.counting import ChangesOptions
from wordkin.options.similarity import SimilarOptions
from wordkin.options.windows import DEFAULT_WINDOW
from wordkin.similarity.change.permutation_tests import (
    FALSE_DISCOVERIES,
    LEAST_DOCUMENTS,
    adjusted,
    bundles_of,
    share_chances,
)
from wordkin.similarity.change.shifts import Parts
from wordkin.similarity.change.term_change import CollocateChange, Difference, SenseChange, Side, TermChange
from wordkin.similarity.neighbors import similar
from wordkin.similarity.senses.inventory import Inventory
from wordkin.similarity.senses.listing import sense_neighbors
from wordkin.usage.association import Contingency, attracted

_SHOWN, _LEAST_COUNT, _SENSE_NEIGHBORS = 10, 5, 3
_COLLOCATES_TESTED = 200

Both = tuple[Matches, Matches]


class _Dealt:
    """The documents that a test shuffles, in bundles where there are very many."""

    def __init__(self, parts: Parts, documents: Array) -> None:
        self._documents, self._parts = documents, parts
        in_first = parts.in_first[documents]
        self.enough = min(np.count_nonzero(in_first), np.count_nonzero(~in_first)) >= LEAST_DOCUMENTS
        self.bundles, self.in_first = bundles_of(in_first)

    def table(self, positions: Array, columns: Array | int = 0, width: int = 1) -> Array:
        """Counts by bundle and column."""
        bundles = self.bundles[self._documents.searchsorted(self._parts.documents_at(positions))]
        return np.bincount(bundles * width + columns, minlength=len(self.in_first) * width).reshape(-1, width)

    def chances(self, counts: Array, totals: Array) -> list[float | None]:
        """The q-value of each column's share of `totals`, or None with too few documents."""
        if not self.enough:
            return [None] * counts.shape[1]
        return adjusted(share_chances(counts, totals, self.in_first)).tolist()

    def sums(self, counts: Array) -> Array:
        """The counts added up, in a row for each part."""
        return np.array([counts[self.in_first].sum(axis=0), counts[~self.in_first].sum(axis=0)])


def _passes(chance: float | None) -> bool:
    return chance is not None and chance <= FALSE_DISCOVERIES


def _rate(parts: Parts, both: Both) -> Difference:
    """Test the term's rates. The score is their log ratio, with half an occurrence for none."""
    words = parts.document_words
    dealt = _Dealt(parts, np.flatnonzero(words))
    counts = dealt.table(joined([matches.every.starts for matches in both]))
    (chance,) = dealt.chances(counts, np.bincount(dealt.bundles, words[words > 0]))
    first, second = (max(matches.count, 0.5) / matches.scope.words for matches in both)
    return Difference(float(np.log2(first / second)), chance, _passes(chance))


def _use(parts: Parts, both: Both) -> Difference:
    sampling, read = parts.sampling(np.array([[len(matches.spans)] for matches in both])), []
    for found in (matches.spans for matches in both):
        holders = parts.documents_at(found.starts)
        read.append(found[parts.sampled(found.starts, holders, np.zeros_like(holders), sampling)])
    starts, around = joined([found.starts for found in read]), np.vstack([*map(parts.words_around, read)])
    documents = parts.documents_at(starts)
    order = np.lexsort((starts, documents))
    for shift in parts.shifts(np.zeros(len(order), np.int32), documents[order], around[order]):
        return Difference(shift.score, shift.chance, _passes(shift.chance))
    return Difference(None, None, False)


def _collocates(both: Both, dealt: _Dealt, least: int, top: int) -> list[tuple[CollocateChange, ...]]:
    """The collocates that each part favors. Choosing candidates from both together biases no test."""
    index, unit = both[0].index, both[0].unit
    windows = (WindowTerms(matches, (DEFAULT_WINDOW, DEFAULT_WINDOW)) for matches in both)
    blocks = [(narrowed(positions), terms) for each in windows for positions, terms in each.blocks()]
    vocabulary = index.vocabulary(unit)
    seen = sum(
        (np.bincount(terms, minlength=len(vocabulary)) for _, terms in blocks), np.zeros(len(vocabulary))
    )
    frequencies = np.array([matches.scope.frequencies(unit) for matches in both], np.int64)
    sizes = np.array([[matches.count] for matches in both])
    terms = np.flatnonzero(seen >= least)
    dice = seen[terms] / (sizes.sum() + frequencies[:, terms].sum(axis=0))
    terms = np.sort(terms[np.argsort(-dice, kind="stable")[: max(_COLLOCATES_TESTED, 2 * top)]])
    counts = np.zeros((len(dealt.in_first), len(terms) + 1), np.int64)
    for positions, found in blocks:
        counts += dealt.table(positions, locate(terms, found) + 1, len(terms) + 1)
    totals, counts = counts.sum(axis=1), counts[:, 1:]
    chances, own = dealt.chances(counts, totals) if len(terms) else [], dealt.sums(counts)
    shares = own / np.maximum(dealt.sums(totals), 1)[:, None]
    # What a part has beyond the other's share, weighed as logDice weighs a count.
    surplus = (shares - shares[::-1]) * dealt.sums(totals)[:, None] / (sizes + frequencies[:, terms] + 1)
    lists = []
    for part, (matches, side) in enumerate(zip(both, surplus * (own >= least), strict=True)):
        gained, window = np.flatnonzero(side > 0), dealt.sums(totals).item(part)
        table = Contingency.of(
            own[part, gained], window, frequencies[part, terms[gained]], matches.scope.words, matches.count
        )
        typical = set(gained[attracted(table)].tolist())  # function words come last
        places = sorted(
            gained.tolist(), key=lambda at: (at not in typical, not _passes(chances[at]), -side[at])
        )
        lists.append(
            tuple(
                CollocateChange(
                    text,
                    pos,
                    (own.item(0, at), own.item(1, at)),
                    chances[at],
                    _passes(chances[at]),
                    lines_of(index, unit, [text]).query,
                )
                for at in places[:top]
                for text, pos in [vocabulary.label(terms[at])]
            )
        )
    return lists


def _senses(inventory: Inventory, both: Both, dealt: _Dealt) -> tuple[SenseChange, ...]:
    senses = joined([inventory.labels(matches).senses for matches in both]) - 1
    counts = dealt.table(joined([matches.every.starts for matches in both]), senses, len(inventory))
    own = dealt.sums(counts)
    shares, chances = (
        own / np.maximum(own.sum(axis=1, keepdims=True), 1),
        dealt.chances(counts, counts.sum(axis=1)),
    )
    return tuple(
        SenseChange(
            at + 1,
            inventory.names[at],
            ", ".join(found.term for found in sense_neighbors(inventory, at + 1, _SENSE_NEIGHBORS)),
            (own.item(0, at), own.item(1, at)),
            (shares.item(0, at), shares.item(1, at)),
            chance,
            _passes(chance),
        )
        for at, chance in enumerate(chances)
    )


def _side(parts: Parts, matches: Matches, top: int) -> Side:
    scope, own = matches.scope, matches.only(matches.every, matches.label)
    neighbors = similar(parts.thesaurus, own, SimilarOptions(top=top)).neighbors if matches.count else ()
    documents = len(distinct(scope.index.documents.containing(matches.every.starts)))
    return Side(scope.size, matches.count, documents, matches.count * 1e6 / scope.words, neighbors)


def side_by_side(parts: Parts, both: Both, inventory: Inventory, options: ChangesOptions) -> TermChange:
    (first, second), index, top = both, parts.scopes[0].index, options.top or _SHOWN
    if not first.count + second.count:
        raise first.absence()
    starts = joined([found.starts for matches in both for found in (matches.spans, matches.every)])
    dealt = _Dealt(parts, distinct(parts.documents_at(starts)))
    gained, lost = _collocates(both, dealt, options.min_count or _LEAST_COUNT, top)
    warnings = [*inventory.warnings, *first.warnings, *second.warnings, *parts.warnings]
    if not dealt.enough:
        warnings.append(
            f"Too few documents to test its use: fewer than {LEAST_DOCUMENTS} of one part have {first.label}."
        )
    return TermChange(
        term=first.label,
        parts=(_side(parts, first, top), _side(parts, second, top)),
        rate=_rate(parts, both),
        use=_use(parts, both),
        gained=gained,
        lost=lost,
        senses=_senses(inventory, both, dealt),
        warnings=tuple(dict.fromkeys(warnings)),
        provenance=parts.provenance(options.cited()),
        _unit=index.shown_unit(first.unit),
    )
