"""`complete`: which of several options best fills the blanks of a sentence."""

import re
from collections.abc import Iterable
from itertools import accumulate

from wordkin.affinity.pair_scores import ordered_ratio
from wordkin.errors import UsageError
from wordkin.evaluation.answers import Answer, checked_options, sole_leader
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.scope import Scope
from wordkin.matching.terms import MAX_QUERY_LENGTH, sentence_words
from wordkin.results import counted

REACH = 7
MAX_BLANKS = 20
METHOD = f"sum of the cumulative log-likelihood ratios with the words up to {REACH} away, natural log"
_BLANK = re.compile(r"_{2,}")
_BETWEEN_FILLERS = re.compile(r"\.{3,}|\. \. \.|…")


def _stretches(index: Index, sentence: str, unit: str) -> list[list[Matches]]:
    """Return the words before, between and after the blanks."""
    if not isinstance(sentence, str) or len(sentence) > MAX_QUERY_LENGTH:
        raise UsageError(f"A sentence is text of at most {MAX_QUERY_LENGTH:,} characters.")
    texts = _BLANK.split(sentence)
    if not 1 < len(texts) <= MAX_BLANKS + 1:
        raise UsageError(f"The sentence needs from 1 to {MAX_BLANKS} blanks, each written as ___.")
    return [
        [Matches.of(Scope(index), word, unit) for word in sentence_words(index, text, unit)] for text in texts
    ]


def _fillers(index: Index, option: str, blanks: int, unit: str) -> list[Matches]:
    texts = _BETWEEN_FILLERS.split(option)
    if len(texts) != blanks:
        raise UsageError(
            f"The sentence has {counted(blanks, 'blank')}, and the option {option!r} fills {len(texts)}. "
            'Write " ... " between the fillers of several blanks.'
        )
    return [Matches.of(Scope(index), text, unit) for text in texts]


def _score(stretches: list[list[Matches]], fillers: list[Matches]) -> float | None:
    """Sum the ratios of the fillers with the words near them. Return None if the corpus has none of those."""
    terms, filled = list(stretches[0]), set()
    for filler, stretch in zip(fillers, stretches[1:], strict=True):
        filled.add(len(terms))
        terms += [filler, *stretch]
    starts = [0, *accumulate(term.query.width for term in terms)]
    near = {
        (min(blank, other), max(blank, other))
        for blank in filled
        for other in range(max(0, blank - REACH), min(len(terms), blank + REACH + 1))
        if other != blank and terms[other].query.findable
    }
    ratios = [
        ordered_ratio(terms[earlier], terms[later], distance)
        for earlier, later in sorted(near)
        if (distance := starts[later] - starts[earlier + 1] + 1) <= REACH
    ]
    return sum(ratios) if ratios else None


def complete(index: Index, sentence: str, options: Iterable[str], *, unit: str | None = None) -> Answer:
    """Score the options for a sentence with ___ for each blank. An option has " ... " between fillers."""
    unit = index.unit(unit)
    stretches = _stretches(index, sentence, unit)
    fillers = {o: _fillers(index, o, len(stretches) - 1, unit) for o in checked_options(options)}
    scores: dict[str, float | None] = dict.fromkeys(fillers)
    warnings: list[str] = []
    for option, filling in fillers.items():
        warnings += warnings_of_all(*filling)
        if absent := [matches for matches in filling if not matches.count]:
            warnings.append(str(absent[0].absence()))
            continue
        scores[option] = _score(stretches, filling)
        if scores[option] is None:
            warnings.append("No word near the blank is in the corpus.")
    notes, provenance = tuple(dict.fromkeys(warnings)), index.provenance(reach=REACH, unit=unit)
    return Answer(sentence, sole_leader(scores), scores, METHOD, notes, provenance, index.shown_unit(unit))
