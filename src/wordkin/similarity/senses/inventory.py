"""The senses of one term, drafted or kept, and the sense of any of its matches."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wordkin.arrays import Array, distinct, joined, locate
from wordkin.errors import WordkinError
from wordkin.matching.matches import Matches
from wordkin.matching.spans import Spans
from wordkin.results import counted
from wordkin.similarity.profiles import Profile
from wordkin.similarity.senses.classifier import SenseModel, learn, typical
from wordkin.similarity.senses.drafting import draft, halves
from wordkin.similarity.senses.kept import KeptSenses
from wordkin.similarity.senses.sample import FEW_PASSAGES, Sample, anchors
from wordkin.similarity.senses.substitutes import Substitutes
from wordkin.structs import struct, unlocked_property

_FEW_USES = 100
_CANDIDATES, _PHRASES_AMONG = 300, 15
_LABELLED = np.float32(np.inf)  # the clarity of a line that the user labelled


@struct
class Labels:
    senses: Array  # of each match, from 1
    clarity: Array  # how far that sense is ahead of the next


def sense_number(names: Sequence[str | None], sense: int | str, term: str) -> int:
    """Return the number, from 1, of a sense that is given by name or by number. A name comes first."""
    wanted = " ".join(str(sense).split()).casefold()
    for number, name in enumerate(names, 1):
        if name is not None and name.casefold() == wanted:
            return number
    if wanted.isdecimal() and len(wanted) < 4 and 0 < int(wanted) <= len(names):
        return int(wanted)
    if any(names):
        advice = f"They are: {', '.join(name or str(number) for number, name in enumerate(names, 1))}."
    elif wanted.isdecimal():
        advice = "List them with: wordkin senses INDEX TERM"
    else:
        advice = "Senses have names once they are kept: wordkin keep INDEX TERM"
    raise WordkinError(
        f"{term!r} has {counted(len(names), 'sense')} here, so there is no sense {sense!r}. {advice}"
    )


class Inventory:
    """Without `kept`, the senses are drafted from the sample, and the commonest is first."""

    def __init__(self, sample: Sample, kept: KeptSenses | None = None) -> None:
        self.sample, self.kept, self.thesaurus, self.whole = sample, kept, sample.thesaurus, sample.whole

    @property
    def _substitutes(self) -> Substitutes:
        return self.thesaurus.index.cache.get(
            Substitutes, self.sample, lambda: Substitutes(self.sample), keep=8
        )

    @unlocked_property
    def _model(self) -> SenseModel:
        if not len(self.thesaurus) or not len(self.sample):
            return SenseModel.undivided(self.kept.names if self.kept else (None,))
        return learn(self.sample, self.kept) if self.kept else draft(self.sample, self._substitutes)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def names(self) -> tuple[str | None, ...]:
        return self.kept.names if self.kept else self._model.names

    def number_of(self, sense: int | str) -> int:
        return sense_number(self.names, sense, self.whole.label)

    def label_spans(self, found: Spans) -> Labels:
        """Return the sense of each of some uses, in any order."""
        order = np.argsort(found.starts, kind="stable")
        senses, clarity = np.empty(len(found), np.uint8), np.empty(len(found), np.float32)
        senses[order], clarity[order] = self._model.classify(self.sample, replace(found[order], steps=None))
        if self.kept:
            slots = locate(self.kept.uses.starts, found.starts)
            given = np.append(self.kept.labelled, False)[slots]
            senses[given], clarity[given] = self.kept.senses[slots[given]], _LABELLED
        return Labels(senses + 1, clarity)

    def clarity(self, found: Spans) -> Array:
        return self.label_spans(found).clarity

    @unlocked_property
    def _whole_labels(self) -> Labels:
        return self.label_spans(anchors(self.whole))

    @unlocked_property
    def _sample_labels(self) -> Labels:
        whole, drawn = self._whole_labels, self.sample.drawn
        return Labels(whole.senses[drawn], whole.clarity[drawn])

    def labels(self, matches: Matches) -> Labels:
        """Return the sense of each match of the term, in the order of `matches.every`."""
        found, every = matches.every, self.whole.every
        same = np.array_equal(found.starts, every.starts) and np.array_equal(found.ends, every.ends)
        return self._whole_labels if same else self.label_spans(found)

    def only(self, matches: Matches, sense: int | str) -> Matches:
        """Return the matches that are in one sense."""
        number = self.number_of(sense)
        kept = matches.every[self.labels(matches).senses == number]
        return replace(matches.only(kept, matches.label, self.warnings), sense=sense)

    def typical_uses(self, number: int) -> Array:
        """Return the positions of a few uses from which a sense can be learned again."""
        return typical(self.sample, self._sample_labels.senses == number)

    def halves(self, number: int) -> tuple[Array, Array]:
        """Return typical uses of the two parts of a sense. The first has more of its labelled lines."""
        labels = self._sample_labels
        parts = halves(self.sample, self._substitutes, labels.senses == number)
        if parts is None:
            raise WordkinError("This sense has too few uses to split. Move a line to a new sense instead.")
        first, second = sorted(
            parts, key=lambda part: (np.isinf(labels.clarity[part]).sum(), part.sum()), reverse=True
        )
        unlabelled = ~np.isinf(labels.clarity)
        return typical(self.sample, first & unlabelled), typical(self.sample, second & unlabelled)

    def profile(self, sense: int | str) -> Profile:
        """Return the term in one sense. Its neighbors are sought among the likeliest terms only."""
        matches, own = self.only(self.whole, sense), self.sample.profile
        if len(self) == 1:
            return replace(own, matches=replace(own.matches, query=matches.query))
        candidates = self._candidates[self.number_of(sense) - 1]
        return Profile(self.thesaurus, matches, pos=matches.query.pos, candidates=candidates)

    @unlocked_property
    def _candidates(self) -> list[Array]:
        """For each sense: the term's own neighbors, and the words whose topics are nearest to the sense's."""
        sample, thesaurus, substitutes = self.sample, self.thesaurus, self._substitutes
        stored = joined([thesaurus.neighbor_rows[row] for row in [sample.profile.row] if row is not None])
        # Ranking a phrase takes a search of the corpus, so only the term's very nearest are candidates.
        stored = stored[
            (stored >= 0) & ((stored < thesaurus.terms.word_rows) | (np.arange(len(stored)) < _PHRASES_AMONG))
        ]
        members = self._sample_labels.senses == np.arange(1, len(self) + 1)[:, None]
        candidates = []
        for near in sample.space.common_products(members.astype(np.float32) @ sample.sums[0]).T:
            by_topic = np.flatnonzero(near >= np.sort(near)[-_CANDIDATES:][0])[:_CANDIDATES]
            by_fit = np.argsort(-near[substitutes.rows] * substitutes.fits, kind="stable")[:_CANDIDATES]
            candidates.append(distinct(joined([by_topic, substitutes.rows[by_fit], stored])))
        return candidates

    @property
    def warnings(self) -> tuple[str, ...]:
        if self.kept:
            return (*self.thesaurus.warnings, *self.kept.warnings)
        uses, passages = self.whole.count, len(distinct(self.sample.passages))
        thin = (
            f"The evidence is thin: the senses of {self.whole.label!r} rest on {counted(uses, 'use')} in "
            f"{counted(passages, 'passage')}."
        )
        return (*self.thesaurus.warnings, *[thin] * (uses < _FEW_USES or passages < FEW_PASSAGES))
