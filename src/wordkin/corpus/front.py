"""Corpus, and the functions that make or open one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordkin.corpus.affinity_queries import AffinityQueries
from wordkin.corpus.counting_queries import CountingQueries
from wordkin.corpus.entry_queries import EntryQueries
from wordkin.corpus.exploring import Exploring
from wordkin.corpus.export_methods import Exporting
from wordkin.corpus.reader import Reader, replayable
from wordkin.corpus.usage_queries import UsageQueries
from wordkin.corpus.writing_methods import WritingMethods
from wordkin.errors import UsageError
from wordkin.options.counting import InfoOptions
from wordkin.storage.manifest import MANIFEST

if TYPE_CHECKING:
    from wordkin.corpus.checking import Check
    from wordkin.corpus.closing_report import Report
    from wordkin.corpus.reports import Info
    from wordkin.lookup.index import Index
    from wordkin.reading.planning import Sources
    from wordkin.reading.small_tables import Source
    from wordkin.results import Result
    from wordkin.similarity.thesaurus import Thesaurus

Location = str | os.PathLike[str]
DEMO_INDEX = "demo.wordkin"


def _folder(path: Location) -> Path:
    """Absolute, so that it survives a change of directory and means the same to a cluster's workers."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise UsageError(f"An index is the path of a folder, not {path!r}.")
    return Path(path).absolute()


class Corpus(
    EntryQueries, UsageQueries, CountingQueries, AffinityQueries, Exporting, Exploring, WritingMethods
):
    """An index on disk. Each call sees its latest commit, whoever made it. Threads may share a Corpus.

    `report` is the closing report of the last command that wrote through this object, or None.
    """

    def __init__(self, path: Location) -> None:
        self._reader = Reader(_folder(path))
        self.report: Report | None = None

    @property
    def path(self) -> Path:
        return self._reader.folder

    def _index(self) -> Index:
        return self._reader.current().index

    def _thesaurus(self, name: str | None = None) -> Thesaurus:
        return self._reader.ask(lambda state: state.thesaurus(name))

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.path,)

    def __repr__(self) -> str:
        return f"wordkin.open({str(self.path)!r})"

    def _repr_html_(self) -> str:
        return (self.report or self.info())._repr_html_()

    def info(self, *, values: str | None = None) -> Info:
        """The size of the corpus, its fields, and its thesauri. `values` names a field to list."""
        from wordkin.corpus.reports import info_of, whole

        options = InfoOptions.among(locals())
        return self._reader.ask(lambda state: info_of(whole(state.index), options.values))

    def cite(self, result: Result) -> str:
        """What made a result: the version, the corpus, its size and hash, and the settings."""
        from wordkin.corpus.reports import citation

        return citation(self.path.name, result)

    def check(self) -> Check:
        """Verify every checksum and the structure. Damage raises a WordkinError that names the file."""
        from wordkin.corpus.checking import check

        self._reader.reload()
        return self._reader.ask(lambda state: check(state.index))

    def evaluate(
        self,
        *,
        synonyms: Source | None = None,
        ratings: Source | None = None,
        choices: Source | None = None,
        blanks: Source | None = None,
        recall: bool = False,
        method: str | None = None,
        pos: str | None = None,
        unit: str | None = None,
        name: str | None = None,
        threads: int | None = None,
    ) -> Any:
        """Score against one gold file (a path, or its rows), or measure the recall of the search."""
        from wordkin.corpus.evaluating import evaluate

        kinds = {"synonyms": synonyms, "ratings": ratings, "choices": choices, "blanks": blanks}
        options: dict[str, Any] = {"recall": recall, "method": method, "pos": pos}
        options |= replayable(kinds) | {"unit": unit, "name": name, "threads": threads}
        return self._reader.ask(lambda state: evaluate(state, options))


def _create(command: str, sources: Sources, out: Location, options: dict[str, Any]) -> Corpus:
    from wordkin.corpus.writing import create

    report = create(command, sources, _folder(out), options)
    corpus = Corpus(out)
    corpus.report = report
    return corpus


def build(sources: Sources, out: Location, **options: Any) -> Corpus:
    """Index paths, or an iterable of Documents, and build a thesaurus.

    The keywords are the flags of `wordkin build`, as in min_count=10 for --min-count 10.
    """
    return _create("build", sources, out, options)


def index(sources: Sources, out: Location, **options: Any) -> Corpus:
    """As `build`, without a thesaurus. That is enough for affinity, collocates and concordances."""
    return _create("index", sources, out, options)


def open(path: Location) -> Corpus:
    """Open an index. Nothing is loaded until a query needs it."""
    return Corpus(path)


def demo(out: Location = DEMO_INDEX, *, overwrite: bool = False, **options: Any) -> Corpus:
    """Build from the State of the Union addresses, or open what an earlier demo built."""
    from wordkin.corpus.addresses import holds, load_addresses

    addresses = load_addresses()
    if not overwrite and (_folder(out) / MANIFEST).exists() and holds(Corpus(out)._index(), addresses):
        return Corpus(out)
    return build(addresses, out, overwrite=overwrite, **options)
