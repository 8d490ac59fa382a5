"""The experiments of Terra and Clarke 2004, and the speed of the queries.

python -m benchmarks.affinity INDEX --gold FOLDER [--only PART...]
"""

import argparse
import tempfile
import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

import numpy as np

import wordkin
from benchmarks import affinity_speed as speed
from benchmarks.measuring import front
from wordkin.affinity.result import Affinity
from wordkin.arrays import Array
from wordkin.evaluation.question_scoring import evaluate_blanks, evaluate_choices
from wordkin.lookup.index import Index
from wordkin.reading.small_tables import read_rows
from wordkin.storage.manifest import read_manifest

PARTS = ("associations", "choices", "blanks", "scans", "collocates", "start", "segments")
SEGMENTS = 1000


def opened(folder: Path) -> Index:
    return Index(folder, read_manifest(folder))


def read_pairs(path: Path) -> list[tuple[str, str]]:
    return [(row[0], row[1]) for row in read_rows(path, 2, "two words")]


def one_word(term: str) -> str:
    """A ligature can normalize to several words, and a modifier letter to punctuation."""
    return term.replace(" ", "_") if any(map(str.isalnum, term)) else f"0{term}"


def reindexed(index: Index, tokens: Array, out: Path, segment_words: int | None = None) -> Index:
    """An index of a stream of the corpus's words, in documents of the same lengths."""
    words = np.array([one_word(term) for term in speed.spellings(index)], object)

    def documents() -> Iterator[wordkin.Document]:
        for start, stop in pairwise(index.documents.starts.tolist()):
            yield wordkin.Document(" ".join(words[tokens[start:stop]].tolist()))

    wordkin.index(documents(), out, tokens="whitespace", segment_words=segment_words)
    return opened(out)


def attracted(results: list[Affinity]) -> str:
    return f"{mean(bool(result.attracted) for result in results):.1%}"


def associations(index: Index, gold: Path) -> None:
    for name in ("associations.tsv", "associations-shuffled.tsv"):
        results = list(front(index).affinity(read_pairs(gold / name)))
        skew = mean(result.gamma.skew for result in results if result.gamma.skew)
        near = mean(result.cause == "proximity" for result in results)
        reach = median([result.reach.distance for result in results if result.reach] or [0])
        print(
            f"{name}: mean skew {skew:.2f}; attracted {attracted(results)}; by proximity {near:.1%}; "
            f"median reach {reach:g}"
        )


def choices(index: Index, gold: Path) -> None:
    rows = read_rows(gold / "choices.tsv", 3, "a target, its answer, and the options")
    halves = [[row for row in rows if zlib.crc32(row[0].encode()) % 2 == parity] for parity in (0, 1)]
    for method in ("skew", "likelihood", "similarity", "auto"):
        even, odd = (evaluate_choices(index, half, method=method) for half in halves)
        whole = (even.accuracy * even.questions + odd.accuracy * odd.questions) / len(rows)
        print(
            f"choices.tsv by {method}: {whole:.1%} (tuned on {even.accuracy:.1%}, other {odd.accuracy:.1%})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("index", type=Path, help="an index of unparsed English text, with a thesaurus")
    parser.add_argument("--gold", type=Path, required=True, help="the folder of the gold files")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    index, gold = opened(arguments.index), arguments.gold
    pairs = read_pairs(gold / "associations.tsv")
    print(f"{index.words:,} words in {len(index.manifest.segments):,} segments")

    def many_segments(scratch: Path) -> Index:
        return reindexed(index, speed.token_stream(index), scratch / "index", index.words // SEGMENTS)

    parts = {
        "associations": lambda _: associations(index, gold),
        "choices": lambda _: choices(index, gold),
        "blanks": lambda _: print(f"blanks.tsv: {evaluate_blanks(index, gold / 'blanks.tsv').accuracy:.1%}"),
        "scans": lambda _: speed.scans(index, pairs),
        "collocates": lambda _: speed.collocations(index),
        "start": lambda _: speed.start_up(index, pairs),
        "segments": lambda scratch: speed.segments(index, many_segments(scratch), pairs),
    }
    for part in arguments.only:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            parts[part](Path(folder))


if __name__ == "__main__":
    main()
