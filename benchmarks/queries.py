"""Everyday queries beside an earlier wordkin: as whole processes, and inside one that has the index open."""

import argparse
import statistics
import sys
from pathlib import Path

from benchmarks.measuring import measure, wordkin

_QUERIES = (
    ("similar", "church"),
    ("compare", "church", "temple"),
    ("affinity", "war", "peace"),
    ("collocates", "church"),
    ("concordance", "civil war"),
)
_WARM = """
import sys, timeit, wordkin
ask = getattr(wordkin.open(sys.argv[1]), sys.argv[2])
print(min(timeit.repeat(lambda: ask(*sys.argv[3:]), number=1, repeat=15)))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("earlier", type=Path, help="the src folder of another version")
    parser.add_argument("earlier_index", type=Path, help="the same corpus, as that version builds it")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    sides = (options.index, {}), (options.earlier_index, {"PYTHONPATH": str(options.earlier)})
    for name, *terms in _QUERIES:
        rounds = [
            [measure(wordkin(name, index, *terms), environment).wall for index, environment in sides]
            for _ in range(options.rounds)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        warm, their_warm = (
            1000 * float(measure([sys.executable, "-c", _WARM, index, name, *terms], environment).output)
            for index, environment in sides
        )
        print(
            f"{name} {', '.join(terms)}: {ours:.3f} s, {ours / theirs:.2f} of the earlier time; "
            f"warm {warm:.2f} ms, {warm / their_warm:.2f}"
        )


if __name__ == "__main__":
    main()
