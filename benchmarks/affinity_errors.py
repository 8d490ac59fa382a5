"""How often `affinity` calls unrelated words attracted, in simulated text and in real text.

python -m benchmarks.affinity_errors [INDEX...] [--pairs N] [--seed N]
"""

import argparse
import tempfile
from collections.abc import Callable, Iterable
from itertools import pairwise, product
from pathlib import Path
from statistics import mean

import numpy as np

import wordkin
from wordkin.affinity.attraction import affinity
from wordkin.affinity.result import Affinity
from wordkin.arrays import Array, distinct, offsets_of
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.query import quote_term
from wordkin.matching.scope import Scope
from wordkin.matching.spans import Spans
from wordkin.options.affinity import AffinityOptions

WORDS = 400_000
DOCUMENT_LENGTHS = {
    "records of 3-25 words": (3, 25),
    "documents of 300-3,000": (300, 3000),
    "documents of 10,000-30,000": (10_000, 30_000),
    "one document": (WORDS, WORDS),
}
Generator = np.random.Generator
TermPair = tuple[Matches, Matches]


def evenly(generator: Generator, borders: Array, count: int) -> Array:
    return generator.integers(0, borders[-1], count)


def _inside(generator: Generator, borders: Array, documents: Array) -> Array:
    return generator.integers(borders[documents], borders[documents + 1])


def by_document(generator: Generator, borders: Array, count: int) -> Array:
    """Each document uses the word at its own rate. Among short ones, a few have nearly all its uses."""
    lengths = np.diff(borders)
    rates = generator.gamma(min(0.3, count / 4 / len(lengths)), size=len(lengths)) * lengths
    return _inside(generator, borders, generator.choice(len(lengths), count, p=rates / rates.sum()))


def in_bursts(generator: Generator, borders: Array, count: int) -> Array:
    """Bursts of about eight uses, which spread over tens to thousands of words."""
    centers, spread = evenly(generator, borders, count // 8 + 1), 10 ** generator.uniform(1, 3)
    return (generator.choice(centers, count) + generator.normal(0, spread, count)).astype(int) % borders[-1]


def once_each(generator: Generator, borders: Array, count: int) -> Array:
    """No document has the word twice, so it is spread more evenly than by chance."""
    documents = distinct(borders.searchsorted(evenly(generator, borders, 8 * count), "right") - 1)
    return _inside(generator, borders, documents)


SPREADS = {"even": evenly, "by document": by_document, "in bursts": in_bursts, "once each": once_each}


def placed(matches: Matches, positions: Array) -> Matches:
    """A word that stands at just these positions."""
    return matches.only(Spans.of_words(distinct(positions)), matches.label)


def results(pairs: Iterable[TermPair], within: str | None) -> list[Affinity]:
    options, found = AffinityOptions(within=within), []
    for pair in pairs:
        scope = Scope(pair[0].index, within=within)
        taken = np.isin(pair[1].spans.starts, pair[0].spans.starts)  # two words cannot share a position
        first, second = pair[0].spans, pair[1].spans[~taken]
        if len(second):
            query = pair[0].query
            found.append(affinity(Matches(scope, query, first), Matches(scope, query, second), options))
    return found


def report(name: str, draw: Callable[[], TermPair], pairs: int) -> None:
    drawn = [draw() for _ in range(pairs)]
    ours, papers = results(drawn, None), results(drawn, "corpus")
    rates = (mean(bool(result.attracted) for result in found) for found in (ours, papers))
    skew = mean([result.skew for result in ours if result.skew] or [np.nan])
    print(
        f"{name}: attracted {next(rates):.1%}, skew {skew:.2f}; --within corpus {next(rates):.1%}", flush=True
    )


def blank_text(generator: Generator, lengths: tuple[int, int], folder: Path) -> Index:
    borders = offsets_of(generator.integers(lengths[0], lengths[1] + 1, 2 * WORDS // sum(lengths)))
    documents = (wordkin.Document("x " * (stop - start)) for start, stop in pairwise(borders.tolist()))
    return wordkin.index(documents, folder).snapshot().index


def simulated(generator: Generator, pairs: int, folder: Path) -> None:
    indexes = {
        name: blank_text(generator, lengths, folder / str(lengths[0]))
        for name, lengths in DOCUMENT_LENGTHS.items()
    }
    for (name, index), (kind, spread) in product(indexes.items(), SPREADS.items()):

        def draw(index: Index = index, spread: Callable[..., Array] = spread) -> TermPair:
            word, borders = Matches.of(Scope(index), "x"), index.documents.starts.astype(np.int64)
            first, second = (spread(generator, borders, int(10 ** generator.uniform(1.3, 3.5))) for _ in "ab")
            return placed(word, first), placed(word, second)

        if spread is not once_each or len(index.documents) > 1000:
            report(f"{name}, {kind}", draw, pairs)


def shifted(generator: Generator, pairs: int, folder: Path) -> None:
    """Real words, with their own bursts. Moving all uses of one by the same random step unrelates them."""
    index = wordkin.open(folder).snapshot().index
    vocabulary = index.vocabulary("form")
    common = np.flatnonzero((vocabulary.frequencies >= 100) & (vocabulary.frequencies <= 20_000))
    weights = np.sqrt(vocabulary.frequencies[common])

    def draw() -> TermPair:
        texts = vocabulary.texts(generator.choice(common, 2, p=weights / weights.sum()))
        first, second = (Matches.of(Scope(index), quote_term(text), "form") for text in texts)
        return first, placed(second, (second.spans.starts + generator.integers(index.words)) % index.words)

    report(f"{folder.name}, one word shifted", draw, pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("indexes", nargs="*", type=Path, help="indexes of real text")
    parser.add_argument("--pairs", type=int, default=500, help="pairs of words for each figure")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    generator = np.random.default_rng(arguments.seed)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        simulated(generator, arguments.pairs, Path(folder))
    for folder_of_index in arguments.indexes:
        shifted(generator, arguments.pairs, folder_of_index)


if __name__ == "__main__":
    main()
