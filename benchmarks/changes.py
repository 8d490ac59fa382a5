"""The power and the error rate of `changes`.

planted: documents are split by parity, and in one half 20 pairs of words of like frequency swap a share of
their uses. They are sought by `changes`, and by word2vec with Procrustes alignment.
random: some documents drawn at random are compared with the rest, so every discovery is false.
"""

import argparse
import json
import random
import re
import shutil
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import wordkin
from benchmarks import measuring
from benchmarks.indexing import texts_of

PAIRS, LEAST_COUNT, TOP = 20, 200, 100
_WORD = re.compile(r"\w+(?:['’]\w+)*")


def first_texts(files: Sequence[Path], words: int) -> list[str]:
    texts = []
    for text in texts_of(files):
        texts.append(text)
        if (words := words - len(text.split())) <= 0:
            break
    return texts


def planted(
    texts: list[str], counts: Counter[str], share: float, every: int, seed: int
) -> tuple[list[str], set[str]]:
    pick = random.Random(seed)
    band = [word for word, count in counts.most_common() if 400 <= count <= 4000 and word.isalpha()]
    pairs = [band[2 * at : 2 * at + 2] for at in pick.sample(range(len(band) // 2), PAIRS)]
    swaps = {one: other for pair in pairs for one, other in (pair, pair[::-1])}

    def swapped(match: re.Match[str]) -> str:
        other = swaps.get(match[0].lower())
        if other is None or pick.random() >= share:
            return match[0]
        return other.capitalize() if match[0][0].isupper() else other

    return [_WORD.sub(swapped, text) if at % every == 1 else text for at, text in enumerate(texts)], set(
        swaps
    )


def by_wordkin(texts: list[str], every: int, work: Path) -> tuple[list[dict], int, float, float]:
    """The top words, how many of all are significant, and the seconds of the build and of the test."""
    source, index = work / "planted.jsonl", work / "planted.wordkin"
    lines = (json.dumps({"text": text, "part": at % every}) + "\n" for at, text in enumerate(texts))
    source.write_text("".join(lines), encoding="utf-8")
    shutil.rmtree(index, ignore_errors=True)
    build = measuring.measure(measuring.wordkin("build", source, "--out", index, "--threads", 2))
    flags = "--where", "part=1", "--min-count", LEAST_COUNT, "--all-words", "--top", TOP, "--format", "json"
    test = measuring.measure(measuring.wordkin("changes", index, *flags))
    result = json.loads(test.output)
    return result["changes"], result["significant"], build.wall, test.wall


def by_word2vec(texts: list[str], counts: Counter[str], work: Path) -> tuple[list[str], float]:
    """The top words, and the seconds of training and aligning. It gets its words ready, in files."""
    from gensim.models import Word2Vec
    from scipy.linalg import orthogonal_procrustes

    halves = [work / f"half-{half}.txt" for half in (0, 1)]
    for half, path in enumerate(halves):
        paragraphs = (line for text in texts[half::2] for line in text.lower().splitlines())
        path.write_text(
            "".join(" ".join(_WORD.findall(line)) + "\n" for line in paragraphs), encoding="utf-8"
        )
    started = time.perf_counter()
    models = [Word2Vec(corpus_file=str(path), workers=2).wv for path in halves]
    words = [w for w, count in counts.items() if count >= LEAST_COUNT and all(w in model for model in models)]
    first, second = (np.array([model.get_vector(word, norm=True) for word in words]) for model in models)
    cosines = (first @ orthogonal_procrustes(first, second)[0] * second).sum(axis=1)
    return [words[at] for at in np.argsort(cosines)[:TOP]], time.perf_counter() - started


def random_parts(arguments: argparse.Namespace) -> None:
    """Where nothing changed, the false discovery rate is the share of splits with any discovery."""
    corpus, pick = wordkin.open(arguments.index), random.Random(0)
    ids = [row.key for row in corpus.frequencies(by="id").rows]
    for size in arguments.sizes:
        parts = ("id=" + "|".join(pick.sample(ids, size)) for _ in range(arguments.splits))
        results = [corpus.changes(where=part, top=10**6) for part in parts]
        chances = np.array([change.p for result in results for change in result.changes])
        tails = ", ".join(f"{np.mean(chances <= p) / p:.2f} at {p:g}" for p in (0.05, 1e-2, 1e-3, 1e-4))
        print(
            f"{size} of {len(ids)} documents: a discovery in {sum(r.significant > 0 for r in results)} of "
            f"{len(results)} splits. Low p-values over their expected share: {tails}",
            flush=True,
        )


def planted_changes(arguments: argparse.Namespace) -> None:
    arguments.work.mkdir(parents=True, exist_ok=True)
    texts = first_texts(arguments.files, arguments.words)
    counts = Counter(word for text in texts for word in _WORD.findall(text.lower()))
    for seed in arguments.seeds:
        changed, words = planted(texts, counts, arguments.share, arguments.every, seed)
        top, significant, build, test = by_wordkin(changed, arguments.every, arguments.work)
        found = [change for change in top if change["term"] in words]
        print(
            f"Seed {seed}: {len(found)} of {len(words)} in the top {TOP}; {significant} significant, "
            f"{sum(change['significant'] for change in found)} of them planted; {build:.1f} s + {test:.1f} s",
            flush=True,
        )
        if not arguments.no_peer and arguments.every == 2:
            theirs, seconds = by_word2vec(changed, counts, arguments.work)
            ratio = seconds / (build + test)
            print(
                f"  word2vec: {len(words & set(theirs))} in {seconds:.1f} s, {ratio:.1f} times ours",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    power, errors = commands.add_parser("planted"), commands.add_parser("random")
    power.set_defaults(run=planted_changes)
    power.add_argument("files", nargs="+", type=Path, help="JSON Lines")
    power.add_argument("--work", type=Path, required=True)
    power.add_argument("--words", type=int, default=20_000_000)
    power.add_argument("--share", type=float, default=0.3, help="0 plants nothing")
    power.add_argument("--every", type=int, default=2, help="change one document in so many")
    power.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    power.add_argument("--no-peer", action="store_true")
    errors.set_defaults(run=random_parts)
    errors.add_argument("index", type=Path)
    errors.add_argument("--sizes", type=int, nargs="+", default=[10, 30], help="documents in the drawn part")
    errors.add_argument("--splits", type=int, default=100)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
