"""Senses, phrases and the kinds of neighbors: their quality beside peers, and what they cost.

python -m benchmarks.entries senses INDEX --word2vec FILE
python -m benchmarks.entries wait INDEX TERM...
python -m benchmarks.entries phrases INDEX FILES... --wordnet FOLDER
python -m benchmarks.entries kinds INDEX GOLD --baseline INDEX
"""

import argparse
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from scipy.stats import rankdata
from wordkin.similarity.senses.uses import Space

import wordkin
from benchmarks import measuring
from benchmarks.gold import rows_of
from benchmarks.peers import write_tokens
from wordkin.arrays import Array
from wordkin.evaluation.thesaurus_scoring import spearman
from wordkin.similarity.senses.inventory import Inventory
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import topic_vectors, unit_rows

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


def stored_lists(corpus: wordkin.Corpus, words: Iterable[str], top: int) -> dict[str, list[str]]:
    """The bare lists, which need no kinds."""
    thesaurus, lists = corpus.snapshot().thesaurus(), {}
    for word in set(words):
        for row in thesaurus.rows_of(word)[:1]:
            lists[word] = [
                thesaurus.label(other)[0] for other in thesaurus.neighbor_rows[row, :top] if other >= 0
            ]
    return lists


def _simverb(corpus: wordkin.Corpus, rows: list[list[str]]) -> str:
    known = stored_lists(corpus, (word for row in rows for word in row[:2]), 1)
    pairs = [(corpus.compare(*row[:2], top=1), float(row[2])) for row in rows if {*row[:2]} <= known.keys()]
    measures: dict[str, Callable[[Any], float]] = {
        "score": lambda pair: pair.score,
        "score, or 0 for a contrast": lambda pair: pair.score * (pair.kind != "contrast"),
    }
    ratings = [rating for _, rating in pairs]
    figures = (
        f"{name} {spearman(ratings, [of(pair) for pair, _ in pairs]):.3f}" for name, of in measures.items()
    )
    return f"{'; '.join(figures)} ({len(pairs):,} pairs)"


def kinds(arguments: argparse.Namespace) -> None:
    corpus, baseline = wordkin.open(arguments.index), wordkin.open(arguments.baseline)
    for half, name in list(enumerate(HALVES))[: arguments.halves]:
        rows = rows_of(arguments.gold / "contrasts.tsv")[half::2]
        words = list(stored_lists(corpus, (word for row in rows for word in row[:2]), 1))
        near = {(word, n.term): n for word, listed in _lists(corpus, words, top=100).items() for n in listed}
        pairs = [
            (found, label == "1") for a, b, label in rows if (found := near.get((a, b)) or near.get((b, a)))
        ]
        auc = _auc([found.contrast for found, _ in pairs], [opposite for _, opposite in pairs])
        print(f"{name}: AUC {auc:.3f} over {len(pairs):,} pairs of neighbors")
        firsts = {
            "baseline": {(word, *listed) for word, listed in stored_lists(baseline, words, 1).items()},
            "--kind similar": {
                (w, n.term) for w, ns in _lists(corpus, words, top=1, kind="similar").items() for n in ns
            },
        }
        for label, sort in (("1", "opposites"), ("0", "synonyms")):
            gold = {pair for a, b, given in rows if given == label for pair in ((a, b), (b, a))}
            flagged = np.mean(
                [found.kind == "contrast" for found, opposite in pairs if opposite == int(label)]
            )
            counts = ", ".join(f"{system} {len(gold & found)}" for system, found in firsts.items())
            print(f"  {sort}: {flagged:.0%} called a contrast; as first neighbors: {counts}")
        if arguments.simverb:
            print(f"  SimVerb: {_simverb(corpus, rows_of(arguments.gold / 'simverb.tsv')[half::2])}")


def _adjusted_rand(found: Array, gold: Array) -> float:
    table = np.zeros((found.max() + 1, gold.max() + 1))
    np.add.at(table, (found, gold), 1)
    both, ours, theirs, every = (
        (counts * (counts - 1)).sum() for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    return float((both - ours * theirs / every) / ((ours + theirs) / 2 - ours * theirs / every))


def _word2vec_space(thesaurus: Thesaurus, model: Path) -> Space:
    """Skip-gram with settings that favor topic. Its vectors are centered, as the topic vectors are."""
    from gensim.models import KeyedVectors, Word2Vec

    if not model.exists():
        write_tokens(thesaurus.index, tokens := model.with_suffix(".txt"))
        Word2Vec(corpus_file=str(tokens), sg=1, window=5, vector_size=200, sample=1e-5).wv.save(str(model))
    known, texts = KeyedVectors.load(str(model)), thesaurus.texts(np.arange(len(thesaurus)))
    rows = np.array([known.key_to_index.get(text, -1) for text in texts])
    vectors = unit_rows(known.vectors[rows])
    return Space.load(topic_vectors(vectors, vectors[:10_000].mean(axis=0)))


def senses(arguments: argparse.Namespace) -> None:
    """The gold sentences are documents of the index, with the fields `word` and `sense`."""
    thesaurus = wordkin.open(arguments.index).snapshot().thesaurus()
    documents, spaces = thesaurus.index.documents, dict[str, Space | None](wordkin=None)
    if arguments.word2vec:
        spaces["word2vec"] = _word2vec_space(thesaurus, arguments.word2vec)
    words = sorted(documents.values("word")[1])
    for half, (name, space) in product(range(arguments.halves), spaces.items()):
        scores, cells = [], []
        for word in words[1 - half :: 2]:
            matches = thesaurus.matches(word)
            sources = documents.containing(matches.every.starts).tolist()
            gold = np.array([int(documents.metadata(source)["sense"]) for source in sources])
            found = Inventory(thesaurus, matches, space).labels(matches).senses
            scores.append(_adjusted_rand(found, gold))
            cells.append(f"{word} {scores[-1]:.2f} ({found.max()} for {len(set(gold))})")
        print(f"{HALVES[half]}, {name}: ARI {np.mean(scores):.3f}; {', '.join(cells)}")


def wait(arguments: argparse.Namespace) -> None:
    """Whole processes, in turns."""
    commands = [[sys.executable, "-c", "import numpy"]]
    commands += [measuring.wordkin("senses", arguments.index, term) for term in arguments.terms]
    rounds = [[measuring.measure(command) for command in commands] for _ in range(7)]
    numpy, *costs = map(measuring.median, zip(*rounds, strict=True))
    for cost in costs:
        print(f"{cost.output.splitlines()[0]}: {cost.wall:.2f} s, {cost.wall / numpy.wall:.1f} times NumPy's")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (senses, wait, phrases, kinds)}
    for run, command in parsers.items():
        command.set_defaults(run=run)
        command.add_argument("index", type=Path)
        if run is phrases:
            command.add_argument("files", type=Path, nargs="+", help="JSON Lines with title and text")
    parsers[phrases].add_argument("--wordnet", type=Path, required=True, help="the folder of index.noun")
    parsers[kinds].add_argument("gold", type=Path)
    parsers[kinds].add_argument(
        "--baseline", type=Path, required=True, help="the same corpus, without phrases"
    )
    for run in (senses, kinds):
        parsers[run].add_argument("--halves", type=int, default=2, help="1 keeps the held-out half unseen")
    parsers[senses].add_argument("--word2vec", type=Path, help="a model's file; it is trained if missing")
    parsers[wait].add_argument("terms", nargs="+")
    parsers[kinds].add_argument("--simverb", action="store_true")
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
