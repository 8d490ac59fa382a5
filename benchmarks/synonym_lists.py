"""Reads published thesauri, for fitting and measuring the ranker."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

Synonyms = dict[str, set[str]]
_PARTS = "noun", "verb", "adj", "adv"


def is_even(headword: str) -> bool:
    """Return whether a headword may be fitted on. The others are kept for measuring."""
    return zlib.crc32(headword.encode()) % 2 == 0


def _synsets(path: Path) -> Iterator[tuple[str, set[str], list[str]]]:
    """Yield the number of each synset in a WordNet file, its words, and the numbers of its antonyms."""
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):
            cells = line.partition("|")[0].split()
            words = {word.partition("(")[0] for word in cells[4 : 4 + 2 * int(cells[3], 16) : 2]}
            yield cells[0], words, [number for mark, number in pairwise(cells) if mark == "!"]


def _as_terms(words: set[str]) -> set[str]:
    return {word.lower().replace("_", " ") for word in words}


def wordnet(folder: Path, plain: bool = True) -> Synonyms:
    """Read WordNet: its `plain` nouns, verbs and adjectives that have synonyms, or else every lemma."""
    synonyms = defaultdict[str, set[str]](set)
    for kind in _PARTS[:3] if plain else _PARTS:
        for _, words, _ in _synsets(folder / f"data.{kind}"):
            terms = (
                {word for word in words if word.isalpha() and word.islower()} if plain else _as_terms(words)
            )
            for term in terms:
                synonyms[term] |= terms - {term}
    return {word: found for word, found in synonyms.items() if found or not plain}


def wordnet_antonyms(folder: Path) -> Synonyms:
    """Read, for each lemma, the words of the synsets that are opposed to its own."""
    antonyms = defaultdict[str, set[str]](set)
    for kind in _PARTS:
        synsets = {number: rest for number, *rest in _synsets(folder / f"data.{kind}")}
        for words, opposed in synsets.values():
            for term, number in product(_as_terms(words), opposed):
                antonyms[term] |= _as_terms(synsets[number][0]) if number in synsets else set()
    return dict(antonyms)


def mythes(path: Path) -> Synonyms:
    """Read a LibreOffice thesaurus: a line with a headword and a count, then a line for each meaning."""
    encoding, _, body = path.read_bytes().partition(b"\n")
    synonyms, lines = (
        defaultdict[str, set[str]](set),
        iter(body.decode(encoding.decode()).lower().splitlines()),
    )
    for line in lines:
        headword, _, meanings = line.rpartition("|")
        for _ in range(int(meanings)):
            synonyms[headword] |= set(next(lines).split("|")[1:]) - {headword}
    return dict(synonyms)
