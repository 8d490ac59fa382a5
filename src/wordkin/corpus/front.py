"""Corpus, and the functions that make or open one. Each checks its arguments and hands the work on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from wordkin.corpus import queries
from wordkin.corpus.arguments import Location, Row, headwords, index_folder, listed, term_pairs
from wordkin.corpus.reader import IndexReader
from wordkin.errors import UsageError
from wordkin.options.affinity import AffinityOptions, ChooseOptions, CompleteOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.counting import ChangesOptions, FrequenciesOptions, InfoOptions, KeywordsOptions
from wordkin.options.evaluate import EvaluateOptions
from wordkin.options.export import ExportOptions
from wordkin.options.senses import KeepOptions, SensesOptions
from wordkin.options.signatures import takes
from wordkin.options.similarity import CompareOptions, PhrasesOptions, SimilarOptions
from wordkin.options.writing import AddOptions, BuildOptions, IndexOptions, RemoveOptions, ThesaurusOptions
from wordkin.results import Batch, Result
from wordkin.storage.manifest import MANIFEST

if TYPE_CHECKING:
    from wordkin.affinity.result import Affinity
    from wordkin.corpus.checking import Check
    from wordkin.corpus.info import Info
    from wordkin.corpus.report import Report
    from wordkin.corpus.snapshot import Snapshot
    from wordkin.counting.frequency_table import Frequencies
    from wordkin.counting.keywords import Keywords
    from wordkin.evaluation.answers import Answer
    from wordkin.exporting.report import Export
    from wordkin.options import keywords as kw
    from wordkin.reading.planning import Sources
    from wordkin.similarity.change.listing import Changes
    from wordkin.similarity.change.term_change import TermChange
    from wordkin.similarity.comparison import Comparison
    from wordkin.similarity.neighbors import Similar
    from wordkin.similarity.phrasing.listing import Phrases
    from wordkin.similarity.senses.listing import Senses
    from wordkin.usage.collocates import Collocates
    from wordkin.usage.concordance import Concordance

DEMO_INDEX = "demo.wordkin"


class Corpus:
    """An index on disk. Each call sees its latest commit, whoever made it. Threads may share a Corpus.

    `report` is the closing report of the last command that wrote through this object, or None.
    """

    def __init__(self, path: Location) -> None:
        self._reader = IndexReader(index_folder(path))
        self.report: Report | None = None

    @property
    def path(self) -> Path:
        return self._reader.folder

    def snapshot(self) -> Snapshot:
        """Return the latest commit, for wordkin's own tests and benchmarks. Its members may change."""
        return self._reader.snapshot()

    def __reduce__(self) -> tuple[Any, ...]:
        return Corpus, (self.path,)

    def __repr__(self) -> str:
        return f"wordkin.open({str(self.path)!r})"

    def _repr_html_(self) -> str:
        return (self.report or self.info())._repr_html_()

    # The index itself

    @takes(InfoOptions)
    def info(self, **options: Unpack[kw.Info]) -> Info:
        """Report the size of the corpus, its fields and its thesauri. `values` names a field to list."""
        return self._reader.run(queries.info, InfoOptions(**options))

    def check(self) -> Check:
        """Verify every checksum and the structure. Damage raises a WordkinError that names the file."""
        from wordkin.corpus.checking import check

        self._reader.reload()
        return self._reader.run(lambda snapshot: check(snapshot.index))

    def cite(self, result: Result) -> str:
        """Return one line on what made a result: the version, the corpus, its hash, and the settings."""
        from wordkin.corpus.info import citation

        return citation(self.path.name, result)

    @takes(AddOptions)
    def add(self, sources: Sources, **options: Unpack[kw.Add]) -> Report:
        """Index more documents, with the reading options that the index was built with."""
        from wordkin.corpus import writing

        return self._wrote(writing.add(self.path, sources, AddOptions(**options)))

    @takes(RemoveOptions)
    def remove(
        self, ids: str | int | Iterable[str | int] | None = None, **options: Unpack[kw.Remove]
    ) -> Report:
        """Remove the documents with these ids, those that meet `where`, or those that do both."""
        from wordkin.corpus import writing

        return self._wrote(writing.remove(self.path, ids, RemoveOptions(**options)))

    @takes(ThesaurusOptions)
    def thesaurus(self, **options: Unpack[kw.Thesaurus]) -> Report:
        """Build, refresh or delete a thesaurus. One that exists keeps the settings that are not given."""
        from wordkin.corpus import writing

        return self._wrote(writing.thesaurus(self.path, ThesaurusOptions(**options)))

    def _wrote(self, report: Report) -> Report:
        self._reader.reload()
        self.report = report
        return report

    # Which words are used alike

    @overload
    def similar(self, term: str, **options: Unpack[kw.Similar]) -> Similar: ...  # type: ignore[overload-overlap]
    @overload
    def similar(self, term: Iterable[Row], **options: Unpack[kw.Similar]) -> Batch[Similar]: ...
    @takes(SimilarOptions)
    def similar(self, term: str | Iterable[Row], **options: Unpack[kw.Similar]) -> Similar | Batch[Similar]:
        """List the words that are used most like a term.

        An iterable of terms, or of terms with their parts of speech, gives a result for each.
        """
        if isinstance(term, str):
            return self._reader.run(queries.similar, term, SimilarOptions(**options))
        return Batch(self.iter_similar(term, **options))

    @takes(SimilarOptions)
    def iter_similar(self, terms: Iterable[Row], **options: Unpack[kw.Similar]) -> Iterator[Similar]:
        """Yield the result of `similar` for each term as soon as it is ready."""
        query = partial(queries.similar_batch, options=SimilarOptions(**options))
        return self._reader.run_batch(query, headwords(terms))

    @takes(CompareOptions)
    def compare(self, first: str, second: str, **options: Unpack[kw.Compare]) -> Comparison:
        """Show the contexts that two terms share, and those that set each apart."""
        return self._reader.run(queries.compare, first, second, CompareOptions(**options))

    @overload
    def senses(self, term: str, **options: Unpack[kw.Senses]) -> Senses: ...  # type: ignore[overload-overlap]
    @overload
    def senses(self, term: Iterable[Row], **options: Unpack[kw.Senses]) -> Batch[Senses]: ...
    @takes(SensesOptions)
    def senses(self, term: str | Iterable[Row], **options: Unpack[kw.Senses]) -> Senses | Batch[Senses]:
        """List a term's senses, kept or drafted, each with its neighbors, collocates and examples.

        An iterable of terms gives a result for each, as for `similar`.
        """
        if isinstance(term, str):
            return self._reader.run(queries.senses, term, SensesOptions(**options))
        return Batch(self.iter_senses(term, **options))

    @takes(SensesOptions)
    def iter_senses(self, terms: Iterable[Row], **options: Unpack[kw.Senses]) -> Iterator[Senses]:
        """Yield the result of `senses` for each term as soon as it is ready."""
        query = partial(queries.senses_batch, options=SensesOptions(**options))
        return self._reader.run_batch(query, headwords(terms))

    @overload
    def keep(self, term: str, **options: Unpack[kw.Keep]) -> Senses: ...  # type: ignore[overload-overlap]
    @overload
    def keep(self, term: Iterable[Row], **options: Unpack[kw.Keep]) -> Batch[Senses]: ...
    @takes(KeepOptions)
    def keep(self, term: str | Iterable[Row], **options: Unpack[kw.Keep]) -> Senses | Batch[Senses]:
        """Keep a term's drafted senses, or the senses that `labels` gives its lines, and return them."""
        from wordkin.corpus.keeping import keep

        asked, rows = KeepOptions(**options), headwords(term)
        self._reader.run(keep, rows, asked)
        senses = Batch(self.iter_senses(rows, **asked.only(SensesOptions).given))
        return senses[0] if isinstance(term, str) else senses

    @takes(PhrasesOptions)
    def phrases(self, **options: Unpack[kw.Phrases]) -> Phrases:
        """List the multiword terms, best first. This needs no thesaurus, but is quicker with one."""
        return self._reader.run(queries.phrases, PhrasesOptions(**options))

    @overload
    def changes(self, term: None = None, **options: Unpack[kw.Changes]) -> Changes: ...
    @overload
    def changes(self, term: str, **options: Unpack[kw.Changes]) -> TermChange: ...
    @takes(ChangesOptions)
    def changes(self, term: str | None = None, **options: Unpack[kw.Changes]) -> Changes | TermChange:
        """List the words whose use differs most between two parts, or show one term in both."""
        return self._reader.run(queries.changes, term, ChangesOptions(**options))

    # Which words occur together

    @overload
    def affinity(self, first: str, second: str, **options: Unpack[kw.Affinity]) -> Affinity: ...
    @overload
    def affinity(self, first: Iterable[Iterable[str]], **options: Unpack[kw.Affinity]) -> Batch[Affinity]: ...
    @takes(AffinityOptions)
    def affinity(
        self, first: str | Iterable[Iterable[str]], second: str | None = None, **options: Unpack[kw.Affinity]
    ) -> Affinity | Batch[Affinity]:
        """Measure how two terms attract each other, by distance. An iterable of pairs gives a result each."""
        if second is None and not isinstance(first, str):
            return Batch(self.iter_affinity(first, **options))
        if second is None or not isinstance(first, str):
            raise UsageError("affinity takes two terms, or one list of pairs.")
        asked = AffinityOptions(**options)
        result = self._reader.run(queries.affinity, first, second, asked)
        if asked.plot is not None:
            result.plot(asked.plot)
        return result

    @takes(AffinityOptions)
    def iter_affinity(
        self, pairs: Iterable[Iterable[str]], **options: Unpack[kw.Affinity]
    ) -> Iterator[Affinity]:
        """Yield the result of `affinity` for each pair as soon as it is ready."""
        asked = AffinityOptions(**options)
        if asked.plot is not None:
            raise UsageError("--plot draws one pair. Give two terms instead of a batch.")
        return self._reader.run_batch(partial(queries.affinity_batch, options=asked), term_pairs(pairs))

    @overload
    def collocates(self, term: str, **options: Unpack[kw.Collocates]) -> Collocates: ...  # type: ignore[overload-overlap]
    @overload
    def collocates(self, term: Iterable[Row], **options: Unpack[kw.Collocates]) -> Batch[Collocates]: ...
    @takes(CollocatesOptions)
    def collocates(
        self, term: str | Iterable[Row], **options: Unpack[kw.Collocates]
    ) -> Collocates | Batch[Collocates]:
        """List the words that are typical around a term, or in each of its grammatical relations.

        An iterable of terms gives a result for each, as for `similar`. `stop_list` is a file, or the words.
        """
        if isinstance(term, str):
            return self._reader.run(queries.collocates, term, CollocatesOptions(**options))
        return Batch(self.iter_collocates(term, **options))

    @takes(CollocatesOptions)
    def iter_collocates(self, terms: Iterable[Row], **options: Unpack[kw.Collocates]) -> Iterator[Collocates]:
        """Yield the result of `collocates` for each term as soon as it is ready."""
        query = partial(queries.collocates_batch, options=CollocatesOptions(**options))
        return self._reader.run_batch(query, headwords(terms))

    @takes(ChooseOptions)
    def choose(self, target: str, options: Iterable[str], **settings: Unpack[kw.Choose]) -> Answer:
        """Pick the option that is likeliest to be a synonym of the target."""
        from wordkin.evaluation.answers import checked_options

        return self._reader.run(queries.choose, target, checked_options(options), ChooseOptions(**settings))

    @takes(CompleteOptions)
    def complete(self, sentence: str, options: Iterable[str], **settings: Unpack[kw.Complete]) -> Answer:
        """Pick the option that best fills the blanks of a sentence, each written as ___."""
        from wordkin.evaluation.answers import checked_options

        return self._reader.run(
            queries.complete, sentence, checked_options(options), CompleteOptions(**settings)
        )

    # Lines and counts

    @takes(ConcordanceOptions)
    def concordance(self, term: str, **options: Unpack[kw.Concordance]) -> Concordance:
        """Show the KWIC lines in which a term occurs, or in which it stands near another."""
        return self._reader.run(queries.concordance, term, ConcordanceOptions(**options))

    @takes(FrequenciesOptions)
    def frequencies(
        self, terms: str | Iterable[str] | None = None, **options: Unpack[kw.Frequencies]
    ) -> Frequencies:
        """List the commonest words or n-grams, what some terms match, or their rates by a field."""
        asked, texts = FrequenciesOptions(**options), [] if terms is None else listed(terms, "terms as text")
        result = self._reader.run(queries.frequencies, texts, asked)
        if asked.plot is not None:
            result.plot(asked.plot)
        return result

    @takes(KeywordsOptions)
    def keywords(self, **options: Unpack[kw.Keywords]) -> Keywords:
        """List what some documents use more than the rest, another part, another index or a list."""
        asked = KeywordsOptions(**options)
        if asked.reference is None:
            return self._reader.run(queries.keywords, asked)
        other = asked.reference if isinstance(asked.reference, Corpus) else Corpus(asked.reference)
        return self._reader.run(lambda own: other._reader.run(partial(queries.keywords, own, asked)))

    # Taking results elsewhere

    @takes(EvaluateOptions)
    def evaluate(self, **options: Unpack[kw.Evaluate]) -> Any:
        """Score against a gold file (a path, or its rows) or search queries, or measure the recall."""
        from wordkin.corpus.evaluating import evaluate

        return self._reader.run(evaluate, EvaluateOptions(**options))

    @takes(ExportOptions)
    def export(self, to: str, out: Location, **options: Unpack[kw.Export]) -> Export:
        """Write synonyms for a search engine, LibreOffice or a table, or entries as DMLex or TEI Lex-0."""
        from wordkin.corpus.exporting import export

        return self._reader.run(export, to, out, ExportOptions(**options))


def _create(sources: Sources, out: Location, options: IndexOptions) -> Corpus:
    from wordkin.corpus.writing import create

    report = create(sources, index_folder(out), options)
    corpus = Corpus(out)
    corpus.report = report
    return corpus


@takes(BuildOptions)
def build(sources: Sources, out: Location, **options: Unpack[kw.Build]) -> Corpus:
    """Index paths, or an iterable of Documents, and build a thesaurus."""
    return _create(sources, out, BuildOptions(**options))


@takes(IndexOptions)
def index(sources: Sources, out: Location, **options: Unpack[kw.Index]) -> Corpus:
    """Index without a thesaurus. That is enough for affinity, collocates, concordances and counts."""
    return _create(sources, out, IndexOptions(**options))


def open(path: Location) -> Corpus:
    """Open an index. Nothing is loaded until a query needs it."""
    return Corpus(path)


@takes(BuildOptions)
def demo(out: Location = DEMO_INDEX, **options: Unpack[kw.Build]) -> Corpus:
    """Build from the State of the Union addresses, or open what an earlier demo built."""
    from wordkin.corpus.demo_corpus import holds, load_addresses

    addresses, asked = load_addresses(), BuildOptions(**options)
    earlier = not asked.overwrite and (index_folder(out) / MANIFEST).exists()
    if earlier and holds((corpus := Corpus(out)).snapshot().index, addresses):
        return corpus
    return _create(addresses, out, asked)
