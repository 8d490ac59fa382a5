"""Drafted and kept senses: how right, how stable and how quick they are.

python -m benchmarks.senses gold FOLDER senses.jsonl.gz wiki50/*.jsonl
python -m benchmarks.senses merged FOLDER wiki50/part-[0-3].jsonl
python -m benchmarks.senses stable FOLDER english.jsonl [--language fr]
python -m benchmarks.senses speed INDEX

Indexes are built in FOLDER, and used again if they are there. The lists of words are model-labelled.
"""

import argparse
import gzip
import json
import random
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import wordkin
from wordkin.arrays import Array
from wordkin.corpus.keeping import keep
from wordkin.matching.matches import Matches
from wordkin.matching.scope import Scope
from wordkin.options.senses import KeepOptions, SenseSource
from wordkin.usage.hits import Hits
from wordkin.usage.lines import Speller

AMBIGUOUS = {
    "en": """
    bank spring ball match ring letter glass state bar board box case coach company court crown fair fire
    light mine note order party post present race rose sentence train watch will bill bear bow figure
    grave kind lie mean pound saw second stick interest sound well left right fine hard capital chest club
    engagement head land leaves letters nature object palm pipe plain play sheet spirits square stage
    subject temple trunk volume""",
    "fr": """
    voile tour livre somme mine pièce glace louis vol poste mode manche suite porte été pas son cour côte
    tête feu place prix partie lettres air état accent sens point""",
}
PLAIN = {
    "en": """
    bread horse tea sofa daughter window snow pony umbrella milk candle sword widow cottage hat piano
    breakfast shoulder clergyman wine forest sheep roof thunder""",
    "fr": """
    pain cheval neige lait épée veuve piano chapeau fenêtre oncle fauteuil vin""",
}
# Each two in turn are spelled as one word.
MERGED = {
    "verbs": """
    ate wrote built killed sold defeated discovered married attended painted destroyed elected composed
    invaded purchased taught sang arrested measured translated crossed founded visited reduced signed
    hired rejected captured designed studied attacked recorded buried launched celebrated converted
    borrowed threatened demolished scored inherited criticized planted flew sailed explained replaced
    awarded""",
    "adjectives": """
    wooden happy ancient electric narrow violent wealthy tropical legal sweet rapid yellow dangerous rural
    musical thick sacred naval romantic toxic steep tall efficient criminal tiny loyal digital wet
    expensive medieval angry fertile mental shallow dramatic organic pregnant coastal nervous elegant
    mobile urban silent fatal classical dense innocent solar""",
    "nouns": """
    bread lawyer castle guitar rifle cotton glacier bishop airline tennis protein poem horse tax piano
    volcano election wine bicycle temple camera cattle museum infection submarine harvest treaty painter
    forest coin salary rocket""",
}
LABELS = 5
TRIALS = 10


def _records(files: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for file in files:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
            yield from map(json.loads, lines)


def _built(
    folder: Path, documents: Callable[[], Iterable[wordkin.Document]], **options: Any
) -> wordkin.Corpus:
    return wordkin.open(folder) if folder.exists() else wordkin.build(documents(), folder, **options)


def _matches(corpus: wordkin.Corpus, word: str) -> Matches:
    return Matches.of(Scope.of(corpus.snapshot().index, ()), word)


def _senses(corpus: wordkin.Corpus, word: str, entries: Path | None = None) -> Array:
    matches = _matches(corpus, word)
    return corpus.snapshot().senses(matches, SenseSource(entries=entries)).labels(matches).senses


def adjusted_rand(found: Array, gold: Array) -> float:
    table = np.zeros((found.max() + 1, gold.max() + 1))
    np.add.at(table, (found, gold), 1)
    both, ours, theirs, every = (
        (counts * (counts - 1)).sum() for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    return float((both - ours * theirs / every) / ((ours + theirs) / 2 - ours * theirs / every))


def _label(corpus: wordkin.Corpus, word: str, gold: Array, seed: int, entries: Path) -> Array:
    """Keep an entry from a few random lines of each sense, and return those lines' numbers."""
    generator, matches = np.random.default_rng(seed), _matches(corpus, word)
    uses = np.concatenate(
        [generator.permutation(np.flatnonzero(gold == s))[:LABELS] for s in np.unique(gold)]
    )
    lines = Hits(matches.every[uses]).lines(Speller(matches.index, 7))
    rows = [vars(line) | {"sense": sense} for line, sense in zip(lines, gold[uses].tolist(), strict=True)]
    keep(corpus.snapshot(), [(word, None)], KeepOptions(labels=rows, entries=entries))
    return uses


def _scores(corpus: wordkin.Corpus, word: str, gold: Array) -> tuple[float, float]:
    """Return the draft's Rand index, and the accuracy on the other lines after a few are labelled."""
    gold, accuracies = np.unique(gold, return_inverse=True)[1] + 1, []
    with TemporaryDirectory() as folder:
        for trial in range(TRIALS):
            labelled = _label(corpus, word, gold, trial, entries := Path(folder, str(trial)))
            accuracies.append(np.delete(_senses(corpus, word, entries) == gold, labelled).mean())
    return adjusted_rand(_senses(corpus, word), gold), float(np.mean(accuracies))


def _report(name: str, scores: dict[str, tuple[float, float]]) -> None:
    rand, accuracy = np.mean(list(scores.values()), axis=0)
    print(f"{name} ({len(scores)}): Rand index {rand:.3f}, accuracy {accuracy:.3f}", flush=True)


def gold(arguments: argparse.Namespace) -> None:
    def documents() -> Iterator[wordkin.Document]:
        for record in _records(arguments.files):
            yield wordkin.Document(
                record["text"], metadata={k: record[k] for k in ("word", "sense") if k in record}
            )

    corpus = _built(arguments.folder / "gold", documents)
    table, scores = corpus.snapshot().index.documents, {}
    for word in table.cell_values("word", table.cells_of("word")):
        sources = table.containing(_matches(corpus, word).every.starts).tolist()
        scores[word] = _scores(
            corpus, word, np.array([table.metadata(source)["sense"] for source in sources])
        )
    _report("gold", scores)


def merged(arguments: argparse.Namespace) -> None:
    spelled, origins = {}, defaultdict(list)
    for kind, text in MERGED.items():
        for first, second in zip(text.split()[::2], text.split()[1::2], strict=True):
            spelled[first] = spelled[second] = f"{kind[0]}x{first}x{second}"

    def respelled(found: re.Match[str]) -> str:
        if (word := found[0].lower()) not in spelled:
            return found[0]
        origins[spelled[word]].append(word)
        return spelled[word]

    def documents() -> Iterator[wordkin.Document]:
        yield from (
            wordkin.Document(re.sub(r"[\w'’]+", respelled, r["text"])) for r in _records(arguments.files)
        )
        (arguments.folder / "merged.json").write_text(json.dumps(origins))

    corpus = _built(arguments.folder / "merged", documents)
    golds = json.loads((arguments.folder / "merged.json").read_text())
    for kind in MERGED:
        words = [w for w in golds if w[0] == kind[0] and len(golds[w]) == _matches(corpus, w).count]
        scores = {word: _scores(corpus, word, np.array(golds[word])) for word in words}
        _report(kind, scores)
        _report(f"{kind}, odd CRC-32", {w: s for w, s in scores.items() if zlib.crc32(w.encode()) % 2})


def stable(arguments: argparse.Namespace) -> None:
    language, texts = arguments.language, [record["text"] for record in _records(arguments.files)]
    ambiguous, plain, generator = AMBIGUOUS[language].split(), PLAIN[language].split(), random.Random(1)

    def build(name: str, chosen: Iterable[str]) -> wordkin.Corpus:
        return _built(
            arguments.folder / f"{language}-{name}", lambda: map(wordkin.Document, chosen), language=language
        )

    whole = build("whole", texts)
    thinned = build(
        "thinned", ("\n".join(p for p in t.split("\n") if generator.random() > 0.003) for t in texts)
    )
    counts = {word: [int(_senses(corpus, word).max()) for corpus in (whole, thinned)] for word in ambiguous}
    changed = [word for word, (first, second) in counts.items() if first != second]
    print(f"Of {len(ambiguous)} ambiguous words, {sum(first > 1 for first, _ in counts.values())} split.")
    print(f"Without 0.3% of the paragraphs, {len(changed)} change their number of senses: {changed}")
    split = [word for word in plain if _senses(whole, word).max() > 1]
    print(
        f"Of {len(plain)} plain words, {len(plain) - len(split)} get one sense. The others: {split}",
        flush=True,
    )

    earlier = np.arange(len(texts)) % 11 > 0
    smaller = build("smaller", (text for text, kept in zip(texts, earlier, strict=True) if kept))
    shares = defaultdict[str, list[float]](list)
    with TemporaryDirectory() as folder:
        for word in ambiguous:
            if (draft := _senses(smaller, word)).max() > 1:
                old = earlier[whole.snapshot().index.documents.containing(_matches(whole, word).every.starts)]
                keep(smaller.snapshot(), [(word, None)], KeepOptions(entries=Path(folder, "kept drafts")))
                _label(smaller, word, draft, 0, Path(folder, "five labels a sense"))
                for entries in Path(folder).iterdir():
                    same = _senses(smaller, word, entries) == _senses(whole, word, entries)[old]
                    shares[entries.name].append(same.mean())
    for kind, listed in shares.items():
        print(f"With a tenth more text and a new thesaurus, {np.mean(listed):.1%} of lines stay, for {kind}.")


def speed(arguments: argparse.Namespace) -> None:
    """Draft every fifth word from rank 200 on."""
    corpus = wordkin.open(arguments.folder)
    words = corpus.snapshot().thesaurus().texts(np.linspace(200, 10_195, arguments.words).astype(np.int64))
    start, used = time.perf_counter(), time.process_time()
    senses = sum(len(result.senses) for result in corpus.iter_senses(words))
    took, used = time.perf_counter() - start, time.process_time() - used
    print(f"{len(words):,} headwords, {senses:,} senses: {took:.0f} s, {used:.0f} CPU s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = {run.__name__: run for run in (gold, merged, stable, speed)}
    parser.add_argument("command", choices=commands)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="*", help="JSON Lines with a text field")
    parser.add_argument("--language", choices=AMBIGUOUS, default="en")
    parser.add_argument("--words", type=int, default=2000)
    arguments = parser.parse_args()
    commands[arguments.command](arguments)


if __name__ == "__main__":
    main()
