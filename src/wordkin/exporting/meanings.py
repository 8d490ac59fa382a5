"""Groups each headword's synonyms into meanings: by kept sense, or else by part of speech."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wordkin.exporting.headwords import kept_headwords, parts_of_speech, spelled
from wordkin.exporting.pairs import SynonymTable, choose_pairs
from wordkin.exporting.request import Content, Request
from wordkin.exporting.sense_synonyms import SenseSynonyms
from wordkin.exporting.words import Words
from wordkin.matching.terms import headword
from wordkin.similarity.senses.drafting import IN_NAMES
from wordkin.similarity.senses.listing import Senses


class Meaning(NamedTuple):
    term: str
    pos: str | None
    name: str | None  # of the kept sense
    synonyms: list[str]
    unreviewed: int


@dataclass(frozen=True)
class Meanings(Content):
    meanings: list[Meaning]
    messages: tuple[str, ...]

    def warnings(self) -> Iterator[str]:
        return iter(self.messages)


def _by_part_of_speech(pairs: SynonymTable) -> Iterator[Meaning]:
    unreviewed = np.bincount(np.cumsum(pairs.ranks == 1) - 1, ~pairs.table["accepted"]).tolist()
    for (term, pos, synonyms), count in zip(pairs.entries(), unreviewed, strict=True):
        yield Meaning(term, pos, None, synonyms, int(count))


def _kept_senses(request: Request, words: Words) -> list[Senses]:
    """Return the senses of the chosen kept entries. No one looks a pattern up, so those are left out."""
    if not request.thesaurus.settings.rerank:  # it lacks the topics that tell senses apart
        return []
    chosen = [
        (term, pos)
        for term, pos in kept_headwords(request)
        if (text := headword(term)) and words.allows(text, request.refusal)
    ]
    return list(request.senses(chosen))


def _by_sense(request: Request, words: Words, kept: list[Senses]) -> Iterator[Meaning]:
    synonyms = SenseSynonyms(request, words)
    for found in kept:
        term = spelled(found.term)
        tags = (found.pos,) if found.pos else parts_of_speech(request.thesaurus, found.term)
        pos = tags[0] if len(tags) == 1 else None
        by_sense, general = synonyms.of(term, found.senses)
        names = [sense.name for sense in found.senses]
        for name, links in zip([*names, None], [*by_sense, general], strict=True):
            if links:
                yield Meaning(
                    term, pos, name, [link.text for link in links], sum(link.drafted for link in links)
                )
            elif name not in (None, IN_NAMES):
                words.left_out.setdefault("a kept sense without synonyms", []).append(f"{term} ({name})")


def choose_meanings(request: Request) -> Meanings:
    """Return a meaning for each kept sense, and one for each part of speech that has no kept entry."""
    pairs = choose_pairs(request)
    kept = _kept_senses(request, pairs.words)
    covered = {(spelled(found.term), found.pos) for found in kept if found.senses}
    meanings = list(_by_sense(request, pairs.words, [found for found in kept if found.senses]))
    placed = {(meaning.term, synonym) for meaning in meanings for synonym in meaning.synonyms}
    meanings += (
        meaning
        for meaning in _by_part_of_speech(pairs)
        if (meaning.term, meaning.pos) not in covered and (meaning.term, None) not in covered
    )
    terms = len({(meaning.term, meaning.pos) for meaning in meanings})
    total = sum(len(meaning.synonyms) for meaning in meanings)
    unreviewed = sum(meaning.unreviewed for meaning in meanings)
    lost = [pair for pair in pairs.lost if pair not in placed]
    warnings = [*replace(pairs, pairs=total, unreviewed=unreviewed, lost=lost).warnings()]
    warnings += (warning for found in kept for warning in found.warnings)
    return Meanings(request, pairs.words, terms, total, unreviewed, meanings, tuple(dict.fromkeys(warnings)))
