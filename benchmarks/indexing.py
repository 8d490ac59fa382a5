"""Indexing: speed beside the tantivy package, threads, size, adding, and memory on one long line."""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

import orjson

from benchmarks.measuring import Cost, measure, median, wordkin
from wordkin.storage.manifest import read_manifest

_TANTIVY = """
import sys, orjson, tantivy
out, threads, *files = sys.argv[1:]
schema = tantivy.SchemaBuilder()
schema.add_text_field("text", stored=False, index_option="position")
index = tantivy.Index(schema.build(), path=out)
writer = index.writer(heap_size=int(threads) * 1_000_000_000, num_threads=int(threads))
for path in files:
    with open(path, "rb") as file:
        for line in file:
            writer.add_document(tantivy.Document(text=orjson.loads(line)["text"]))
writer.commit()
writer.wait_merging_threads()
"""
# As in a notebook or a service, where an earlier call has loaded the kernels.
_LOADED = """
import sys, time, wordkin
out, threads, addition, *files = sys.argv[1:]
wordkin.index([wordkin.Document("A first. Call")], out).add([wordkin.Document("And a second")])
start = time.perf_counter()
corpus = wordkin.index(files, out + "-whole", threads=int(threads))
middle = time.perf_counter()
corpus.add([addition], threads=int(threads))
print(middle - start, time.perf_counter() - middle)
"""


def index_with_tantivy(files: Sequence[Path], out: Path, threads: int = 2) -> Cost:
    """Index the `text` of JSON Lines files with positions, no stored text, and a heap that needs no merge."""
    out.mkdir(parents=True)
    return measure([sys.executable, "-c", _TANTIVY, out, threads, *files])


def texts_of(files: Sequence[Path]) -> Iterator[str]:
    for path in files:
        with path.open("rb") as file:
            yield from (orjson.loads(line)["text"] for line in file)


def words_in(index: Path) -> int:
    return sum(segment.words for segment in read_manifest(index).segments)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())


def small_sample(files: Sequence[Path], path: Path, words: int = 50_000) -> Path:
    """The first documents of the corpus, under new ids."""
    with path.open("wb") as file:
        for text in texts_of(files):
            file.write(orjson.dumps({"text": text}, option=orjson.OPT_APPEND_NEWLINE))
            if (words := words - len(text.split())) <= 0:
                break
    return path


def speed(files: Sequence[Path], work: Path, rounds: int, added_words: int) -> None:
    addition = small_sample(files, work / "addition.jsonl", added_words)
    measure(wordkin("index", addition, "--out", work / "compiled"))
    costs: dict[str, list[Cost]] = {}
    loaded: dict[int, list[list[float]]] = {1: [], 2: []}
    for _ in range(rounds):
        out = work / "round"
        runs = {"tantivy, two threads": index_with_tantivy(files, out / "tantivy")}
        for threads, name in ((1, "one thread"), (2, "two threads")):
            runs[name] = measure(wordkin("index", *files, "--out", out / name, "--threads", threads))
            inside = measure([sys.executable, "-c", _LOADED, out / str(threads), threads, addition, *files])
            loaded[threads].append(list(map(float, inside.output.split())))
        words, size, peer_size = words_in(out / name), size_of(out / name), size_of(out / "tantivy")
        runs["add"] = measure(wordkin("add", out / name, addition, "--threads", 2))
        added = words_in(out / name) - words
        for name, cost in runs.items():
            costs.setdefault(name, []).append(cost)
        shutil.rmtree(out)

    print(f"{words:,} words, and {added:,} added. Whole processes, the median of {rounds}:")
    for name, runs_of_one in costs.items():
        print(f"  {name:<22}{median(runs_of_one)}")
    peer, one, two, add = (median(runs_of_one).wall for runs_of_one in costs.values())
    (one_loaded, _), (two_loaded, add_loaded) = (
        map(statistics.median, zip(*runs_of_one, strict=True)) for runs_of_one in loaded.values()
    )
    print(
        f"With kernels loaded: one thread {one_loaded:.2f} s, two {two_loaded:.2f} s, add {add_loaded:.2f} s"
    )
    print(f"Speed over tantivy's: {peer / two:.2f}")
    print(
        f"Speed of two threads over one: {one / two:.2f} ({one_loaded / two_loaded:.2f} with kernels loaded)"
    )
    print(
        f"Time of add over a fresh index: {add / two:.2f} ({add_loaded / two_loaded:.2f} with kernels loaded)"
    )
    print(f"Bytes a word: {size / words:.2f} (tantivy, which keeps no text: {peer_size / words:.2f})")


def one_line(files: Sequence[Path], work: Path, megabytes: int) -> None:
    texts = [text.encode() for text in texts_of(files)]
    costs, counts = [], []
    for name, paragraph_end in (("paragraphs", b"\n\n"), ("one line", b"  ")):
        source, out = work / "corpus.txt", work / "index"
        with source.open("wb") as file:
            for text in cycle(texts):
                file.write(text.replace(b"\n", paragraph_end) + paragraph_end)
                if file.tell() >= megabytes << 20:
                    break
        costs.append(measure(wordkin("index", source, "--out", out, "--threads", 2)))
        counts.append(words_in(out))
        print(f"  {name:<12}{counts[-1]:,} words, {costs[-1]}")
        shutil.rmtree(out)
    if counts[0] != counts[1]:
        raise SystemExit("The two layouts gave different numbers of words.")
    print(f"Peak memory on one line over that in paragraphs: {costs[1].peak / costs[0].peak:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurement", choices=["speed", "one-line"])
    parser.add_argument("files", nargs="+", type=Path, help="uncompressed JSON Lines with a `text` field")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--added-words", type=int, default=1_000_000)
    parser.add_argument("--megabytes", type=int, default=1024, help="the size of the one line")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if options.measurement == "speed":
            speed(options.files, Path(work), options.rounds, options.added_words)
        else:
            one_line(options.files, Path(work), options.megabytes)


if __name__ == "__main__":
    main()
