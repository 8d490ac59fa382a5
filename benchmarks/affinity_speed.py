"""The timed parts of `benchmarks.affinity`. Each peer's answer is checked against wordkin's."""

import sys
import time
from bisect import bisect
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np

from benchmarks.measuring import front, measure, wordkin
from wordkin.arrays import Array
from wordkin.cooccurrence.pairs import pair_up, scan
from wordkin.cooccurrence.tokens import TokenReader
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope

Pairs = list[tuple[str, str]]

LOPSIDED = ("the", "watermelon")
FREQUENCY, WINDOW = 10_000, 5
OPEN_FILES = 256
_PEER_STEP = 5  # the peer's scan costs the same for any pair, so every fifth is enough


def token_stream(index: Index) -> Array:
    return TokenReader.of_terms(index, "form").read(0, index.words)


def spellings(index: Index) -> list[str]:
    return index.vocabulary("form").keys.strings.tolist()


def seconds(call: Callable[[], object], runs: int = 3) -> float:
    """The median CPU time."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return median(times)


def _present(index: Index, pairs: Pairs) -> Pairs:
    return [pair for pair in pairs if all(len(index.vocabulary("form").find(word)) for word in pair)]


def _distances(index: Index, first: str, second: str) -> Array:
    scope = Scope(index, within="corpus")  # as the peer knows no borders
    return pair_up(scope, scan(Matches.of(scope, first), Matches.of(scope, second)).labeled, False).distances


def _distances_by_numpy(tokens: Array, first: int, second: int) -> Array:
    # Blocks that stay in the cache are faster than comparing the whole stream twice.
    size, found = 1 << 17, []
    for start in range(0, len(tokens), size):
        block = tokens[start : start + size]
        found.append(np.flatnonzero((block == first) | (block == second)) + start)
    positions = np.concatenate(found)
    signs = np.diff((tokens[positions] == second).view(np.int8))
    return (np.diff(positions) * signs)[signs != 0]


def scans(index: Index, pairs: Pairs) -> None:
    tokens, pairs, peer_times = token_stream(index), _present(index, pairs), []
    for pair in pairs[::_PEER_STEP]:
        peer = partial(_distances_by_numpy, tokens, *(index.vocabulary("form").find(w).item() for w in pair))
        if not np.array_equal(peer(), _distances(index, *pair)):
            raise SystemExit(f"The two scans disagree on {pair}.")
        peer_times.append(seconds(peer, 1))
    print(f"NumPy scan of the token stream: {median(peer_times) * 1000:.2f} ms at the median pair")
    for name, query in (
        ("pair scan", _distances),
        ("whole affinity result", lambda i, *pair: front(i).affinity(*pair)),
    ):
        usual = median(seconds(partial(query, index, *pair)) for pair in pairs)
        print(f"{name}: {usual * 1000:.2f} ms, {median(peer_times) / usual:.0f} times as fast as NumPy")
        for pair in _present(index, [LOPSIDED, ("the", "of")]):
            took = seconds(partial(query, index, *pair), 9)
            print(f"  {', '.join(pair)}: {took * 1000:.2f} ms, {took / usual:.1f} times the median pair")


def _positions(tokens: list[str], word: str) -> list[int]:
    """`list.index` scans in C, and is Python's fastest way."""
    positions = [-1]
    try:
        while True:
            positions.append(tokens.index(word, positions[-1] + 1))
    except ValueError:
        return positions[1:]


def collocations(index: Index) -> None:
    from nltk import FreqDist

    words, borders = spellings(index), index.documents.starts.tolist()
    tokens = np.array(words, object)[token_stream(index)].tolist()
    word = words[np.abs(index.vocabulary("form").frequencies.astype(np.int64) - FREQUENCY).argmin()]

    def count(positions: list[int]) -> FreqDist:
        near: set[int] = set()
        for at in positions:
            following = bisect(borders, at)
            near.update(
                range(max(at - WINDOW, borders[following - 1]), min(at + WINDOW + 1, borders[following]))
            )
        return FreqDist(tokens[at] for at in near.difference(positions))

    positions = _positions(tokens, word)
    found = front(index).collocates(word, window=WINDOW, min_count=1, top=10**6).collocates
    if {collocate.term: collocate.count for collocate in found} != count(positions):
        raise SystemExit(f"The two counts disagree on {word!r}.")
    ours = seconds(partial(front(index).collocates, word, window=WINDOW), 21)
    print(f"collocates of {word!r} ({len(positions):,}): {ours * 1000:.1f} ms")
    peers = {
        "": lambda: count(_positions(tokens, word)),
        ", given the word's positions": lambda: count(positions),
    }
    for condition, peer in peers.items():
        took = seconds(peer)
        print(
            f"  NLTK's FreqDist{condition}: {took * 1000:.0f} ms; wordkin is {took / ours:.0f} times as fast"
        )


def _against_numpy(commands: dict[str, list[str]], runs: int) -> None:
    """The commands take turns, so that a change in load falls on all alike."""
    commands = {"import numpy": [sys.executable, "-c", "import numpy"], **commands}
    rounds = [[measure(command).wall for command in commands.values()] for _ in range(runs)]
    times = np.median(rounds, axis=0)
    for name, took in zip(commands, times, strict=True):
        print(f"  process, {name}: {took * 1000:.0f} ms, {took / times[0]:.2f} times importing NumPy")


def _commands(index: Index, pair: tuple[str, str]) -> dict[str, list[str]]:
    terms = {"affinity": pair, "collocates": pair[:1], "concordance": pair[:1]}
    return {f"{name} {' '.join(given)}": wordkin(name, index.folder, *given) for name, given in terms.items()}


def start_up(index: Index, pairs: Pairs) -> None:
    commands = _commands(index, _present(index, pairs)[0])
    report = (
        "import atexit, sys; atexit.register(lambda: print({'numba', 'scipy'} & {*sys.modules} or 'no'));"
    )
    for name, (python, flag, code, *arguments) in commands.items():
        heavy = measure([python, flag, report + code, *arguments]).output.splitlines()[-1]
        print(f"{name} imports numba or SciPy: {heavy}")
    _against_numpy(commands, 15)


def segments(index: Index, cut: Index, pairs: Pairs) -> None:
    """`cut` holds the same words in many segments."""
    import resource

    resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    print(f"{len(cut.manifest.segments):,} segments, at most {OPEN_FILES} open files:")
    pairs = _present(index, pairs)[::_PEER_STEP]
    for pair in pairs:
        if front(index).affinity(*pair).bins != front(cut).affinity(*pair).bins:
            raise SystemExit(f"The two indexes disagree on {pair}.")
    for query, terms in (("affinity", 2), ("collocates", 1), ("concordance", 1)):
        few, many = (
            median(seconds(partial(getattr(front(i), query), *pair[:terms]), 1) for pair in pairs)
            for i in (index, cut)
        )
        common = seconds(partial(getattr(front(cut), query), *("the", pairs[0][0])[:terms]), 1)
        print(
            f"  {query}: median {many * 1000:.1f} ms, {many / few:.0f} times that on "
            f'{len(index.manifest.segments)} segments; with "the", {common * 1000:.0f} ms'
        )
    _against_numpy(_commands(cut, pairs[0]), 7)
