"""The quality of a thesaurus's lists and confidences, on the headwords that the ranker was not fitted on.

It uses only what users can, so it also runs on an earlier release. Phrases are taken out of the lists.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np

import wordkin
from benchmarks.synonym_lists import Synonyms, is_even, mythes, wordnet

_BANDS = range(30, 300), range(300, 3000), range(3000, 10**12)
_PER_BAND = 1000


def rows_of(path: Path) -> list[list[str]]:
    return [line.lower().split("\t") for line in path.read_text("utf-8").splitlines()]


def headwords(counts: dict[str, int], gold: Synonyms) -> list[str]:
    """Return odd headwords from each band of frequency: nearly the same if a few counts change."""
    bands = ([w for w in sorted(gold) if counts.get(w, 0) in band and not is_even(w)] for band in _BANDS)
    return [
        word
        for band in bands
        for word in sorted(band, key=lambda word: zlib.crc32(word.encode()))[:_PER_BAND]
    ]


def measure(corpus: wordkin.Corpus, words: list[str], gold: Synonyms, also: Synonyms) -> str:
    """Return INVR against `gold`, and how many sure pairs there are, and are listed there or in `also`."""
    invr, forms, sure = 0.0, 0, []
    for word, result in zip(words, corpus.similar(words, top=100), strict=True):
        single = [neighbor for neighbor in result.neighbors if " " not in neighbor.term]
        terms = list(dict.fromkeys(neighbor.term for neighbor in single))
        invr += sum(1 / rank for rank, term in enumerate(terms, 1) if term in gold[word])
        forms += sum(neighbor.kind == "form" for neighbor in single[:3])
        listed = gold[word] | also.get(word, set())
        sure += [neighbor.term in listed for neighbor in single if getattr(neighbor, "confidence", 0) >= 0.5]
    figures = (
        f"{len(words):,} headwords; INVR {invr / len(words):.4f}; forms in the top 3 {forms / len(words):.2f}"
    )
    return figures + (
        f"; sure pairs {len(sure) / len(words):.2f}, listed {np.mean(sure):.0%}" if sure else ""
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--wordnet", type=Path, help="the folder of data.noun")
    parser.add_argument("--moby", type=Path, help="rows of a headword and its synonyms")
    parser.add_argument("--mythes", type=Path, help="a LibreOffice thesaurus, such as thes_fr.dat")
    parser.add_argument("--ratings", type=Path, nargs="+", default=[], help="rows of two words and a rating")
    options = parser.parse_args()
    corpus = wordkin.open(options.index)
    counts = {row.key: row.count for row in corpus.frequencies(top=100_000, min_count=_BANDS[0].start).rows}
    golds = {"WordNet": wordnet(options.wordnet)} if options.wordnet else {}
    golds |= {"Moby": {word: set(rest) for word, *rest in rows_of(options.moby)}} if options.moby else {}
    golds |= {"MyThes": mythes(options.mythes)} if options.mythes else {}
    for name, gold in golds.items():
        print(
            f"{name}: {measure(corpus, headwords(counts, gold), gold, golds.get('WordNet', {}))}", flush=True
        )
    for path in options.ratings:
        odd = [row for row in rows_of(path) if not is_even(row[0])]
        print(f"{path.name}: Spearman {corpus.evaluate(ratings=odd).spearman:.3f}", flush=True)


if __name__ == "__main__":
    main()
