"""How often a term has a capital, as names do, and how often punctuation follows it, as it does nouns."""

from collections.abc import Iterator, Mapping

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.segment import Segment
from wordkin.matching.where import select
from wordkin.similarity.signals.base import Pairs, Reason, Signal, Survey, Values
from wordkin.stopping import checkpoint
from wordkin.storage.strings import Strings, padded

# Where this share of the common words have capitals, the language gives them to all nouns, as German does.
_COMMON_WORDS, _NOUN_SHARE = 2000, 0.25


def _first_bytes(strings: Strings) -> Array:
    return padded(strings.text)[strings.offsets[:-1]] * (np.diff(strings.offsets) > 0)


def _capitalized(spellings: Strings) -> Array:
    firsts = _first_bytes(spellings)
    flags, others = (firsts >= ord("A")) & (firsts <= ord("Z")), np.flatnonzero(firsts > 127)
    flags[others] = [text[0].isupper() for text in spellings.take(others).tolist()]
    return flags


def _piece_counts(segment: Segment, chosen: Array | None) -> list[Array]:
    """Count each piece's uses: all, those before punctuation, those inside a sentence, and with a capital."""
    spellings, pieces, starts = (
        segment.arrays["piece.spellings"],
        segment.pieces(slice(None)),
        segment.sentence_starts,
    )
    opening = pieces[starts if chosen is None else starts[chosen[starts]]]
    uses = np.bincount(pieces if chosen is None else pieces[chosen], minlength=len(spellings))
    inside = uses - np.bincount(opening, minlength=len(spellings))
    punctuated = (_first_bytes(segment.gaps) != ord(" "))[segment.arrays["piece.gaps"]]
    return [uses, uses * punctuated, inside, inside * _capitalized(segment.spellings)[spellings]]


def survey(thesaurus: Survey) -> Values:
    index, terms, unit = thesaurus.index, thesaurus.terms, thesaurus.settings.unit
    selection, words = select(index, thesaurus.settings.where), terms.word_rows
    totals = np.zeros((4, words + 1))
    for number in range(len(index.manifest.segments)):
        checkpoint()
        segment = index.segment(number)
        rows = np.minimum(terms.ranks(index.vocabulary(unit).of_segment(number)), words)
        rows = rows[segment.arrays[f"{unit}.terms"]][segment.arrays["piece.spellings"]].astype(np.intp)
        chosen = selection.mask(*index.bases[number : number + 2].tolist()) if selection else None
        totals += [np.bincount(rows, counts, words + 1) for counts in _piece_counts(segment, chosen)]
    shares = (totals[1::2] / np.maximum(totals[::2], 1)).astype(np.float32)
    if lexicon := terms.lexicon:  # a phrase goes by its last word
        lasts = np.zeros(len(lexicon), np.int64)
        lasts[lexicon.owners] = lexicon.readings[
            np.arange(len(lexicon.owners)), (lexicon.readings >= 0).sum(axis=1) - 1
        ]
        shares = np.hstack([shares[:, :words], shares[:, np.minimum(terms.ranks(lasts), words)]])
    stops, capitals = shares[:, : len(terms)]
    marks_names = np.mean(capitals[:_COMMON_WORDS] > 0.9) < _NOUN_SHARE
    return {"stops": stops, "capitals": capitals, "name": capitals * marks_names}


def measure(pairs: Pairs) -> Values:
    return pairs.both("name") | pairs.gap("capitals") | pairs.both("stops") | pairs.gap("stops")


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["capitals gap"] > 0.6:
        yield False, "only one of them is mostly written with a capital"
    elif min(inputs["head name"], inputs["candidate name"]) > 0.7:
        yield False, "both are mostly written with a capital, as names are"


SIGNAL = Signal(measure, reasons, survey=survey)
