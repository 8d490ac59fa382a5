"""`phrases`: the multiword terms of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wordkin.cooccurrence.lexicon import LEAST_COUNT, Lexicon
from wordkin.matching.scope import Scope, ScopeSize
from wordkin.options.similarity import PhrasesOptions
from wordkin.results import Result, Table, View, counted, unit_note
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.workers.query_threads import query_threads


@dataclass(frozen=True)
class Phrase:
    term: str
    count: int
    documents: int
    score: float


@dataclass(frozen=True, repr=False)
class Phrases(Result):
    total: int  # shown or not
    phrases: tuple[Phrase, ...]
    scope: ScopeSize
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _unit: str | None = None

    def _view(self) -> View:
        title = f"{len(self.phrases):,} of {counted(self.total, 'phrase')}{self.scope.clause}"
        return View(title, self._records(), unit_note(self._unit))

    def _records(self) -> Table:
        rows = [(phrase.term, phrase.count, phrase.documents, phrase.score) for phrase in self.phrases]
        return Table(("term", "count", "documents", "score"), rows)


def _stored_lexicon(scope: Scope, unit: str) -> Lexicon | None:
    """Return the lexicon of a thesaurus that found all the phrases of exactly this text, if there is one."""
    manifest = scope.index.manifest
    for name, entry in manifest.thesauri.items():
        settings = entry.settings
        complete = settings.get("phrases") and settings["min_count"] <= LEAST_COUNT
        same_text = not entry.is_stale(manifest) and tuple(settings["where"]) == scope.conditions
        if complete and same_text and settings["unit"] == unit:
            return Thesaurus(scope.index, name).terms.lexicon
    return None


def phrases(scope: Scope, options: PhrasesOptions) -> Phrases:
    index = scope.index
    unit, lexicon = index.unit(options.unit), _stored_lexicon(scope, index.unit(options.unit))
    if lexicon is None:
        from wordkin.similarity.phrasing.census import take_census  # loads numba

        lexicon = take_census(index, scope.selection, unit, 1, query_threads()).lexicon
    counts, documents, scores = (lexicon.arrays[key] for key in ("counts", "documents", "scores"))
    kept = np.flatnonzero(counts >= options.min_count)
    listed = tuple(
        Phrase(lexicon.texts[number], counts.item(number), documents.item(number), scores.item(number))
        for number in kept[np.argsort(-scores[kept], kind="stable")[: options.top]].tolist()
    )
    none = f"No run of words recurs {options.min_count:,} times and holds together as a phrase."
    provenance = index.provenance(**options.cited() | {"unit": unit})
    warnings = (*scope.warnings, *[none] * (not listed))
    return Phrases(len(kept), listed, scope.size, warnings, provenance, index.shown_unit(unit))
