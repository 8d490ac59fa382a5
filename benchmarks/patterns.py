"""Patterns beside Manatee, the engine of Sketch Engine, on the same texts."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import timeit
from collections.abc import Sequence
from pathlib import Path

import wordkin
from benchmarks.indexing import texts_of

PATTERNS = (
    '[lc="civil"] [lc="war"]',
    '[lc="of"] [lc="the"]',
    '[lc="secur.*"]',
    '[lc=".*ness"]',
    '[lc="as"] [] [lc="as"]',
    '[lc="not"] [lc="only"] []{1,8} [lc="but"]',
    '[lc="the"] [lc=".*est"] []{0,2} [lc="in"]',
    '[word="[A-Z].*"] [word=","] [lc="who"]',
)
_TOKEN = re.compile(r"\w+(?:['’]\w+|(?<=\d)[.,]\d+)*|\S")
_REGISTRY = """PATH "{work}/index/"
VERTICAL "-"
ENCODING "UTF-8"
DEFAULTATTR word
ATTRIBUTE word
ATTRIBUTE lc {{
    DYNAMIC utf8lowercase
    DYNLIB internal
    ARG1 "C"
    FUNTYPE s
    FROMATTR word
    TYPE index
    TRANSQUERY yes
}}
STRUCTURE doc
"""
_MANATEE = """
import json, sys, timeit, manatee
corpus = manatee.Corpus(sys.argv[1])
def count():
    hits = manatee.Concordance(corpus, sys.argv[2], 0, -1)
    hits.sync()
    return hits.size()
print(json.dumps([count(), min(timeit.repeat(count, number=1, repeat=int(sys.argv[3])))]))
"""


def _environment(prefix: Path) -> dict[str, str]:
    return os.environ | {
        "PATH": f"{prefix}/bin{os.pathsep}{os.environ['PATH']}",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
        "PYTHONPATH": str(next(prefix.glob("lib/python*/site-packages"))),
    }


def encode(files: Sequence[Path], registry: Path, prefix: Path) -> None:
    (registry.parent / "index").mkdir(parents=True, exist_ok=True)
    registry.write_text(_REGISTRY.format(work=registry.parent), encoding="utf-8")
    command, environment = ["encodevert", "-c", str(registry)], _environment(prefix)
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, encoding="utf-8") as process:
        assert process.stdin
        for text in texts_of(files):
            process.stdin.write("\n".join(["<doc>", *_TOKEN.findall(text), "</doc>\n"]))
    if process.returncode:
        registry.unlink()
        raise SystemExit("encodevert failed.")


def compare(index: Path, registry: Path, prefix: Path, rounds: int) -> None:
    corpus, ratios = wordkin.open(index), []
    print("| Pattern | Matches | Manatee's | ms | Manatee, ms | Speed |\n| --- |" + " ---: |" * 5)
    for pattern in PATTERNS:
        command = [sys.executable, "-c", _MANATEE, str(registry), pattern, str(rounds)]
        their_count, theirs = json.loads(subprocess.check_output(command, env=_environment(prefix)))

        def count(pattern: str = pattern) -> int:
            return corpus.concordance(pattern, top=1).total

        found, ours = count(), min(timeit.repeat(count, number=1, repeat=rounds))
        ratios.append(theirs / ours)
        figures = f"{found:,} | {their_count:,} | {ours * 1e3:,.1f} | {theirs * 1e3:,.1f} | {ratios[-1]:.2f}"
        print(f"| `{pattern}` | {figures} |", flush=True)
    print(f"Geometric mean of the speed over Manatee's: {statistics.geometric_mean(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="an index of the files")
    parser.add_argument("files", nargs="+", type=Path, help="JSON Lines")
    parser.add_argument("--manatee", type=Path, required=True, help="the prefix it is installed under")
    parser.add_argument("--work", type=Path, required=True, help="keeps Manatee's index between runs")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    registry = arguments.work.absolute() / "registry"
    if not registry.exists():
        encode(arguments.files, registry, arguments.manatee)
    compare(arguments.index, registry, arguments.manatee, arguments.rounds)


if __name__ == "__main__":
    main()
