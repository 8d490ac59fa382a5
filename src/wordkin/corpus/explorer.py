"""What the web page shows beyond the public queries: entries, completions, passages and review."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from wordkin.affinity.side_by_side import SideBySide, side_by_side
from wordkin.corpus import queries
from wordkin.corpus.exporting import download
from wordkin.corpus.info import Duplicate, duplicates_of
from wordkin.corpus.keeping import Edit, EntryChange, edit_entry, undo
from wordkin.corpus.snapshot import Snapshot
from wordkin.counting.reference_list import ReferenceList
from wordkin.errors import UsageError, WordkinError
from wordkin.exporting.export import Download
from wordkin.exporting.queue import Queue, headwords_in, queue_of
from wordkin.exporting.review import Change, History, Review, review_path
from wordkin.lookup.resident import ResidentIndex
from wordkin.matching.accents import ignoring_accents
from wordkin.matching.completion import completions, corrections, readings
from wordkin.matching.matches import Matches
from wordkin.matching.query import unquoted
from wordkin.matching.scope import Scope
from wordkin.matching.terms import headword, positions_read
from wordkin.options import explorer
from wordkin.options.affinity import AffinityOptions
from wordkin.options.collocates import CollocatesOptions
from wordkin.options.concordance import ConcordanceOptions
from wordkin.options.declaration import Options
from wordkin.options.export import ExportOptions
from wordkin.options.senses import SenseSource
from wordkin.options.similarity import CompareOptions, SimilarOptions
from wordkin.reading.small_tables import FileInMemory, read_words
from wordkin.results import Table
from wordkin.similarity.senses.lines import SenseLines, sense_lines
from wordkin.similarity.starters import starters
from wordkin.usage.field_lists import field_summaries, metadata_at, values_containing
from wordkin.usage.passages import Passage, passage_at

Answer = TypeVar("Answer")
Json = dict[str, Any]

# How many results of a query stay in the cache, so that going back to a view or saving its CSV is instant.
_RESULTS_KEPT: dict[Callable[..., Any], int] = {
    queries.collocates: 512,
    queries.senses: 16,
    queries.frequencies: 16,
    queries.phrases: 4,
    queries.keywords: 8,
    queries.changes: 8,
}
_FEW_KEPT, _EDITS_KEPT = 8, 1000
_STARTERS = 8
_PAGE_TO_RELATION = 3  # a page's worth of collocates is spread over several relations


class Cost(NamedTuple):
    positions: int  # that finding the terms reads
    stored: bool  # whether the thesaurus holds the first term's neighbors


def _fields(result: object) -> Json:
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}


def review_file(folder: Path, given: str | None) -> Path:
    """Return where decisions go. A missing folder is refused now, and not at the first decision."""
    path = review_path(folder, given).absolute()
    if not path.parent.is_dir():
        raise WordkinError(f"There is no folder {path.parent}. Make it, or give --review another path.")
    return path


def opening_thesaurus(snapshot: Snapshot, name: str | None) -> str | None:
    """Return the name to serve. Among several thesauri with no default, that is the first."""
    names = sorted(snapshot.index.manifest.thesauri)
    return names[0] if name is None and len(names) > 1 and "default" not in names else name


class Explorer:
    """Answers one request from one snapshot, so that its parts agree.

    `name` chooses a thesaurus, and every query then counts forms or lemmas as that thesaurus does.
    """

    def __init__(self, snapshot: Snapshot, review: Path, entries: str | None, name: str | None) -> None:
        self.snapshot, self.index, self.name = snapshot, snapshot.index, name
        self.entries = entries
        wanted = name is not None or self.index.manifest.thesauri
        self.thesaurus = snapshot.thesaurus(name) if wanted else None
        self.unit = self.index.unit(None) if self.thesaurus is None else self.thesaurus.settings.unit
        self.review = snapshot.cache.get(Review, review, lambda: Review(review, self.index), keep=1)

    def run(self, query: Callable[..., Answer], *arguments: Any) -> Answer:
        """Run a function of `queries`. The last argument is its options."""
        *terms, options = arguments
        unit = None if "reference_list" in options.given else self.unit  # the list says what it counts
        shared = {"unit": unit, "name": self.name, "entries": self.entries}
        shared = {key: value for key, value in shared.items() if key in options.declared}
        options = type(options)(**shared | options.given)

        def answer() -> Answer:
            return query(self.snapshot, *terms, options)

        keep = _RESULTS_KEPT.get(query)
        if not keep:
            return answer()
        edited = self.snapshot.entries_file(self.entries).stamp()
        return self.snapshot.cache.get(query, (*terms, options, edited), answer, keep)

    def warm_up(self) -> None:
        """Load the text into memory, and the code and files that an entry needs."""
        with suppress(WordkinError):  # the request that meets the same problem reports it
            if isinstance(self.index, ResidentIndex):
                self.index.load(self.unit)
            for term in self.overview(Options())["starters"][:1]:
                self.entry(term, explorer.EntryOptions())

    def _matches(self, term: str, pos: str | None = None, where: tuple[str, ...] = ()) -> Matches:
        return Matches.of(Scope.of(self.index, where), term, self.unit, pos)

    def cost(self, terms: Sequence[str]) -> Cost:
        found = [self._matches(term) for term in terms]
        stored = found and self.thesaurus and self.thesaurus.rows_among(found[0].query.terms or ())
        return Cost(sum(positions_read(self.index, each.query) for each in found), bool(stored))

    def absent(self, terms: Sequence[str]) -> Json:
        """Return the first of these terms that the corpus lacks, and the spellings of it that it has."""
        term = next((term for term in terms if not self._matches(term).count), None)
        if term is None:
            return {"term": None, "suggestions": [], "accented": None}
        accented = None
        with suppress(WordkinError):  # a term may have too many spellings
            respelled = self._matches(ignoring_accents(self.index, term, self.unit))
            accented = respelled.label if respelled.count else None
        return {"term": term, "suggestions": corrections(self._matches(term)), "accented": accented}

    def spellings(self, terms: Sequence[str] | None, _: Options) -> Json:
        """Return each term as it is searched when accents are ignored."""
        return {"terms": [ignoring_accents(self.index, term, self.unit) for term in terms or ()]}

    def words_in(self, option: str, file: FileInMemory) -> int:
        """Read a list as a query would, so that a faulty one is refused while it is still at hand."""
        if option == "reference_list":
            return len(ReferenceList.read(self.index, file, None).counts)
        if not (words := read_words(file, option)):
            raise WordkinError(f"{file.name} has no words. It needs one on each line.")
        return len(words)

    def overview(self, _: Options) -> Json:
        return self.snapshot.cache.get(Explorer.overview, self.name, self._overview, _FEW_KEPT)

    def _overview(self) -> Json:
        index, thesaurus = self.index, self.thesaurus
        return {
            "name": index.folder.name,
            "documents": len(index.documents),
            "words": index.words,
            "terms": len(index.vocabulary(self.unit)),
            "unit": self.unit,
            "parsed": index.has_parses,
            "tagged": index.annotated or index.has_parses,
            "fields": field_summaries(index),
            "duplicate_count": len(index.documents.duplicates()[0]),
            "thesaurus": None if thesaurus is None else thesaurus.entry.settings,
            "thesaurus_stale": thesaurus is not None and thesaurus.stale,
            "thesaurus_name": None if thesaurus is None else thesaurus.name,
            "thesauri": sorted(index.manifest.thesauri),
            "starters": starters(thesaurus, _STARTERS) if thesaurus else [],
        }

    def complete(self, prefix: str, options: explorer.CompletionOptions) -> Json:
        scope = Scope.of(self.index, options.where)
        return {"completions": completions(scope, prefix, self.unit, options.top, options.ignore_accents)}

    def duplicates(self, options: explorer.DuplicatesOptions) -> Json:
        return {"duplicates": duplicates_of(self.index.documents, options.top)}

    def duplicates_table(self, options: explorer.DuplicatesOptions) -> Table:
        rows = map(astuple, duplicates_of(self.index.documents, options.top))
        return Table([each.name for each in fields(Duplicate)], list(rows))

    def field_values(self, field: str, options: explorer.FieldValuesOptions) -> Json:
        return {"values": values_containing(self.index, field, options.containing, options.top)}

    def readings(self, term: str, options: explorer.ReadingsOptions) -> Json:
        return {"readings": readings(self._matches(term, where=options.where))}

    def passage(self, options: explorer.PassageOptions) -> Passage:
        return passage_at(self.index, options.position, options.width)

    def entry(self, term: str, options: explorer.EntryOptions) -> Json:
        """Return a word's page: its parts of speech, collocates, neighbors, and the decisions on those."""
        term = self.snapshot.spelled(term, options)
        pos, top, notes, parsed = options.pos, options.top, [], self.index.has_parses
        lemmas = readings(self._matches(term, where=options.where)) if self.unit == "lemma" else []
        if lemmas and pos is None:
            notes = [f"{term!r} is read as its usual lemma."] * (lemmas[0].term != term.lower())
            term, pos = lemmas[0].term, lemmas[0].pos
        per_list = max(1, top // _PAGE_TO_RELATION) if parsed else top
        asked = options.only(CollocatesOptions).with_values(top=per_list, by_relation=parsed, pos=pos)
        nearby, alike = self.run(queries.collocates, term, asked), None
        if self.thesaurus is not None:  # as a batch, since a thesaurus of some documents may lack the word
            (alike,) = self.run(
                queries.similar_batch, [(term, pos)], options.only(SimilarOptions).with_values(top=top)
            )
            alike = replace(alike, query=alike.term)
        label = self._matches(term, pos).label if options.sense else nearby.term
        head, (decisions, problem) = self._reviewed_as(label), self._decisions()
        decided = [decisions.get((head or "", n.term)) for n in alike.neighbors] if alike else []
        return {
            "term": label,
            "pos": pos,
            "sense": options.sense,
            "frequency": nearby.frequency,
            "readings": lemmas,
            "warnings": notes,
            "similar": alike,
            "collocates": nearby,
            "review": {"term": head, "decisions": decided, "error": problem},
        }

    def compare(self, first: str, second: str, options: explorer.ComparisonOptions) -> Json:
        """Return the comparison, with the decision on the pair."""
        first, second = (self.snapshot.spelled(term, options) for term in (first, second))
        asked, shared = options.only(CompareOptions), set[str]()
        if options.closest and not (options.pos or options.second_pos):  # a decision names no part of speech
            one, other = ({found.pos for found in readings(self._matches(term))} for term in (first, second))
            shared = one & other
        tried = []
        for pos in sorted(shared):
            with suppress(WordkinError):  # a reading may be too rare for the thesaurus
                tried.append(self.run(queries.compare, first, second, asked.with_values(pos=pos)))
        result = max(tried or [self.run(queries.compare, first, second, asked)], key=lambda r: r.confidence)
        terms = [self._matches(first, result.first_pos).label, self._matches(second, result.second_pos).label]
        term, neighbor = map(self._reviewed_as, terms)
        decisions, problem = self._decisions()
        decision = decisions.get((term or "", neighbor or ""))
        review = {"term": term, "neighbor": neighbor, "decision": decision, "error": problem}
        return {**_fields(result), "terms": terms, "review": review}

    def side_by_side(self, first: str, second: str, options: explorer.SideBySideOptions) -> SideBySide:
        one = self._matches(first, options.pos, options.where)
        return side_by_side(one, self._matches(second, options.second_pos, options.where))

    def affinity(self, first: str, second: str, options: AffinityOptions) -> Json:
        """Return the affinity, with its verdict in words."""
        result = self.run(queries.affinity, first, second, options)
        return {**_fields(result), "notes": result._view().notes}

    def affinity_bars(self, first: str, second: str, options: AffinityOptions) -> Table:
        result = self.run(queries.affinity, first, second, options)
        bars = [(result.first, result.second, *vars(bar).values()) for bar in result.bins]
        return Table(("first", "second", "low", "high", "observed", "expected"), bars)

    def concordance(self, term: str, options: ConcordanceOptions) -> Json:
        """Return a page of lines, with the metadata of each."""
        if options.top > explorer.PAGE_ROWS:
            raise UsageError(f"top: a page holds at most {explorer.PAGE_ROWS} lines. Go on with offset.")
        result = self.run(queries.concordance, term, options)
        return {
            **_fields(result),
            "metadata": metadata_at(self.index, [line.position for line in result.lines]),
        }

    @property
    def _sense_source(self) -> SenseSource:
        return SenseSource(name=self.name, entries=self.entries)

    def sense_lines(self, term: str, options: explorer.SenseLinesOptions) -> SenseLines:
        matches = self._matches(term, options.pos).required()
        return sense_lines(self.snapshot.senses(matches, self._sense_source), matches, options)

    def edit_entry(self, term: str, pos: str | None, edit: Edit) -> Json:
        """Make an edit, and return the token that undoes it. Tokens last until the index changes."""
        change = edit_entry(self.snapshot, self._matches(term, pos), edit, self._sense_source)
        self.snapshot.cache.get(EntryChange, token := secrets.token_hex(8), lambda: change, _EDITS_KEPT)
        return {"undo": token, "names": [sense.name for sense in change.after.senses] if change.after else []}

    def undo_edit(self, token: str) -> Json:
        if (change := self.snapshot.cache.peek(EntryChange, token)) is None:
            raise WordkinError(
                "This edit can no longer be undone: the index or the server has changed since."
            )
        undo(self.snapshot, change, self._sense_source)
        return {}

    def _reviewed_as(self, label: str) -> str | None:
        """Return the text under which a term's decisions are filed. A pattern has none."""
        # A stored word may look like a pattern, as "<br>" does.
        return headword(label) or (unquoted(label) if self._matches(label).query.terms else None)

    def _decisions(self) -> tuple[Mapping[tuple[str, str], str], str | None]:
        """Return the decisions, or why they cannot be read: a faulty file must not hide a whole page."""
        try:
            return self.review.decisions(), None
        except WordkinError as error:
            return {}, str(error)

    def history(self, options: explorer.HistoryOptions) -> History:
        return self.review.history(options.top, options.offset, options.before)

    def decisions_on(self, options: explorer.DecisionsOptions) -> Json:
        return {"decisions": self.review.decisions_on(options.term)}

    def decide(self, decisions: Sequence[tuple[str, str, str | None, bool]]) -> list[Change]:
        """Record each term, neighbor and decision. With the fourth item true, it holds both ways."""
        rows = []
        for term, neighbor, decision, both_ways in decisions:
            rows += [(term, neighbor, decision), *[(neighbor, term, decision)] * both_ways]
        return self.review.decide(*rows)

    def _whole_queue(self, options: explorer.QueueOptions) -> Queue:
        def whole_queue() -> Queue:
            rows = [(term, None) for term in headwords_in(options.terms)]
            entries = self.run(queries.similar_batch, rows, SimilarOptions(top=options.each))
            return queue_of(entries, self.snapshot.thesaurus(self.name).provenance(), options.terms)

        return self.snapshot.cache.get(
            Queue, (options.terms, options.each, self.name), whole_queue, _FEW_KEPT
        )

    def queue(self, options: explorer.QueueOptions) -> Queue:
        return self._whole_queue(options).page(self.review.decisions(), options)

    def queue_with_count(self, options: explorer.QueueOptions) -> Json:
        """Return a page of the queue, and how many of all its pairs are undecided."""
        decided = self.review.decisions()
        undecided = sum(
            (pair.term, pair.neighbor) not in decided for pair in self._whole_queue(options).pairs
        )
        return {**_fields(self.queue(options)), "undecided": undecided}

    def export(self, to: str, options: ExportOptions) -> Download:
        return self.run(download, to, self.review.decisions(), options)
