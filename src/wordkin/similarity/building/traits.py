"""Builds what the ranker knows of each term: the signals' traits, the spelling habits and the embeddings."""

from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, run_starts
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
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.workers.pool import map_threads
from wordkin.workers.progress import advance, progress_bar

_TEXTS_AT_ONCE = 512  # fixed, since a quantized model rounds by what else is in its batch
_TOPICS_AT_ONCE = 1 << 14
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


def _topics_of(folder: Path, topics: StoredFile, rows: Array) -> Array:
    """Return the vectors of ascending rows, mapping little of the file at a time."""
    parts = np.split(rows, run_starts(rows // _TOPICS_AT_ONCE)[1:])
    return np.concatenate([Arrays(folder, topics).lazy("topics")[part] for part in parts])


def encode_terms(build: Build) -> Values:
    """Return the embeddings of a build with a model."""
    if not build.encoder:
        return {}
    texts = Thesaurus(build.index, entry=build.entry()).texts(np.arange(len(build.terms)))
    with progress_bar("Encoding terms", len(texts), "term", build.pool.show_progress):
        return embeddings_of(build.encoder, texts, build.needs.threads)


def survey(build: Build, embeddings: Values) -> dict[str, StoredFile]:
    """Write what the shortlists tell of each term and of the corpus's spelling."""
    thesaurus, settings = Thesaurus(build.index, entry=build.entry()), build.settings
    texts = thesaurus.texts(np.arange(len(thesaurus)))
    closest = build.shortlists.read(build.folder, "rows", range(len(texts)), SURVEYED_CANDIDATES)
    habits, traits = habits_of(thesaurus, texts, closest), _described(build, texts)
    topics_of = partial(_topics_of, build.folder, build.files["topics"]) if settings.rerank else None
    known = texts, dict(traits), closest, topics_of, embeddings
    for job in ranker.surveys(settings):
        traits |= job(Survey(build.index, settings, build.terms, *known, compiled_cosines))
    return {
        "habits": write_arrays(build.folder, "habits", habits.arrays()),
        "traits": write_arrays(build.folder, "traits", traits | embeddings),
    }
