"""The gold files, and scores on them for any system that ranks words."""

from collections.abc import Callable, Container, Sequence
from pathlib import Path

import numpy as np

from wordkin.evaluation.thesaurus_scoring import list_scores, spearman
from wordkin.reading.small_tables import read_rows

SYNONYMS = {"Moby": "synonyms.tsv", "WordNet": "wordnet-synonyms.tsv"}
RATINGS = {"WordSim": "wordsim353-similarity.tsv", "MEN": "men.tsv", "SimVerb": "simverb.tsv"}


def rows_of(path: Path) -> list[list[str]]:
    return [[cell.lower() for cell in row] for row in read_rows(path, 2, "at least two words")]


def synonyms_of(path: Path) -> dict[str, set[str]]:
    return {headword: set(synonyms) for headword, *synonyms in rows_of(path)}


def quality(
    folder: Path,
    known: Container[str],
    neighbors: Callable[[str], Sequence[str]],
    similarity: Callable[[str, str], float],
) -> dict[str, float | None]:
    """Every system is asked only about the words in `known`. A file that is missing is left out."""
    figures: dict[str, float | None] = {}
    for name, file in SYNONYMS.items():
        if (folder / file).exists():
            scores = [
                list_scores(neighbors(word) if word in known else [], wanted)[0]
                for word, wanted in synonyms_of(folder / file).items()
            ]
            figures[name] = np.mean(scores).item()
    for name, file in RATINGS.items():
        if (folder / file).exists():
            rows = [row for row in rows_of(folder / file) if row[0] in known and row[1] in known]
            figures[name] = spearman([float(row[2]) for row in rows], [similarity(*row[:2]) for row in rows])
    if (folder / "choices.tsv").exists():
        right = []
        for target, answer, *options in rows_of(folder / "choices.tsv"):
            asked = target in known and answer in known
            wrong = [option for option in options if option != answer and option in known]
            right.append(asked and all(similarity(target, answer) > similarity(target, o) for o in wrong))
        figures["choices"] = sum(right) / len(right)
    return figures
