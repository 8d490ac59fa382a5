"""Times everyday queries: as whole processes, and inside one that has the index open."""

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
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    for name, *terms in _QUERIES:
        whole = statistics.median(
            measure(wordkin(name, options.index, *terms)).wall for _ in range(options.rounds)
        )
        warm = 1000 * float(measure([sys.executable, "-c", _WARM, options.index, name, *terms]).output)
        print(f"{name} {', '.join(terms)}: {whole:.3f} s; warm {warm:.2f} ms")


if __name__ == "__main__":
    main()
