"""Gives every use the nearest sense, and learns senses from a few labelled lines."""

import numpy as np

from wordkin.arrays import Array
from wordkin.matching.spans import Spans
from wordkin.similarity.reranking import unit_rows
from wordkin.similarity.senses.kept import KeptSenses
from wordkin.similarity.senses.sample import Sample
from wordkin.structs import struct

_TYPICAL_USES = 20


@struct
class SenseModel:
    names: tuple[str | None, ...]
    directions: Array  # a sense may have several, or none
    owners: Array  # the sense of each direction, from 0

    @classmethod
    def undivided(cls, senses: int = 1) -> "SenseModel":
        return cls((None,) * senses, np.empty((0, 0), np.float32), np.empty(0, np.int64))

    @property
    def senses(self) -> int:
        return len(self.names)

    def classify(self, sample: Sample, found: Spans) -> tuple[Array, Array]:
        """Return the sense of each of some ascending uses, from 0, and how far it is ahead of the next."""
        if len(set(self.owners.tolist())) < 2:
            return np.full(len(found), self.owners.max(initial=0)), np.zeros(len(found))
        scores, best = sample.scores(self.directions, found), np.full((len(found), self.senses), -np.inf)
        for column, owner in zip(scores.T, self.owners, strict=True):
            np.maximum(best[:, owner], column, out=best[:, owner])
        return best.argmax(axis=1), np.diff(np.sort(best, axis=1)[:, -2:])[:, 0]


def learn(sample: Sample, kept: KeptSenses) -> SenseModel:
    if not len(kept.uses):
        return SenseModel.undivided(len(kept.names))
    owners = np.unique(kept.senses)
    members = (kept.senses == owners[:, None]) * np.where(kept.labelled, 1, 0.3)
    return SenseModel(
        kept.names, unit_rows(members.astype(np.float32) @ sample.vectors_of(kept.uses)), owners
    )


def typical(sample: Sample, members: Array) -> Array:
    """Return the positions of the few sampled uses, among some, that show their direction best."""
    vectors = sample.vectors[members]
    nearest = np.argsort(-(vectors @ vectors.sum(axis=0)), kind="stable")[:_TYPICAL_USES]
    return np.sort(sample.spans.starts[members][nearest])
