"""Makes wordnet-synonyms.tsv from Princeton WordNet 3.0.

Its headwords are nouns, verbs and adjectives from three bands of a corpus's frequencies.
"""

import argparse
import random
from pathlib import Path

import wordkin
from benchmarks.gold import synonyms_of
from benchmarks.synonym_lists import wordnet

_BANDS = range(30, 300), range(300, 3000), range(3000, 10**12)
_PER_BAND = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("wordnet", type=Path, help="the folder of data.noun")
    parser.add_argument("gold", type=Path, help="a folder; the headwords of its synonyms.tsv are left out")
    options = parser.parse_args()
    rows = wordkin.open(options.index).frequencies(top=100_000, min_count=_BANDS[0].start).rows
    synonyms, tuned = wordnet(options.wordnet), synonyms_of(options.gold / "synonyms.tsv")
    with (options.gold / "wordnet-synonyms.tsv").open("w", encoding="utf-8") as file:
        for band in _BANDS:
            words = sorted(row.key for row in rows if row.count in band and row.key in synonyms)
            words = [word for word in words if word not in tuned]
            for word in random.Random(0).sample(words, min(_PER_BAND, len(words))):
                print(word, *sorted(synonyms[word]), sep="\t", file=file)


if __name__ == "__main__":
    main()
