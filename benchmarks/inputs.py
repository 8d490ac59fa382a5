"""Indexing of annotated text, records and small files, beside Manatee and an earlier wordkin."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import input_shapes
from benchmarks.indexing import words_in
from benchmarks.measuring import Cost, measure, median, wordkin


class Shape(NamedTuple):
    file_name: str
    write: Callable[[Path, Sequence[Path], Path, int], None]
    size: int
    unit: str


SHAPES = {
    "vertical": Shape("corpus.vert", input_shapes.write_vertical, 5_000_000, "tokens"),
    "conllu": Shape("corpus.conllu", input_shapes.write_conllu, 5_000_000, "tokens"),
    "records": Shape("records.jsonl", input_shapes.write_records, 1_000_000, "records"),
    "table": Shape("records.csv", input_shapes.write_table, 1_000_000, "records"),
    "wide": Shape("wide.jsonl", input_shapes.write_wide, 100_000, "records"),
    "files": Shape("files", input_shapes.write_files, 100_000, "files"),
}
_REGISTRY = """PATH "{out}/"
VERTICAL "{source}"
ENCODING "UTF-8"
ATTRIBUTE word
ATTRIBUTE tag
ATTRIBUTE lemma
STRUCTURE doc {{
    ATTRIBUTE id
}}
STRUCTURE s
"""


def made(shape: Shape, size: int, options: argparse.Namespace, folder: Path) -> Path:
    path = folder / f"{size}-{shape.file_name}"
    if not path.exists():
        shape.write(partial := folder / "partial", options.prose, options.treebank, size)
        partial.rename(path)
    return path


def with_manatee(prefix: Path, source: Path, out: Path) -> Cost:
    out.mkdir()
    (registry := out / "registry").write_text(_REGISTRY.format(out=out, source=source.absolute()))
    environment = {"LD_LIBRARY_PATH": str(prefix / "lib"), "PATH": f"{prefix / 'bin'}:/usr/bin:/bin"}
    return measure([prefix / "bin" / "encodevert", "-c", registry], environment)


def with_wordkin(source: Path, out: Path, package: Path | None = None) -> Cost:
    command = wordkin("index", source, "--out", out, "--threads", 2, "--overwrite")
    return measure(command, {"PYTHONPATH": str(package)} if package else None)


def compare(name: str, options: argparse.Namespace, inputs: Path, work: Path) -> None:
    shape = SHAPES[name]
    size = int(shape.size * options.scale)
    source, sample = made(shape, size, options, inputs), made(shape, 2_000, options, inputs)
    ours, theirs = work / "ours", work / "theirs"
    with_wordkin(sample, ours)  # compiles the kernels
    cost = median(with_wordkin(source, ours) for _ in range(options.rounds))
    print(f"{name}: {size:,} {shape.unit}\n  wordkin  {cost}", flush=True)
    if name == "vertical" and options.manatee:
        peer, peer_cost = "Manatee", with_manatee(options.manatee, source, theirs)
    elif options.earlier:
        with_wordkin(sample, theirs, options.earlier)
        peer, peer_cost = (
            "earlier",
            median(with_wordkin(source, theirs, options.earlier) for _ in range(options.rounds)),
        )
        if abs(words_in(ours) / words_in(theirs) - 1) > 0.01:
            sys.exit(f"The two read {words_in(ours):,} and {words_in(theirs):,} words.")
    else:
        return
    print(f"  {peer:<9}{peer_cost}\n  Speed: {peer_cost.wall / cost.wall:.2f}", flush=True)
    shutil.rmtree(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", nargs="+", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--treebank", type=Path, required=True, help="a CoNLL-U file")
    parser.add_argument("--manatee", type=Path, help="its prefix; the peer on vertical text")
    parser.add_argument(
        "--earlier", type=Path, help="the src folder of another version; the peer on the rest"
    )
    parser.add_argument("--shape", choices=SHAPES, action="append", help="default: all")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of each input")
    parser.add_argument("--rounds", type=int, default=3, help="of wordkin; Manatee runs once")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for name in options.shape or SHAPES:
            compare(name, options, options.keep or Path(work), Path(work))


if __name__ == "__main__":
    main()
