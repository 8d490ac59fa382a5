"""The quality of phrases beside gensim's, and of the kinds of neighbors.

python -m benchmarks.entries phrases INDEX FILES... --wordnet FOLDER
python -m benchmarks.entries kinds INDEX GOLD
"""

import argparse
import re
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from scipy.stats import rankdata

import wordkin
from benchmarks.gold import rows_of

TOP = 2000
HALVES = ("tuned on", "held out")
_WORD = re.compile(r"\w+(?:'\w+)*")
_CLAUSE_END = re.compile(r"[\n,;:!?()\"]|\.\s")


def _key(text: str) -> str:
    return " ".join(_WORD.findall(text.lower().replace("_", " ").replace("’", "'")))


def _records(files: Sequence[Path]) -> Iterator[dict[str, str]]:
    for file in files:
        with file.open("rb") as lines:
            yield from map(orjson.loads, lines)


def _known_phrases(wordnet: Path, files: Sequence[Path]) -> set[str]:
    lines = (line for index in wordnet.glob("index.*") for line in index.read_text().splitlines())
    entries = [line.partition(" ")[0] for line in lines] + [record["title"] for record in _records(files)]
    return set(map(_key, entries))


def _hits(listed: Sequence[str], known: set[str]) -> list[int]:
    """In the top 2,000, and in the top 1,000 of each half of all phrases, as a checksum halves them."""
    halves = ([text for text in listed if zlib.crc32(text.encode()) % 2 == half] for half in (0, 1))
    return [sum(text in known for text in top) for top in (listed[:TOP], *(h[: TOP // 2] for h in halves))]


def _gensim_lists(files: Sequence[Path]) -> Iterator[tuple[str, list[str]]]:
    """It is given clauses, and English connector words, so that it too finds "coat of arms"."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases, npmi_scorer, original_scorer

    clauses = (_key(part).split() for record in _records(files) for part in _CLAUSE_END.split(record["text"]))
    model = Phrases(clauses, connector_words=ENGLISH_CONNECTOR_WORDS, delimiter=" ", max_vocab_size=10**9)
    counts = model.vocab
    frequent = [(text, count) for text, count in counts.items() if count >= 5 and " " in text]
    frequent = [(text, count) for text, count in frequent if not any(map(str.isdigit, text))]
    for scorer, least in product((original_scorer, npmi_scorer), (5, 10, 20, 30, 50, 75, 100, 150, 200, 300)):
        scores = {}
        for text, count in frequent:
            if count >= least:
                first, *_, last = text.split(" ")
                scores[text] = scorer(
                    counts[first], counts[last], count, len(counts), least, model.corpus_word_count
                )
        yield (
            f"gensim, {scorer.__name__}, min_count {least}",
            sorted(scores, key=scores.__getitem__, reverse=True),
        )


def phrases(arguments: argparse.Namespace) -> None:
    known = _known_phrases(arguments.wordnet, arguments.files)
    ours = [phrase.term for phrase in wordkin.open(arguments.index).phrases(top=10 * TOP).phrases]
    print(f"WordNet entries or titles: in the top {TOP:,}; in the top {TOP // 2:,} {' and '.join(HALVES)}")
    print("wordkin", _hits(ours, known), flush=True)
    start = time.process_time()
    for name, listed in _gensim_lists(arguments.files):
        print(name, _hits(listed, known))
    print(f"gensim took {time.process_time() - start:.0f} CPU s")


def _auc(scores: Sequence[float], positive: Sequence[bool]) -> float:
    count = sum(positive)
    return float(
        (rankdata(scores)[list(positive)].sum() - count * (count + 1) / 2) / count / (len(scores) - count)
    )


def _lists(corpus: wordkin.Corpus, words: Iterable[str], **options: Any) -> dict[str, Sequence[Any]]:
    results = corpus.similar(sorted(set(words)), **options)
    return {result.query: result.neighbors for result in results if result.status == "ok"}


def kinds(arguments: argparse.Namespace) -> None:
    corpus = wordkin.open(arguments.index)
    for half, name in enumerate(HALVES):
        rows = rows_of(arguments.gold / "contrasts.tsv")[half::2]
        lists = _lists(corpus, sorted({word for row in rows for word in row[:2]}), top=100)
        near = {(word, found.term): found for word, listed in lists.items() for found in listed}
        pairs = [
            (found, label == "1") for a, b, label in rows if (found := near.get((a, b)) or near.get((b, a)))
        ]
        auc = _auc([found.contrast for found, _ in pairs], [opposite for _, opposite in pairs])
        print(f"{name}: AUC {auc:.3f} over {len(pairs):,} pairs of neighbors")
        firsts = {
            "unfiltered": {(word, found.term) for word, listed in lists.items() for found in listed[:1]},
            "--kind similar": {
                (word, next((n.term for n in listed if n.kind == "similar"), ""))
                for word, listed in lists.items()
            },
        }
        for label, sort in (("1", "opposites"), ("0", "synonyms")):
            gold = {pair for a, b, given in rows if given == label for pair in ((a, b), (b, a))}
            flagged = np.mean(
                [found.kind == "contrast" for found, opposite in pairs if opposite == int(label)]
            )
            counts = ", ".join(f"{system} {len(gold & found)}" for system, found in firsts.items())
            print(f"  {sort}: {flagged:.0%} called a contrast; as first neighbors: {counts}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (phrases, kinds)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
        command.add_argument("index", type=Path)
        if run is phrases:
            command.add_argument("files", type=Path, nargs="+", help="JSON Lines with title and text")
    parsers[phrases].add_argument("--wordnet", type=Path, required=True, help="the folder of index.noun")
    parsers[kinds].add_argument("gold", type=Path)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
