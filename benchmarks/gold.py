"""The gold files, and scores on them for any system that ranks words."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from wordkin.evaluation.thesaurus_scoring import list_scores, spearman
from wordkin.reading.small_tables import read_rows

_BAND_BORDERS = [300, 3000]
RATINGS = {"WordSim": "wordsim353-similarity.tsv", "MEN": "men.tsv"}


def rows_of(path: Path) -> list[list[str]]:
    return [[cell.lower() for cell in row] for row in read_rows(path, 2, "at least two words")]


def synonyms_of(path: Path) -> dict[str, set[str]]:
    return {headword: set(synonyms) for headword, *synonyms in rows_of(path)}


def quality(
    folder: Path,
    frequencies: Mapping[str, int],
    neighbors: Callable[[str], Sequence[str]],
    similarity: Callable[[str, str], float],
) -> dict[str, float | None]:
    """Every system is asked only about the words in `frequencies`. A file that is missing is left out."""
    gold = synonyms_of(folder / "synonyms.tsv")
    lists = [neighbors(headword) if headword in frequencies else [] for headword in gold]
    invr = np.array(
        [list_scores(found, wanted)[0] for found, wanted in zip(lists, gold.values(), strict=True)]
    )
    bands = np.digitize([frequencies.get(headword, 0) for headword in gold], _BAND_BORDERS)
    figures: dict[str, float | None] = {"INVR": invr.mean().item()}
    for band, name in enumerate(("under 300", "300 to 2,999", "3,000 up")):
        figures[name] = invr[bands == band].mean().item() if (bands == band).any() else None
    for name, file in RATINGS.items():
        if (folder / file).exists():
            rows = [row for row in rows_of(folder / file) if row[0] in frequencies and row[1] in frequencies]
            figures[name] = spearman([float(row[2]) for row in rows], [similarity(*row[:2]) for row in rows])
    if (folder / "choices.tsv").exists():
        right = []
        for target, answer, *options in rows_of(folder / "choices.tsv"):
            known = target in frequencies and answer in frequencies
            wrong = [option for option in options if option != answer and option in frequencies]
            right.append(known and all(similarity(target, answer) > similarity(target, o) for o in wrong))
        figures["choices"] = sum(right) / len(right)
    return figures
