"""Completes the settings of a thesaurus from its preset and its corpus."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.where import condition_texts
from wordkin.options.declaration import flag_of
from wordkin.options.thesaurus import PRESETS, Settings
from wordkin.storage.manifest import check_known


def stored_settings(stored: Mapping[str, Any]) -> Settings:
    check_known(stored, Settings.declared)
    return Settings(**stored)


def with_preset(asked: Settings) -> Settings:
    """Return the settings as far as they can be known without the corpus."""
    implied = {"context_min_count": asked.min_count} | PRESETS[asked.preset]
    if sash_options := [name for name in asked.given if name.startswith("sash_")]:
        implied["search"] = "sash"
    settings = Settings(**implied | asked.given)
    condition_texts(settings.where)
    if sash_options and settings.search != "sash":
        raise UsageError(f"{flag_of(sash_options[0])} goes with --search sash.")
    if "window" in asked.given and settings.contexts == "dependency":
        raise UsageError("--window goes with --contexts window.")
    if settings.model is not None and not settings.rerank:
        raise UsageError("--model helps to re-rank, so it does not go with --no-rerank or --preset classic.")
    return settings


def check_parses(asked: Settings, parsed: bool) -> None:
    if asked.contexts == "dependency" and not parsed:
        raise WordkinError(
            "Dependency contexts need parses, and this corpus has none. Index CoNLL-U files, "
            "index raw text with --parse MODEL, or use --contexts window."
        )


def settings_for(index: Index, asked: Settings) -> Settings:
    """Return the settings to build with: the contexts and the unit follow the corpus, unless given."""
    settings, given = with_preset(asked), asked.given
    check_parses(asked, index.has_parses)
    contexts = "dependency" if index.has_parses and "window" not in given else "window"
    if settings.model and Path(settings.model).is_dir():  # so that a query finds it from any directory
        settings = settings.with_values(model=str(Path(settings.model).absolute()))
    return settings.with_values(contexts=given.get("contexts", contexts), unit=index.unit(given.get("unit")))
