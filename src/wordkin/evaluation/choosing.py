"""Which of several options is nearest in meaning to a target."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordkin.affinity.ratios import Distances
from wordkin.errors import WordkinError, check_choice
from wordkin.evaluation.answers import Answer, checked_options, sole_leader
from wordkin.lookup.index import Index
from wordkin.matching.phrases import find
from wordkin.matching.scope import Scope, require_occurrences, shown_unit
from wordkin.matching.terms import parse_query, unknown_term_error

if TYPE_CHECKING:
    from wordkin.similarity.thesaurus import Thesaurus

# The lower ends skip fixed phrases, whose words are seldom synonyms.
_PAPER_RANGE, _AUTO_RANGE = (4, 750), (2, 20)
_AFFINITY_WEIGHT = 0.4
_NOISE = 0.003  # differences between similarities under this say little

METHODS = {
    "auto": f"ln(similarity + {_NOISE}) + {_AFFINITY_WEIGHT} × mean log-likelihood ratio at distances 2-20",
    "skew": "skew of the pair distances",
    "likelihood": "mean log-likelihood ratio over distances 4 to 750, natural log",
    "similarity": "similarity in the thesaurus",
}


def _combined(similarity: float | None, distances: Distances) -> float:
    closeness = _AFFINITY_WEIGHT * distances.mean_ratio(*_AUTO_RANGE)
    return math.log((similarity or 0) + _NOISE) + closeness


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
            warning = "The index has no thesaurus, so affinity alone decides. Run: wordkin thesaurus INDEX"
            return cls(index, "likelihood", index.unit(unit), warnings=(warning,))
        from wordkin.similarity.thesaurus import Thesaurus

        thesaurus = Thesaurus(index, name)
        if unit is not None and index.unit(unit) != thesaurus.settings.unit:
            raise WordkinError(
                f"The thesaurus {thesaurus.name!r} counts by {thesaurus.settings.unit}. "
                "Choose another with --name, or use --method likelihood."
            )
        return cls(index, method, thesaurus.settings.unit, thesaurus, thesaurus.warnings)

    def provenance(self) -> dict[str, object]:
        thesaurus = self.thesaurus.provenance()["settings"] if self.thesaurus is not None else {}
        return self.index.provenance(**thesaurus | {"method": self.method, "unit": self.unit})

    def _distances(self, target: str, option: str) -> Distances:
        queries = (parse_query(self.index, term, self.unit) for term in (target, option))
        return Distances.of(Scope(self.index), *queries)

    def _scores(self, target: str, options: list[str]) -> tuple[str, dict[str, float | None]]:
        """The method that could be used, and the scores of options that the corpus has."""
        if self.method == "skew":
            return "skew", {option: self._distances(target, option).skew() for option in options}
        if self.thesaurus is not None:
            from wordkin.similarity.neighbors import similarities

            alike = dict(zip(options, similarities(self.thesaurus, target, options), strict=True))
            if self.method == "similarity":
                return "similarity", alike
            if any(alike.values()) or not options:
                return "auto", {o: _combined(alike[o], self._distances(target, o)) for o in options}
        return "likelihood", {o: self._distances(target, o).mean_ratio(*_PAPER_RANGE) for o in options}

    def choose(self, target: str, options: Iterable[str]) -> Answer:
        index, query = self.index, parse_query(self.index, target, self.unit)
        queries = {option: parse_query(index, option, self.unit) for option in checked_options(options)}
        require_occurrences(Scope(index), query)
        present = [option for option, parsed in queries.items() if len(find(index, parsed))]
        method, found = self._scores(target, present)
        warnings = [*self.warnings, *(note for parsed in (query, *queries.values()) for note in parsed.notes)]
        warnings += [
            str(unknown_term_error(index, q)) for option, q in queries.items() if option not in found
        ]
        if method != self.method:
            warnings.append(f"The thesaurus relates {query.text!r} to no option. Affinity alone decides.")
        scores, unit = {option: found.get(option) for option in queries}, shown_unit(index, self.unit)
        return Answer(
            query.text, sole_leader(scores), scores, METHODS[method], tuple(warnings), self.provenance(), unit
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
