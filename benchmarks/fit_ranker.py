"""Fits the ranker's networks, and writes them into the package. It sees only even headwords."""

import argparse
import json
import random
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import wordkin
from benchmarks.gold import synonyms_of
from benchmarks.ranker_examples import Gold, examples
from benchmarks.ranker_training import fit
from benchmarks.synonym_lists import mythes, wordnet, wordnet_antonyms
from wordkin.corpus.demo_corpus import load_addresses
from wordkin.options.thesaurus import Settings
from wordkin.similarity.network import FITTED
from wordkin.workers.blas import one_blas_thread


class Corpus(NamedTuple):
    name: str
    language: str
    sources: Any
    thesauri: list[dict[str, Any]]  # the settings of each
    lemmas: bool = False


def _texts(paths: Iterable[Path], words: float, shuffled: bool = False) -> Iterator[wordkin.Document]:
    """Yield the first texts of some JSON Lines files. Shuffled words teach what chance looks like."""
    for line in (line for path in paths for line in path.open(encoding="utf-8")):
        text = json.loads(line)["text"]
        tokens = text.split(" ")
        if shuffled:
            random.Random(0).shuffle(tokens)
        yield wordkin.Document(" ".join(tokens))
        if (words := words - len(tokens)) < 0:
            return


def corpora(options: argparse.Namespace) -> list[Corpus]:
    articles, english, french = options.wikipedia, [options.english], [options.french]
    model, classic, deep = {"model": options.model}, {"preset": "classic"}, {"neighbors": 1000}
    return [
        Corpus(
            "wikipedia-30M", "en", _texts(articles, 30e6), [{"neighbors": 250}, model | {"min_count": 15}]
        ),
        Corpus(
            "wikipedia-10M",
            "en",
            _texts(articles[::-1], 10e6),
            [model | {"min_count": 12}, {"rerank": False}],
        ),
        Corpus("wikipedia-1M", "en", _texts(articles[-3:], 1e6), [deep, {"measure": "cosine", "window": 4}]),
        Corpus("wikipedia-100k", "en", _texts(articles[-4:], 1e5), [model, classic]),
        Corpus("shuffled-1M", "en", _texts(articles[-5:], 1e6, shuffled=True), [{}]),
        Corpus("english", "en", english, [{}]),
        Corpus("english-5M", "en", _texts(english, 5e6), [model | {"neighbors": 600, "min_count": 10}]),
        Corpus("french", "fr", french, [{}, {"rerank": False, "measure": "dice-min"}]),
        Corpus("french-lemmas", "fr", french, [{"neighbors": 400}], lemmas=True),
        Corpus("french-2M", "fr", _texts(french, 2e6), [model | {"min_count": 8}, classic]),
        Corpus("demo", "en", load_addresses(), [model, classic]),
        Corpus("treebank", "en", [options.treebank], [{}, classic]),
    ]


def gather(corpus: Corpus, gold: Gold, options: argparse.Namespace) -> None:
    """Save a corpus's examples, unless an earlier run has."""
    if (saved := options.work / corpus.name).exists():
        return
    folder, tables = options.work / f"{corpus.name}.wordkin", {}
    words = {"language": corpus.language, "lemmas": corpus.lemmas}
    wordkin.index(corpus.sources, folder, overwrite=True, threads=options.threads, **words)
    for number, settings in enumerate(corpus.thesauri):
        found = examples(folder.absolute(), Settings(**settings), gold, options.threads)
        tables |= {f"{network}.{number}.npz": table for network, table in found.items()}
    shutil.rmtree(folder)
    saved.mkdir()
    for name, table in tables.items():
        np.savez(saved / name, **table)
        print(corpus.name, name, f"{len(table['labels']):,} headwords", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--wikipedia", type=Path, nargs="+", required=True, help="JSON Lines files with `text`"
    )
    parser.add_argument("--english", type=Path, required=True, help="the same, of English novels")
    parser.add_argument("--french", type=Path, required=True, help="the same, of French novels")
    parser.add_argument("--treebank", type=Path, required=True, help="English CoNLL-U")
    parser.add_argument("--wordnet", type=Path, required=True, help="the folder of data.noun")
    parser.add_argument("--moby", type=Path, required=True, help="rows of a headword and its synonyms")
    parser.add_argument("--mythes", type=Path, required=True, help="thes_fr.dat")
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument(
        "--work", type=Path, required=True, help="keeps the examples; empty it if signals change"
    )
    parser.add_argument("--without", nargs="+", default=[], help="leave out the corpora whose names start so")
    parser.add_argument("--out", type=Path, default=FITTED)
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    golds = {
        "en": Gold(
            "en",
            wordnet(options.wordnet, plain=False),
            synonyms_of(options.moby),
            wordnet_antonyms(options.wordnet),
        ),
        "fr": Gold("fr", {}, mythes(options.mythes), {}),
    }
    tables = defaultdict[str, list[Any]](list)
    for corpus in corpora(options):
        if not corpus.name.startswith(tuple(options.without)):
            gather(corpus, golds[corpus.language], options)
            for path in sorted((options.work / corpus.name).iterdir()):
                tables[path.name.partition(".")[0]].append(np.load(path))
    with one_blas_thread():
        lines = [f"{json.dumps(name)}: {json.dumps(fit(tables[name]))}" for name in sorted(tables)]
    options.out.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
