"""`choose`: which of several options is nearest in meaning to a target."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from wordkin.affinity.pair_scores import mean_ratio, skew
from wordkin.errors import WordkinError
from wordkin.evaluation.answers import Answer, checked_options, sole_leader
from wordkin.lookup.index import Index
from wordkin.matching.matches import Matches, warnings_of_all
from wordkin.matching.scope import Scope
from wordkin.options.affinity import ChooseOptions

if TYPE_CHECKING:
    from wordkin.similarity.thesaurus import Thesaurus

# The lower ends skip fixed phrases, whose words are seldom synonyms.
_PAPER_RANGE, _AUTO_RANGE = (4, 750), (2, 20)
_AFFINITY_WEIGHT = 0.8
_NOISE = 1e-5  # differences between similarities under this say little

METHODS = {
    "auto": f"ln(similarity + {_NOISE:.5f}) + {_AFFINITY_WEIGHT} × mean log-likelihood ratio 2-20 apart",
    "skew": "skew of the pair distances",
    "likelihood": "mean log-likelihood ratio over distances 4 to 750, natural log",
    "similarity": "similarity in the thesaurus",
}


def _combined(similarity: float | None, target: Matches, option: Matches) -> float:
    closeness = _AFFINITY_WEIGHT * mean_ratio(target, option, *_AUTO_RANGE)
    return math.log((similarity or 0) + _NOISE) + closeness


@dataclass(frozen=True)
class Chooser:
    """Answers synonym questions by one method."""

    index: Index
    method: str
    unit: str
    thesaurus: "Thesaurus | None" = None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, index: Index, options: ChooseOptions) -> "Chooser":
        method, name, unit = options.method, options.name, options.unit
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
        return cls(thesaurus.index, method, thesaurus.settings.unit, thesaurus, thesaurus.warnings)

    def provenance(self) -> dict[str, object]:
        thesaurus = self.thesaurus.provenance()["settings"] if self.thesaurus is not None else {}
        return self.index.provenance(**thesaurus | {"method": self.method, "unit": self.unit})

    def _scores(self, target: Matches, options: dict[str, Matches]) -> tuple[str, dict[str, float | None]]:
        """Return the method that could be used, and the scores of options that the corpus has."""
        if self.method == "skew":
            return "skew", {text: skew(target, option) for text, option in options.items()}
        if self.thesaurus is not None:
            from wordkin.similarity.neighbors import similarities

            alike = dict(zip(options, similarities(self.thesaurus, target.query.typed, options), strict=True))
            if self.method == "similarity":
                return "similarity", alike
            if any(alike.values()) or not options:
                return "auto", {text: _combined(alike[text], target, o) for text, o in options.items()}
        ratios = (mean_ratio(target, option, *_PAPER_RANGE) for option in options.values())
        return "likelihood", dict(zip(options, ratios, strict=True))

    def choose(self, target: str, options: Iterable[str]) -> Answer:
        """Return the option that is likeliest to be a synonym of the target."""
        scope = Scope(self.index)
        asked = Matches.of(scope, target, self.unit)
        offered = {option: Matches.of(scope, option, self.unit) for option in checked_options(options)}
        method, found = self._scores(asked.required(), {text: o for text, o in offered.items() if o.count})
        warnings = [*self.warnings, *warnings_of_all(asked, *offered.values())]
        warnings += [str(matches.absence()) for option, matches in offered.items() if option not in found]
        if method != self.method:
            warnings.append(f"The thesaurus relates {asked.label!r} to no option. Affinity alone decides.")
        scores, unit = {option: found.get(option) for option in offered}, self.index.shown_unit(self.unit)
        return Answer(
            asked.label,
            sole_leader(scores),
            scores,
            METHODS[method],
            tuple(warnings),
            self.provenance(),
            unit,
        )
