"""The ranker's examples: the signals of some headwords' shortlists, and which pairs the thesauri list."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.synonym_lists import Synonyms, is_even
from wordkin.arrays import Array
from wordkin.lookup.index import Index
from wordkin.options.thesaurus import Settings
from wordkin.similarity import ranker
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.row_files import RowFiles
from wordkin.similarity.building.stages import run_stages
from wordkin.similarity.proposals import closest_pairs
from wordkin.similarity.settings import settings_for
from wordkin.similarity.signals.base import Pairs, Side
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import cosines
from wordkin.storage.writer import writing
from wordkin.workers.pool import open_pool

WIDTH = 100
_BANDS = {range(5, 30): 400, range(30, 300): 1300, range(300, 3000): 1300, range(3000, 10**12): 600}
_INFLECTED_SHARE, _ABSENT_HEADWORDS = 0.15, 600
# Thesauri list lemmas, but users also ask for "ships". Each inflection is a few swaps of an ending.
INFLECTIONS = {
    "en": (
        (("", "s"), ("", "es"), ("y", "ies")),
        (("", "ed"), ("e", "ed"), ("y", "ied")),
        (("", "ing"), ("e", "ing")),
    ),
    "fr": (
        (("", "s"), ("al", "aux"), ("u", "ux")),
        (("er", "ait"), ("re", "ait"), ("ir", "issait"), ("ir", "ait")),
        (("er", "é"), ("ir", "i"), ("re", "u")),
    ),
}


@dataclass(frozen=True)
class Gold:
    """A `strict` thesaurus lists close synonyms, as WordNet does. A `broad` one lists more, as Moby does."""

    language: str
    strict: Synonyms
    broad: Synonyms
    antonyms: Synonyms

    def entries(self, known: dict[str, int]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the three lists of each even headword among `known`, and those of its inflected forms."""
        lemmas = {
            word: (
                self.strict.get(word),
                self.broad[word] | self.strict.get(word, set()) if word in self.broad else None,
                self.antonyms.get(word),
            )
            for word in sorted(known)
            if is_even(word) and (word in self.strict or word in self.broad)
        }
        forms = {}
        for swaps in INFLECTIONS[self.language]:

            def inflected(words: set[str] | None, swaps: Any = swaps) -> set[str] | None:
                return words and {
                    w.removesuffix(old) + new for w in words for old, new in swaps if w.endswith(old)
                }

            for word, lists in lemmas.items():
                for form in (inflected({word}) or set()) & known.keys():
                    if len(word) > 3 and form not in self.strict and form not in self.broad:
                        forms[form] = tuple(map(inflected, lists))
        return lemmas, forms


def _headwords(thesaurus: Thesaurus, texts: list[str], gold: Gold) -> dict[int, Any]:
    """Return a sample of rows from each band of frequency, with their lists."""
    row_of = {text: row for row, text in reversed(list(enumerate(texts)))}
    chosen, generator = {}, random.Random(0)
    for entries, share in zip(gold.entries(row_of), (1, _INFLECTED_SHARE), strict=True):
        for band, most in _BANDS.items():
            words = [word for word in sorted(entries) if thesaurus.frequencies.item(row_of[word]) in band]
            generator.shuffle(words)
            words.sort(key=lambda word: entries[word][1] is None)  # broad English lists are scarce
            kept = round(share * min(most, len(words)))
            chosen |= {row_of[word]: entries[word] for word in words[:kept]}
    return {row: lists for row, lists in sorted(chosen.items()) if thesaurus.neighbor_rows[row, 0] >= 0}


def _table(pairs: Pairs, texts: list[str], lists: list[Any]) -> dict[str, Array]:
    """Return the inputs, and whether each of the three lists has each pair: 1, 0, or -1 for no list."""
    rows = pairs.evidence["rows"]
    labels = np.array(
        [
            [[-1 if each is None or row < 0 else texts[row] in each for each in entry] for row in candidates]
            for candidates, entry in zip(rows.tolist(), lists, strict=True)
        ],
        np.int8,
    )
    inputs = ranker.inputs_of(pairs).items()
    return {"labels": labels} | {
        name: np.broadcast_to(values, rows.shape).astype(np.float16) for name, values in inputs
    }


def _shortlists(thesaurus: Thesaurus, unranked: RowFiles, heads: Array) -> dict[str, Array]:
    """Return the shortlists with their grades. Of a long one, the start and a sample of the rest."""
    folder = thesaurus.index.folder
    columns = {key: unranked.take(folder, key, heads) for key in unranked.columns(folder)}
    stored = {key: values[heads] for key, values in thesaurus.lists.items()}
    places = np.take_along_axis(stored["rows"].argsort(), columns["rows"].argsort().argsort(), 1)
    columns |= {key: np.take_along_axis(stored[key], places, 1) for key in ("odds", "meetings")}
    slots = np.append(
        np.arange(WIDTH // 2), np.linspace(WIDTH // 2, places.shape[1] - 1, WIDTH // 2).astype(int)
    )
    return {key: values[:, slots] for key, values in columns.items()}


def _absent(thesaurus: Thesaurus, texts: list[str], headwords: dict[int, Any]) -> dict[str, Array]:
    """Return the examples of some headwords, as if the corpus lacked them."""
    traits, tables = thesaurus.arrays("traits"), []
    for row in list(headwords)[:: 1 + len(headwords) // _ABSENT_HEADWORDS]:
        vector = traits["embeddings"][row], traits["embedding lengths"][row]
        tables.append(_table(closest_pairs(thesaurus, texts[row], *vector, WIDTH), texts, [headwords[row]]))
    return {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}


def examples(folder: Path, settings: Settings, gold: Gold, threads: int) -> dict[str, dict[str, Array]]:
    """Build a thesaurus without keeping it, and return its examples for each network that it can teach."""
    with open_pool(threads) as pool, writing(folder, "fit") as writer:
        assert writer.previous
        index = Index(folder, writer.previous)
        build = Build(index, settings_for(index, settings), pool)
        thesaurus = Thesaurus(index, entry=run_stages(build))
        texts = thesaurus.texts(np.arange(len(thesaurus)))
        headwords = _headwords(thesaurus, texts, gold)
        heads = np.array(list(headwords))
        columns = _shortlists(thesaurus, build.shortlists, heads)
        pairs = ranker.shortlisted(
            Side(thesaurus.arrays("traits"), heads[:, None]), columns, index.words, cosines
        )
        tables = {ranker.network_name(pairs): _table(pairs, texts, list(headwords.values()))}
        if settings.model:
            without = Pairs(pairs.head, pairs.candidate, columns, index.words, cosines)
            tables["default"] = _table(without, texts, list(headwords.values()))
            tables["absent"] = _absent(thesaurus, texts, headwords)
        return tables
