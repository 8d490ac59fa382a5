"""Which of several options is nearest in meaning to a target."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordkin.affinity.ratios import Distances
from wordkin.affinity.scope import Scope, shown_unit
from wordkin.affinity.windows import require_occurrences
from wordkin.errors import check_choice
from wordkin.indexing.index import Index
from wordkin.indexing.occurrences import find
from wordkin.indexing.query import parse_query, unknown_term_error
from wordkin.tasks.answers import Answer, best_of, checked_options

if TYPE_CHECKING:
    from wordkin.similarity.thesaurus import Thesaurus

# The lower ends skip fixed phrases, whose words are seldom synonyms.
PAPER_RANGE, CLOSE_RANGE = (4, 750), (2, 20)
AFFINITY_WEIGHT = 0.5
LEAST_SIMILARITY = 1e-4

METHODS = {
    "auto": f"ln(similarity) + {AFFINITY_WEIGHT} × the mean log-likelihood ratio over distances 2 to 20",
    "skew": "skew of the pair distances",
    "likelihood": "mean log-likelihood ratio over distances 4 to 750, natural log",
    "similarity": "similarity in the thesaurus",
}


def _by_affinity(method: str, distances: Distances) -> float | None:
    return distances.skew() if method == "skew" else distances.mean_ratio(*PAPER_RANGE)


def _combined(similarity: float | None, distances: Distances) -> float:
    closeness = AFFINITY_WEIGHT * distances.mean_ratio(*CLOSE_RANGE)
    return math.log(max(similarity or 0, LEAST_SIMILARITY)) + closeness


@dataclass(frozen=True)
class Chooser:
    """Answers any number of questions in one way."""

    index: Index
    method: str
    unit: str
    thesaurus: "Thesaurus | None" = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, index: Index, method: str, name: str | None, unit: str | None) -> "Chooser":
        check_choice("--method", method, METHODS)
        if method in ("skew", "likelihood"):
            return cls(index, method, index.unit(unit))
        if method == "auto" and name is None and not index.manifest.thesauri:
            warning = "The index has no thesaurus, so affinity alone decides. Build one: wordkin thesaurus"
            return cls(index, "likelihood", index.unit(unit), warnings=(warning,))
        from wordkin.similarity.thesaurus import Thesaurus

        thesaurus = Thesaurus(index, name)
        counted = index.unit(thesaurus.settings.unit if unit is None else unit)
        return cls(index, method, counted, thesaurus, tuple(thesaurus.warnings))

    def provenance(self) -> dict[str, object]:
        thesaurus = self.thesaurus.provenance()["settings"] if self.thesaurus is not None else {}
        return self.index.provenance(**thesaurus | {"method": self.method, "unit": self.unit})

    def _similarities(self, target: str, options: list[str]) -> list[float | None]:
        if self.thesaurus is None:
            return [None] * len(options)
        from wordkin.similarity.neighbors import similarities

        return similarities(self.thesaurus, target, options)

    def choose(self, target: str, options: Iterable[str]) -> Answer:
        index, scope, method, warnings = self.index, Scope(self.index), self.method, list(self.warnings)
        queries = {option: parse_query(index, option, self.unit) for option in checked_options(options)}
        query = parse_query(index, target, self.unit)
        require_occurrences(scope, query)
        warnings += [note for parsed in (query, *queries.values()) for note in parsed.notes]
        present = [option for option, parsed in queries.items() if len(find(index, parsed))]
        warnings += [str(unknown_term_error(index, q)) for o, q in queries.items() if o not in present]
        alike = self._similarities(target, present)
        if self.thesaurus is not None and present and not any(alike):
            warnings.append(f"The thesaurus relates {query.text!r} to no option.")
            if method == "auto":
                method, warnings[-1] = "likelihood", f"{warnings[-1]} Affinity alone decides."
        scores: dict[str, float | None] = dict.fromkeys(queries)
        for option, similarity in zip(present, alike, strict=True):
            if method == "similarity":
                scores[option] = similarity
                continue
            distances = Distances.of(scope, query, queries[option])
            auto = method == "auto"
            scores[option] = _combined(similarity, distances) if auto else _by_affinity(method, distances)
        unit = shown_unit(index, self.unit)
        return Answer(
            query.text, best_of(scores), scores, METHODS[method], tuple(warnings), self.provenance(), unit
        )


def choose(
    index: Index,
    target: str,
    options: Iterable[str],
    *,
    method: str = "auto",
    name: str | None = None,
    unit: str | None = None,
) -> Answer:
    """The option that is likeliest to be a synonym of the target."""
    return Chooser.of(index, method, name, unit).choose(target, options)
