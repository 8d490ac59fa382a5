"""How right --lemmas is, on the raw text of treebanks whose lemmas people checked.

    python -m benchmarks.lemmas en=en_ewt.conllu.gz de=de_gsd.conllu.gz [--fit]

--fit first writes the weights for English, from the sentences whose text has an even CRC-32. English is
scored on the others.
"""

import argparse
import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import simplemma

from wordkin.indexing.segments.stream import Stream
from wordkin.indexing.tokenizing import english_lemmas
from wordkin.indexing.tokenizing.english_lemmas import CLASSES, ENDINGS, neighbor_traits
from wordkin.indexing.tokenizing.lemmatizing import Lemmatizer, names_among, neighbor_classes
from wordkin.indexing.tokenizing.raw_text import join_passages, text_stream
from wordkin.options.words import WordOptions
from wordkin.reading.documents import Passage
from wordkin.reading.notes import Notes

COMMON_VERBS = 100
PENALTY = 1.0  # on the squares of the weights


class Sentence(NamedTuple):
    text: str
    rows: list[list[str]]

    @property
    def is_for_fitting(self) -> bool:
        return zlib.crc32(self.text.encode()) % 2 == 0


def read_treebank(path: str) -> Iterator[Sentence]:
    for block in gzip.decompress(Path(path).read_bytes()).decode().strip().split("\n\n"):
        lines = block.splitlines()
        text = next(line for line in lines if line.startswith("# text = ")).removeprefix("# text = ")
        yield Sentence(text, [line.split("\t") for line in lines if not line.startswith("#")])


def true_lemmas(sentences: list[Sentence], text: str) -> dict[tuple[int, int], str]:
    """Return the lemma of each token by its span in the text, but not of contractions."""
    lemmas, at, last_inside = {}, 0, 0
    for sentence in sentences:
        at, last_inside = text.index(sentence.text, at), 0
        for number, form, lemma, *_ in sentence.rows:
            if "." in number or int(number.partition("-")[0]) <= last_inside:
                continue
            if (start := text.find(form, at, at + len(form) + 2)) >= 0:
                at = start + len(form)
                if "-" not in number and lemma != "_":
                    lemmas[start, at] = lemma.lower()
            last_inside = int(number.rpartition("-")[2])
    return lemmas


def indexed(sentences: list[Sentence], options: WordOptions) -> tuple[Stream, list[str], list[str | None]]:
    """Return the stream of the sentences' text, and each word's spelling and true lemma."""
    text = "\n".join(sentence.text for sentence in sentences)
    stream = text_stream(join_passages([Passage(None, (), text.encode())]), options, False, False, Notes())
    spellings, true = stream.spellings.tolist(), true_lemmas(sentences, text)
    words, lemmas, at = [spellings[number] for number in stream.spelling_of[stream.pieces]], [], 0
    for word in words:
        at = text.index(word, at) + len(word)
        lemmas.append(true.get((at - len(word), at)))
    return stream, words, lemmas


def fit(sentences: list[Sentence]) -> None:
    stream, words, true = indexed(sentences, WordOptions())
    lemmatizer, spellings = Lemmatizer(WordOptions(lemmas=True)), stream.spellings.tolist()
    entries = {spelling: lemmatizer.entry(spelling) for spelling in spellings}
    classes = np.array([entries[spelling].word_class for spelling in spellings])
    before, after = neighbor_classes(stream, classes, np.arange(len(stream)))
    names = set(names_among(stream, np.array([not word[0].islower() for word in spellings])).tolist())
    examples, is_verb = [], []
    for at, entry in enumerate(map(entries.__getitem__, words)):
        if entry.ending >= 0 and at not in names and true[at] in (entry.lemma, entry.other):
            sides = ("before", before[at]), ("after", after[at])
            around = (neighbor_traits(side, ENDINGS[entry.ending], CLASSES[kind]) for side, kind in sides)
            examples.append(set(entry.traits).union(*around))
            is_verb.append(true[at] == entry.lemma)
    traits = sorted(set().union(*examples))
    table = np.array([[trait in example for trait in traits] for example in examples], float)
    weights = np.zeros(len(traits))
    for _ in range(20):  # Newton's method
        chance = 1 / (1 + np.exp(-table @ weights))
        curvature = (table.T * chance * (1 - chance)) @ table + PENALTY * np.eye(len(traits))
        weights -= np.linalg.solve(curvature, table.T @ (chance - is_verb) + PENALTY * weights)
    fitted = dict(zip(traits, weights.round(2).tolist(), strict=True))
    path = Path(english_lemmas.__file__).with_name(english_lemmas.WEIGHTS)
    path.write_text(json.dumps(fitted, indent=0) + "\n")


def report(language: str, sentences: list[Sentence]) -> None:
    stream, words, true = indexed(sentences, WordOptions(language=language, lemmas=True))
    layer = stream.layers["lemma"]
    keys = [key.strip() for key in layer.values.tolist()]
    answers = {
        "simplemma alone": [simplemma.lemmatize(word.replace("’", "'"), language).lower() for word in words],
        "wordkin": [keys[number] for number in layer.ids[stream.spelling_of[stream.pieces]]],
    }
    rows = [row for sentence in sentences for row in sentence.rows if row[0].isdecimal()]
    totals = Counter(row[2].lower() for row in rows)
    verbs = Counter(row[2].lower() for row in rows if row[3] in ("VERB", "AUX")).most_common(COMMON_VERBS)
    for name, lemmas in answers.items():
        right = [lemma == wanted for lemma, wanted in zip(lemmas, true, strict=True) if wanted]
        print(f"{language}, {name}: {np.mean(right):.1%} of {len(right):,} lemmas are right")
        if language == "en":
            counts = Counter(lemmas)
            errors = {verb: counts[verb] / totals[verb] - 1 for verb, _ in verbs}
            off = [f"{verb} {error:+.0%}" for verb, error in errors.items() if abs(error) > 0.1]
            print(f"  {len(off)} of the {len(verbs)} commonest verbs are off by over a tenth:", *off)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", nargs="+", metavar="LANGUAGE=FILE")
    parser.add_argument("--fit", action="store_true")
    arguments = parser.parse_args()
    for language, _, path in (given.partition("=") for given in arguments.treebanks):
        sentences = list(read_treebank(path))
        if language == "en" and arguments.fit:
            fit([sentence for sentence in sentences if sentence.is_for_fitting])
        report(language, [each for each in sentences if language != "en" or not each.is_for_fitting])


if __name__ == "__main__":
    main()
