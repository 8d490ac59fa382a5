"""Builds what the ranker knows of each term: the signals' traits, the spelling habits and the embeddings."""

from functools import partial

import numpy as np

from wordkin.arrays import Array
from wordkin.similarity import ranker
from wordkin.similarity.building.build import Build
from wordkin.similarity.building.neighbor_files import compiled_cosines
from wordkin.similarity.building.vector_files import join_arrays
from wordkin.similarity.encoding import Encoder
from wordkin.similarity.kinds.spelling import SAMPLED_NEIGHBORS, SAMPLED_ROWS, Habits, learn_habits
from wordkin.similarity.signals.base import SURVEYED_CANDIDATES, Described, Survey, Values
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.similarity.topic_vectors import topic_vectors, unit_rows
from wordkin.stopping import checkpoint
from wordkin.storage.files import write_arrays
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance, progress_bar

_TEXTS_AT_ONCE = 512  # fixed, since a quantized model rounds by what else is in its batch
_CENTERED_ON = 4  # batches, of the commonest terms


def habits_of(thesaurus: Thesaurus, texts: list[str], shortlists: Array) -> Habits:
    """Learn how this corpus inflects and respells its words, from its shortlists."""
    rows = min(thesaurus.terms.word_rows, SAMPLED_ROWS)
    vocabulary = thesaurus.index.vocabulary(thesaurus.settings.unit)

    def frequency(text: str) -> int:
        return int(thesaurus.frequencies[thesaurus.rows_among(tuple(vocabulary.find(text)))].sum())

    return learn_habits(texts[:rows], shortlists[:rows, :SAMPLED_NEIGHBORS], frequency)


def embeddings_of(encoder: Encoder, texts: list[str], threads: int) -> Values:
    """Return each text's vector in bytes. Centering makes the cosines of different models alike."""

    def encoded(start: int) -> Array:
        checkpoint()
        return encoder.encode(texts[start : start + _TEXTS_AT_ONCE])

    starts = range(0, len(texts), _TEXTS_AT_ONCE)
    first = np.concatenate(list(map_threads(encoded, starts[:_CENTERED_ON], threads)))
    center = unit_rows(first).mean(axis=0)
    parts = [topic_vectors(first, center)]
    advance(len(first))
    for vectors in map_threads(encoded, starts[_CENTERED_ON:], threads, 2 * threads):
        parts.append(topic_vectors(vectors, center))
        advance(len(vectors))
    whole = join_arrays(parts)
    return {"embeddings": whole["topics"], "embedding lengths": whole["lengths"], "embedding center": center}


def _described(build: Build, texts: list[str]) -> Values:
    parts = []
    for rows, _ in build.shortlists.parts:
        checkpoint()
        part, scores = slice(rows.start, rows.stop), build.shortlists.read(build.folder, "scores", rows)
        parts.append(ranker.describe(Described(texts[part], build.terms.frequencies[part], scores)))
    return join_arrays(parts)


def survey(build: Build) -> None:
    """Store what the shortlists tell of each term and of the corpus's spelling."""
    thesaurus, embeddings = Thesaurus(build.index, entry=build.entry()), {}
    texts, shown = thesaurus.texts(np.arange(len(thesaurus))), build.pool.show_progress
    if build.encoder:
        with progress_bar("Encoding terms", len(texts), "term", shown):
            embeddings = embeddings_of(build.encoder, texts, build.needs.threads)
    with progress_bar("Surveying terms", 1, "thesaurus", shown):
        closest = build.shortlists.read(build.folder, "rows", range(len(texts)), SURVEYED_CANDIDATES)
        habits = habits_of(thesaurus, texts, closest)
        build.files["habits"] = write_arrays(build.folder, "habits", habits.arrays())
        vectors = {**(thesaurus.arrays("topics") if build.settings.rerank else {}), **embeddings}
        whole = Survey(build.index, build.settings, build.terms, texts, closest, vectors, compiled_cosines)
        jobs = [
            partial(_described, build, texts),
            *(partial(job, whole) for job in ranker.surveys(build.settings)),
        ]
        found = map_threads(lambda job: job(), jobs, build.needs.threads)
        traits = {name: values for each in found for name, values in each.items()}
        build.files["traits"] = write_arrays(build.folder, "traits", traits | embeddings)
