"""How often a term has a capital inside a sentence, as names do."""

from collections.abc import Iterator, Mapping

import numpy as np

from wordkin.arrays import Array
from wordkin.lookup.segment import Segment
from wordkin.matching.where import select
from wordkin.similarity.signals.base import Pairs, Reason, Signal, Survey, Values
from wordkin.stopping import checkpoint
from wordkin.storage.files import Arrays
from wordkin.storage.strings import Strings, padded

# Where this share of the common words have capitals, the language gives them to all nouns, as German does.
_COMMON_WORDS, _NOUN_SHARE = 2000, 0.25


def _capitalized(spellings: Strings) -> Array:
    firsts = padded(spellings.text)[spellings.offsets[:-1]] * (np.diff(spellings.offsets) > 0)
    flags, others = (firsts >= ord("A")) & (firsts <= ord("Z")), np.flatnonzero(firsts > 127)
    flags[others] = [text[0].isupper() for text in spellings.take(others).tolist()]
    return flags


def _spelling_counts(segment: Segment, chosen: Array | None) -> list[Array]:
    """Count the uses of each spelling that open a sentence, and its other uses if it has a capital."""
    spellings, starts = segment.piece_spellings, segment.sentence_starts
    capitalized = segment.by_word(_capitalized(segment.spellings).take(spellings))
    capitalized[starts] = False
    if chosen is not None:
        starts, capitalized = starts[chosen[starts]], capitalized & chosen
    uses = (spellings.take(segment.pieces(positions)) for positions in (starts, np.flatnonzero(capitalized)))
    return [np.bincount(each, minlength=len(segment.spellings)) for each in uses]


def survey(thesaurus: Survey) -> Values:
    index, terms, unit = thesaurus.index, thesaurus.terms, thesaurus.settings.unit
    selection, words = select(index, thesaurus.settings.where), terms.word_rows
    totals = np.zeros((2, words + 1))
    for number, entry in enumerate(index.manifest.segments):
        checkpoint()
        segment = Segment(Arrays(index.folder, entry.file), entry.words)  # not kept open, to save memory
        rows = np.minimum(terms.ranks(index.vocabulary(unit).of_segment(number)), words)
        rows = rows[segment.spelling_terms(unit)].astype(np.intp)
        chosen = selection.mask(*index.bases[number : number + 2].tolist()) if selection else None
        totals += [np.bincount(rows, counts, words + 1) for counts in _spelling_counts(segment, chosen)]
    inside = np.append(terms.frequencies[:words], 0) - totals[0]
    capitals = np.where(inside > 0, totals[1] / np.maximum(inside, 1), 0).astype(np.float32)
    if lexicon := terms.lexicon:  # a phrase goes by its last word
        lasts = np.zeros(len(lexicon), np.int64)
        lasts[lexicon.owners] = lexicon.readings[
            np.arange(len(lexicon.owners)), (lexicon.readings >= 0).sum(axis=1) - 1
        ]
        capitals = np.append(capitals[:words], capitals[np.minimum(terms.ranks(lasts), words)])
    capitals = capitals[: len(terms)]
    marks_names = np.mean(capitals[:_COMMON_WORDS] > 0.9) < _NOUN_SHARE
    return {"capitals": capitals, "name": capitals * marks_names}


def measure(pairs: Pairs) -> Values:
    return pairs.both("name") | pairs.gap("capitals")


def reasons(inputs: Mapping[str, float]) -> Iterator[Reason]:
    if inputs["capitals gap"] > 0.6:
        yield False, "only one of them is mostly written with a capital"
    elif min(inputs["head name"], inputs["candidate name"]) > 0.7:
        yield False, "both are mostly written with a capital, as names are"


SIGNAL = Signal(measure, reasons, survey=survey)
