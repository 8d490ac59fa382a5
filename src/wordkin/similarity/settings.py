"""The options of a thesaurus, their defaults, and the checks that run before any work."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from wordkin.errors import UsageError, WordkinError, check_choice, check_range
from wordkin.lookup.index import UNITS, Index
from wordkin.matching.where import condition_texts
from wordkin.similarity.measures import MEASURES
from wordkin.similarity.search.options import MAX_NEIGHBORS, SASH_QUERIES, SEARCHES, SearchOptions
from wordkin.similarity.weights import WEIGHTS
from wordkin.storage.manifest import check_known
from wordkin.structs import struct

MAX_WINDOW = 50
CONTEXTS = ("window", "dependency")
PRESETS: dict[str, dict[str, Any]] = {
    "default": {"phrases": True},
    "classic": {
        "weight": "ttest",
        "strongest": 0,
        "context_min_count": 1,
        "rerank": False,
        "search": "exact",
    },
}


@struct
class Option:
    kind: type
    help: str
    choices: tuple[str, ...] | None = None


OPTIONS = {
    "preset": Option(str, "classic is the recipe of Gorman and Curran 2005", tuple(PRESETS)),
    "contexts": Option(str, "what describes a term (default: dependency where parsed)", CONTEXTS),
    "window": Option(int, "words on each side, for window contexts (default: 2)"),
    "unit": Option(str, "what is counted (default: lemma where there are lemmas)", UNITS),
    "where": Option(list, 'use only documents that meet a condition, such as "year>=1900"'),
    "min_count": Option(int, "least frequency of a term (default: 5)"),
    "context_min_count": Option(int, "least frequency of a context's word (default: as --min-count)"),
    "weight": Option(str, "how contexts are weighted (default: smilog)", tuple(WEIGHTS)),
    "strongest": Option(int, "contexts kept for each term, or 0 for all (default: 400)"),
    "measure": Option(str, "how two terms are compared (default: jaccard)", tuple(MEASURES)),
    "rerank": Option(bool, "re-rank neighbors by shared topic and by affinity (default: on)"),
    "phrases": Option(bool, "find multiword terms, and offer them as neighbors (default: on)"),
    "neighbors": Option(int, "neighbors stored for each term (default: 100)"),
    "search": Option(str, "how neighbors are found (default: auto)", SEARCHES),
    "canonical": Option(int, "compare two terms only if this many of their strongest contexts meet"),
    "seed": Option(int, "seed of SASH's ordering (default: 0)"),
    "sash_parents": Option(int, "parents that a term asks for (default: 4)"),
    "sash_children": Option(int, "children that a term accepts (default: 4 for each parent)"),
    "sash_order": Option(str, "random, sort or fold:M (default: random)"),
    "sash_query": Option(str, "how wide each level is searched (default: geometric)", SASH_QUERIES),
    "sash_width": Option(int, "search as if for this many neighbors (default: 4 for each one wanted)"),
}


@struct
class Settings(SearchOptions):
    preset: str = "default"
    contexts: str = "window"
    window: int = 2
    unit: str = "form"
    where: tuple[str, ...] = ()
    min_count: int = 5
    context_min_count: int = 5
    weight: str = "smilog"
    strongest: int = 400
    measure: str = "jaccard"
    rerank: bool = True
    phrases: bool = False  # as in format 1, which does not name it
    neighbors: int = 100

    @classmethod
    def load(cls, stored: Mapping[str, Any]) -> "Settings":
        check_known(stored, OPTIONS)
        return cls(**{**stored, "where": tuple(stored["where"])})

    def to_dict(self) -> dict[str, Any]:
        """The settings that have an effect."""
        values = dataclasses.asdict(self) | {"where": list(self.where)}
        unused = {name for name in values if name.startswith("sash_") or name == "seed"}
        unused = set() if self.search == "sash" else unused
        unused |= {"window"} if self.contexts == "dependency" else set()
        return {name: values[name] for name in OPTIONS if name not in unused}


def given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None and value not in ((), [])}


def check_options(options: Mapping[str, Any]) -> Settings:
    """The settings as far as they can be known without the corpus."""
    options = given(options)
    for name, value in options.items():
        if name not in OPTIONS:
            raise UsageError(f"There is no thesaurus option {name!r}. The options are: {', '.join(OPTIONS)}.")
        if choices := OPTIONS[name].choices:
            check_choice(f"--{name.replace('_', '-')}", value, choices)
    implied = {"context_min_count": options.get("min_count", Settings.min_count)}
    implied |= PRESETS[options.get("preset", "default")]
    if sash_options := [name for name in options if name.startswith("sash_")]:
        implied["search"] = "sash"
    settings = Settings.load(implied | options | {"where": condition_texts(options.get("where"))})
    check_range("--window", settings.window, 1, MAX_WINDOW)
    check_range("--min-count", settings.min_count, 1, 2**62)
    check_range("--context-min-count", settings.context_min_count, 1, 2**62)
    check_range("--strongest", settings.strongest, 0, 2**31 - 1)
    check_range("--neighbors", settings.neighbors, 1, MAX_NEIGHBORS)
    settings.check(settings.measure)
    for name in ("rerank", "phrases"):
        if not isinstance(value := getattr(settings, name), bool):
            raise UsageError(f"{name} must be True or False, not {value!r}.")
    if sash_options and settings.search != "sash":
        raise UsageError(f"--{sash_options[0].replace('_', '-')} goes with --search sash.")
    if "window" in options and settings.contexts == "dependency":
        raise UsageError("--window goes with --contexts window.")
    return settings


def check_parses(options: Mapping[str, Any], parsed: bool) -> None:
    if options.get("contexts") == "dependency" and not parsed:
        raise WordkinError(
            "Dependency contexts need parses, and this corpus has none. Index CoNLL-U files, "
            "index raw text with --parse MODEL, or use --contexts window."
        )


def settings_for(index: Index, options: Mapping[str, Any]) -> Settings:
    options, settings = given(options), check_options(options)
    check_parses(options, index.has_parses)
    contexts = options.get(
        "contexts", "dependency" if index.has_parses and "window" not in options else "window"
    )
    return dataclasses.replace(settings, contexts=contexts, unit=index.unit(options.get("unit")))
