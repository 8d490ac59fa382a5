"""`evaluate --queries`: what the rules of a search export do to the user's own queries."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, fields
from typing import Any

import numpy as np

from wordkin.errors import WordkinError
from wordkin.evaluation.bm25 import Searcher, Words, clauses
from wordkin.evaluation.judgments import read_judgments, read_queries
from wordkin.exporting.export import search_rules
from wordkin.exporting.report import listed
from wordkin.exporting.review_sheet import Pair
from wordkin.lookup.documents import Documents
from wordkin.options.export import ExportOptions
from wordkin.reading.small_tables import Source
from wordkin.results import Result, Table, View, counted
from wordkin.similarity.thesaurus import Thesaurus
from wordkin.stopping import checkpoint

DEPTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(DEPTH) + 2)
_RULES_SHOWN = 10  # of those that harm, and of those that help


@dataclass(frozen=True)
class RuleEffect:
    term: str
    neighbor: str
    queries: int  # that hold the term
    effect: float  # on the mean nDCG of all queries, if this were the only rule


@dataclass(frozen=True, repr=False)
class SearchScores(Result):
    ndcg: float
    baseline_ndcg: float  # with no synonyms
    queries: int
    better: int  # queries
    worse: int
    pairs: int  # in the export
    rules: tuple[RuleEffect, ...]  # those that a query uses, the most harmful first
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)

    def _view(self) -> View:
        harmful = [rule for rule in self.rules if rule.effect < 0][:_RULES_SHOWN]
        helpful = [rule for rule in self.rules if rule.effect > 0][-_RULES_SHOWN:]
        rows = [(rule.term, rule.neighbor, rule.queries, f"{rule.effect:+.4f}") for rule in harmful + helpful]
        title = (
            f"nDCG@{DEPTH} is {self.ndcg:.3f} with the export's {counted(self.pairs, 'pair')}, "
            f"and {self.baseline_ndcg:.3f} with no synonyms"
        )
        notes = [f"Queries: {self.queries:,}. Better: {self.better:,}. Worse: {self.worse:,}."]
        notes += ["The effect of a rule is the change in nDCG if it were the only one."] * bool(rows)
        return View(title, Table(self._records().columns, rows), notes, right_aligned=["effect"])

    def _records(self) -> Table:
        return Table([column.name for column in fields(RuleEffect)], list(map(astuple, self.rules)))


def ndcg(ranking: Iterable[str], grades: Mapping[str, float]) -> float:
    """Return the nDCG of the first documents' ids, as trec_eval has it: a document's gain is its grade."""
    gains = [grades.get(name, 0) for name in dict.fromkeys(ranking)]
    ideal = sorted(grades.values(), reverse=True)[:DEPTH]
    return float(_DISCOUNTS[: len(gains)] @ gains / (_DISCOUNTS[: len(ideal)] @ ideal))


def _mismatches(
    documents: Documents, queries: Mapping[str, str], grades: Mapping[str, Mapping[str, float]]
) -> list[str]:
    """Return warnings about ids that lead nowhere, or fail if all do."""
    unjudged = [query for query in queries if query not in grades]
    if len(unjudged) == len(queries):
        raise WordkinError(
            f"--qrels has no relevant document for any query. The queries' ids are {listed(unjudged)} "
            + (f"Those in --qrels are {listed(list(grades))}" if grades else "No grade in it is above 0.")
        )
    ids = list(map(documents.id, range(len(documents))))
    relevant = {document for query in queries for document in grades.get(query, ())}
    absent = sorted(relevant.difference(ids))
    if len(absent) == len(relevant):
        raise WordkinError(
            f"The index has none of the documents in --qrels: {listed(absent)} Its own ids are {listed(ids)}"
        )
    warnings = {
        "Queries with no relevant document in --qrels are left out": unjudged,
        "Relevant documents that the index lacks count as not found": absent,
    }
    return [f"{text} ({len(names):,}): {listed(names)}" for text, names in warnings.items() if names]


def _try_query(
    searcher: Searcher,
    rules: Mapping[Words, Mapping[Words, Pair]],
    query: Words,
    grades: Mapping[str, float],
) -> tuple[float, float, dict[Pair, float]]:
    """Return a query's nDCG with all rules and with none, and the change from each rule that it uses."""
    baseline = ndcg(searcher.search(query, {}, DEPTH), grades)
    changes = {
        rules[part][synonym]: ndcg(searcher.search(query, {part: [synonym]}, DEPTH), grades) - baseline
        for part, *synonyms in clauses(query, rules)
        for synonym in synonyms
    }
    return ndcg(searcher.search(query, rules, DEPTH), grades), baseline, changes


def evaluate_search(
    thesaurus: Thesaurus, queries: Source, qrels: Source, options: ExportOptions
) -> SearchScores:
    """Search the index with and without the rules that `export --to solr` writes under these options."""
    texts, grades, documents = read_queries(queries), read_judgments(qrels), thesaurus.index.documents
    warnings = _mismatches(documents, texts, grades)
    table = search_rules(thesaurus, options)
    searcher = Searcher(thesaurus.index, thesaurus.settings.unit, table.request.stop_words)
    rules = defaultdict[Words, dict[Words, Pair]](dict)
    for term, _, neighbors in table.entries():
        part = searcher.analyze(term)
        for neighbor in neighbors:
            if part and (synonym := searcher.analyze(neighbor)) not in (part, ()):
                rules[part].setdefault(synonym, (term, neighbor))
    scores, changes = [], defaultdict[Pair, list[float]](list)
    for query in filter(grades.__contains__, texts):
        checkpoint()
        *both, changed = _try_query(searcher, rules, searcher.analyze(texts[query]), grades[query])
        scores.append(both)
        for pair, change in changed.items():
            changes[pair].append(change)
    expanded, plain = np.array(scores).T
    effects = [RuleEffect(*pair, len(each), sum(each) / len(scores)) for pair, each in changes.items()]
    return SearchScores(
        float(expanded.mean()),
        float(plain.mean()),
        len(scores),
        int((expanded > plain).sum()),
        int((expanded < plain).sum()),
        len(table.table),
        tuple(sorted(effects, key=lambda rule: (rule.effect, rule.term, rule.neighbor))),
        (*warnings, *table.omissions()),
        table.request.provenance(),
    )
