"""Reads published thesauri, for fitting and measuring the ranker."""

import zlib
from collections import defaultdict
from pathlib import Path

Synonyms = dict[str, set[str]]


def is_even(headword: str) -> bool:
    """Return whether a headword may be fitted on. The others are kept for measuring."""
    return zlib.crc32(headword.encode()) % 2 == 0


def wordnet(folder: Path, plain: bool = True) -> Synonyms:
    """Read WordNet: its `plain` nouns, verbs and adjectives that have synonyms, or else every lemma."""
    synonyms = defaultdict[str, set[str]](set)
    for kind in ("noun", "verb", "adj") if plain else ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{kind}").read_text("utf-8").splitlines():
            if not line.startswith(" "):
                cells = line.split()
                words = {word.partition("(")[0] for word in cells[4 : 4 + 2 * int(cells[3], 16) : 2]}
                words = {
                    w.lower().replace("_", " ") for w in words if not plain or (w.isalpha() and w.islower())
                }
                for word in words:
                    synonyms[word] |= words - {word}
    return {word: found for word, found in synonyms.items() if found or not plain}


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
