"""A stored thesaurus, as queries read it. NumPy only."""

import re
from functools import cached_property
from typing import Any

import numpy as np

from wordkin.arrays import Array
from wordkin.cooccurrence.contexts import Contexts
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.matching.matches import Matches
from wordkin.matching.query import Query, Slot
from wordkin.matching.scope import Scope
from wordkin.matching.terms import parse_query
from wordkin.similarity.kinds.abbreviations import Abbreviations
from wordkin.similarity.kinds.spelling import Habits
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.vectors import Rows, Vectors
from wordkin.similarity.settings import stored_settings
from wordkin.similarity.stored_lists import Column, empty_columns, stored_columns
from wordkin.similarity.terms import Terms
from wordkin.similarity.weights import Margins, rounding_step
from wordkin.storage.files import Arrays
from wordkin.storage.manifest import ThesaurusEntry

DEFAULT_NAME = "default"
_NAME = re.compile(r"\w[\w.+-]{0,63}")


def check_name(name: str) -> None:
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise UsageError(f"--name cannot be {name!r}. Use up to 64 letters, digits and the marks _ . + -")


def _entry(index: Index, name: str | None) -> tuple[str, ThesaurusEntry]:
    thesauri = index.manifest.thesauri
    if not thesauri:
        raise WordkinError(f"{index.folder} has no thesaurus. Build one with: wordkin thesaurus INDEX")
    if name is None:
        name = next(iter(thesauri)) if len(thesauri) == 1 else DEFAULT_NAME
    check_name(name)
    if name not in thesauri:
        raise WordkinError(
            f"{index.folder} has no thesaurus {name!r}. Choose with --name: {', '.join(thesauri)}."
        )
    return name, thesauri[name]


class Thesaurus:
    """The thesaurus of a name, or else the default or only one. An `entry` may be uncommitted."""

    def __init__(self, index: Index, name: str | None = None, entry: ThesaurusEntry | None = None) -> None:
        self.name, self.entry = (name or DEFAULT_NAME, entry) if entry else _entry(index, name)
        self.settings = stored_settings(self.entry.settings)
        self.measure = MEASURES[self.settings.measure]
        self.stale = self.entry.is_stale(index.manifest)
        self.index = index
        self._opened: dict[str, Arrays] = {}
        self.terms = Terms(self.arrays("terms"))
        self.frequencies = self.terms.frequencies

    def __len__(self) -> int:
        return len(self.terms)

    def arrays(self, kind: str) -> Arrays:
        """Return one of its files. Without terms, it has only "terms" and "abbreviations"."""
        if kind not in self._opened:
            self._opened[kind] = Arrays(self.index.folder, self.entry.files[kind])
        return self._opened[kind]

    @property
    def naming_flag(self) -> str:
        """The --name that a command needs for this thesaurus, if any."""
        return "" if self.name == DEFAULT_NAME else f" --name {self.name}"

    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = []
        if self.stale:
            warnings.append(
                "This thesaurus is stale: documents were added after it was built. "
                f"Refresh it with: wordkin thesaurus INDEX{self.naming_flag}"
            )
        if not len(self):
            warnings.append(f"No word occurs {self.settings.min_count:,} times. Lower --min-count.")
        return tuple(warnings)

    def provenance(self, **options: object) -> dict[str, Any]:
        model = {"model_revision": self.entry.facts["model_revision"]} if self.settings.model else {}
        return self.index.provenance(name=self.name, **self.entry.settings, **model, **options) | {
            "corpus": self.entry.corpus_hash,
            "words": self.terms.corpus_words,
            # Another processor may round differently. Equal hashes mean equal lists and scores.
            "thesaurus": self.entry.files.get("neighbors", self.entry.files["terms"]).checksum,
        }

    @cached_property
    def scope(self) -> Scope:
        """The text that it was built from. A stale one ends where its corpus ended."""
        scope = Scope.of(self.index, self.settings.where)
        return scope.first_words(self.terms.corpus_words) if self.stale else scope

    def matches(self, term: str, pos: str | None = None, unit: str | None = None) -> Matches:
        if unit is not None and self.index.unit(unit) != self.settings.unit:
            raise WordkinError(
                f"The thesaurus {self.name!r} counts by {self.settings.unit}. Build another with: "
                f"wordkin thesaurus INDEX --unit {unit} --name {unit}, and ask with --name {unit}."
            )
        return Matches.of(self.scope, term, self.settings.unit, pos)

    @cached_property
    def contexts(self) -> Contexts:
        return self.terms.contexts(self.settings)

    @property
    def width(self) -> int:
        return self.contexts.width

    @property
    def step(self) -> float | None:
        """What its weights are multiples of, if they are rounded."""
        return rounding_step(self.settings, self.terms.corpus_words)

    @cached_property
    def vectors(self) -> Vectors:
        if not len(self):
            nothing = np.empty(0, np.float32)
            return Vectors(Rows(np.zeros(1, np.int64), np.empty(0, np.uint32), nothing), nothing, self.width)
        return Vectors.load(self.arrays("vectors"), self.width, self.step)

    @property
    def rows(self) -> Rows:
        """All the vectors, decoded. `vectors.rows` reads a few."""
        return self.vectors.unpacked()

    @cached_property
    def lists(self) -> dict[str, Column]:
        """The stored neighbors: a column for each field of `Ranked`."""
        return stored_columns(self.arrays("neighbors"), len(self)) if len(self) else empty_columns()

    @property
    def neighbor_rows(self) -> Column:
        return self.lists["rows"]

    @property
    def neighbor_scores(self) -> Column:
        return self.lists["scores"]

    @property
    def neighbor_confidences(self) -> Column:
        return self.lists["confidences"]

    def label(self, rank: int) -> tuple[str, str | None]:
        """Return the text of a term or a context word, and its part of speech if it has one."""
        if (word := self.terms.word(rank)) < 0 and self.terms.lexicon:
            return self.terms.lexicon.texts[rank - self.terms.word_rows], None
        return self.index.vocabulary(self.settings.unit).label(word)

    def texts(self, rows: Array) -> list[str]:
        """Return the texts of many ascending rows."""
        words, keys = self.terms.arrays["words"][rows], self.index.vocabulary(self.settings.unit).keys
        texts = [key.partition(KEY_SEPARATOR)[0] for key in keys.strings.take(words[words >= 0]).tolist()]
        if lexicon := self.terms.lexicon:
            texts += lexicon.texts.take(rows[words < 0] - self.terms.word_rows).tolist()
        return texts

    @cached_property
    def habits(self) -> Habits:
        return Habits.load(self.arrays("habits")) if len(self) else Habits(frozenset())

    @cached_property
    def abbreviations(self) -> Abbreviations:
        return Abbreviations.load(self.arrays("abbreviations"))

    def matches_of_row(self, row: int) -> Matches:
        lexicon, unit, slots = (
            self.terms.lexicon,
            self.settings.unit,
            list[tuple[int, ...]]([(self.terms.word(row),)]),
        )
        if lexicon and row >= self.terms.word_rows:
            slots = lexicon.slots(row - self.terms.word_rows)
        return Matches(
            self.scope, Query(self.label(row)[0], unit, (tuple(Slot(unit, s) for s in slots),), ())
        )

    def rows_among(self, words: tuple[int, ...]) -> list[int]:
        """Return the rows of some vocabulary terms, commonest first."""
        return sorted(
            rank for rank in self.terms.ranks(np.array(words, np.int64)).tolist() if rank < len(self)
        )

    def rows_for(self, query: Query) -> list[int]:
        """Return the rows of a word or phrase, commonest first: a lemma has one for each part of speech."""
        if (
            query.terms is None
            and self.terms.lexicon
            and (phrase := self.terms.lexicon.find(query)) is not None
        ):
            return [self.terms.word_rows + phrase]
        return self.rows_among(query.terms or ())

    def rows_of(self, text: str, pos: str | None = None) -> list[int]:
        return self.rows_for(parse_query(self.index, text, self.settings.unit, pos))

    @cached_property
    def margins(self) -> Margins:
        return Margins.load(self.arrays("margins"))

    def ranks_at(self, positions: Array) -> Array:
        """Return the rank at each position. As in the build, a word that --where left out has none."""
        terms = self.index.terms_at(positions, self.settings.unit)
        if self.settings.where and (selection := self.scope.selection) and selection.is_partial:
            terms[~selection.contains(positions.clip(0, self.index.words - 1))] = -1
        return self.terms.ranks(terms)

    def context_labels(self, contexts: Array) -> list[tuple[str, str, str | None]]:
        """Return each context's relation, word and part of speech."""
        contexts = np.asarray(contexts, np.int64)
        relations, words = (
            self.contexts.relation_of(contexts).tolist(),
            self.contexts.word_of(contexts).tolist(),
        )
        names = {relation: self.contexts.relation_name(self.index, relation) for relation in set(relations)}
        return [(names[relation], *self.label(word)) for relation, word in zip(relations, words, strict=True)]
