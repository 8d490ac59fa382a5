"""The pairs that a thesaurus offers for some headwords, as rows of a table."""

from collections.abc import Iterable

import numpy as np

from wordkin.arrays import Array
from wordkin.exporting.words import Words
from wordkin.matching.terms import headword
from wordkin.options.export import ExportOptions
from wordkin.options.similarity import KINDS, SimilarOptions
from wordkin.similarity.kinds.classifier import kinds_of
from wordkin.similarity.neighbors import similar
from wordkin.similarity.profiles import Profile
from wordkin.similarity.thesaurus import Thesaurus

# The term and the neighbor are rows of `Words`. The score is NaN for a pair that is in no list of neighbors,
# and so is the confidence if only the review file has it. The kind is a place in KINDS, or negative.
PAIR = np.dtype(
    [
        ("term", np.int32),
        ("neighbor", np.int32),
        ("score", np.float32),
        ("confidence", np.float32),
        ("kind", np.int8),
        ("accepted", bool),
    ]
)
NO_KIND, NOT_YET_JUDGED = -1, -2
ABBREVIATION = KINDS.index("abbreviation")


def of_kind(table: Array, *kinds: str) -> Array:
    """Return for each pair whether it has one of these kinds."""
    return np.isin(table["kind"], [KINDS.index(kind) for kind in kinds])


def stored_pairs(thesaurus: Thesaurus, rows: Array, slots: Array) -> Array:
    """Return the pairs at some places of the stored lists."""
    table = np.zeros(len(rows), PAIR)
    table["term"], table["neighbor"], table["kind"] = (
        rows,
        thesaurus.neighbor_rows[rows, slots],
        NOT_YET_JUDGED,
    )
    table["score"] = thesaurus.neighbor_scores[rows, slots]
    table["confidence"] = (
        thesaurus.neighbor_confidences[rows, slots].astype(float).round(3)
    )  # as in `similar`
    return table


def with_kinds(thesaurus: Thesaurus, table: Array) -> Array:
    """Fill in the kinds of a table's pairs. That is slow, so it waits until they are needed."""
    missing = table["kind"] == NOT_YET_JUDGED
    table["kind"][missing] = kinds_of(thesaurus, table["term"][missing], table["neighbor"][missing])
    return table


def leading_pairs(thesaurus: Thesaurus, rows: Array, options: ExportOptions) -> Array:
    """Return the first stored neighbors of some rows, or the first of the wanted kinds."""
    top = options.leading
    if not options.kind:
        places, slots = np.nonzero(thesaurus.neighbor_rows[rows, :top] >= 0)
        return stored_pairs(thesaurus, rows[places], slots)
    kept = np.zeros((len(rows), thesaurus.neighbor_rows.shape[1]), bool)
    for start, stop in ((0, 2 * top), (2 * top, kept.shape[1])):
        short = np.flatnonzero(kept.sum(axis=1) < top)  # only these need their later neighbors judged
        places, slots = np.nonzero(thesaurus.neighbor_rows[rows[short], start:stop] >= 0)
        pairs = with_kinds(thesaurus, stored_pairs(thesaurus, rows[short[places]], start + slots))
        kept[short[places], start + slots] = of_kind(pairs, *options.kind)
    places, slots = np.nonzero(kept & (kept.cumsum(axis=1, dtype=np.int16) <= top))
    return stored_pairs(thesaurus, rows[places], slots)


def abbreviation_pairs(thesaurus: Thesaurus, words: Words) -> Array:
    """Return the abbreviations that the text defines, in both directions."""
    rows = words.rows_by_text
    table = np.array(
        [
            (rows[term][0], rows[partner.text][0], partner.score, partner.confidence, ABBREVIATION, False)
            for term, partner in thesaurus.abbreviations.pairs()
        ],
        PAIR,
    )
    if not thesaurus.settings.rerank:  # only ranked scores are chances too, which `similar` merges with these
        table["score"] = np.nan
    return table


def named_phrases(thesaurus: Thesaurus, terms: Iterable[str]) -> dict[str, Profile]:
    """Return the phrases among some headwords that occur in the corpus, but have no stored neighbors."""
    found = (thesaurus.matches(term) for term in terms)
    phrases = (matches for matches in found if matches.query.phrases and matches.query.width > 1)
    profiles = {headword(matches.label): Profile.of(thesaurus, matches) for matches in phrases}
    return {text: each for text, each in profiles.items() if text and each.frequency and each.row is None}


def phrase_pairs(
    thesaurus: Thesaurus, words: Words, phrases: dict[str, Profile], options: ExportOptions
) -> Array:
    """Return each phrase with its neighbors, and the reverse where it would rank among a neighbor's own."""
    records, asked = [], SimilarOptions(top=options.leading, kind=options.kind)
    for text, profile in phrases.items():
        own = words.rows_by_text[text][0]
        for other in similar(thesaurus, profile.matches, asked).neighbors:
            if other.kind == "abbreviation":  # `abbreviation_pairs` has it
                continue
            row = next(row for row in words.rows_by_text[other.term] if words.labels[row][1] == other.pos)
            facts = other.score, other.confidence, KINDS.index(other.kind), False
            better = leading_pairs(thesaurus, np.array([row]), options)["score"] > other.score
            records += [(own, row, *facts), *[(row, own, *facts)] * bool(better.sum() < options.leading)]
    return np.array(records, PAIR)
