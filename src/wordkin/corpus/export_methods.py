"""Exports, and the review decisions that they apply."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wordkin.corpus.asking import Asking
from wordkin.corpus.reader import replayable
from wordkin.options.export import ExportOptions
from wordkin.options.shared import Texts
from wordkin.options.similarity import SimilarOptions

if TYPE_CHECKING:
    from wordkin.exporting.export import Download
    from wordkin.exporting.queue import Queue
    from wordkin.exporting.report import Export
    from wordkin.exporting.review import Review

Location = str | os.PathLike[str]


def _path_texts(paths: object) -> object:
    if isinstance(paths, Iterable) and not isinstance(paths, str | bytes | Mapping):
        return list(map(_path_texts, paths))
    return os.fspath(paths) if isinstance(paths, os.PathLike) else paths


class Exporting(Asking):
    def export(
        self,
        to: str,
        out: Location,
        *,
        review: Location | Iterable[Location] | None = None,
        terms: Texts = None,
        top: int | None = None,
        kind: Texts = None,
        min_score: float | None = None,
        mutual: bool = False,
        stop_list: Location | Iterable[str] | None = None,
        accepted_only: bool = False,
        new_only: bool = False,
        both_ways: bool = False,
        locale: Texts = None,
        strict: bool = False,
        pos: str | None = None,
        name: str | None = None,
    ) -> Export:
        """Write a thesaurus for Solr, Elasticsearch or LibreOffice, or as CSV, Parquet or npz."""
        from wordkin.exporting.export import export

        options = ExportOptions.among(replayable(locals() | {"review": _path_texts(review)}))
        return self._ask(lambda state: export(state.thesaurus(name), to, out, options))

    def _download(self, to: str, review: Path, options: ExportOptions) -> Download:
        from wordkin.exporting.export import download

        decisions = self._review(review).decisions()
        return self._ask(lambda state: download(state.thesaurus(options.name), to, options, decisions))

    def _queue(self, headwords: str, each: int, name: str | None) -> Queue:
        from wordkin.exporting.queue import headwords_in, queue_of
        from wordkin.similarity.neighbors import similar

        thesaurus, options = self._reader.current().thesaurus(name), SimilarOptions(top=each)
        entries = (similar(thesaurus, thesaurus.matches(term), options) for term in headwords_in(headwords))
        return queue_of(entries, thesaurus.provenance())

    def _review_path(self, given: Location | None) -> Path:
        from wordkin.exporting.review import review_path

        return review_path(self._reader.folder, given).absolute()

    @cached_property
    def _reviews(self) -> dict[Path, Review]:
        return {}

    def _review(self, path: Path) -> Review:
        """The decisions in a file, which is read again only once it changes."""
        from wordkin.exporting.review import Review

        if path not in self._reviews:
            self._reviews[path] = Review(path, self._reader.current().index)
        return self._reviews[path]
