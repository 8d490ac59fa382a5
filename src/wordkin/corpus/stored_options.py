"""The options that an index remembers: how it was read, for `add`, and the settings of its thesauri."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from wordkin.corpus.info import as_flags
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.options.reading import PATH_OPTIONS, ReadingOptions
from wordkin.options.thesaurus import PRESETS, Settings
from wordkin.reading.files.inputs import BadInputError
from wordkin.similarity.settings import settings_for, stored_settings
from wordkin.storage.manifest import ThesaurusEntry, check_known

# A value given to `add` joins the remembered ones, which may keep private text out of the index.
_CUMULATIVE = ("exclude", "drop_field", "keep_field", "drop_lines")


def _is_absolute(pattern: str) -> bool:
    return PurePosixPath(pattern).is_absolute() or PureWindowsPath(pattern).is_absolute()


def reading_to_store(reading: ReadingOptions) -> dict[str, Any]:
    """Return the options that differ from the defaults. Of a path, an index keeps only that there was one."""
    chosen = reading.changed()
    chosen.pop("field_type", None)  # the fields remember their own types
    for name in {"include", "exclude"} & chosen.keys():
        chosen[name] = tuple(pattern for pattern in chosen[name] if not _is_absolute(pattern))
    chosen |= dict.fromkeys(chosen.keys() & PATH_OPTIONS, True)
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in chosen.items()
        if value != ()
    }


def stored_reading(index: Index, given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the remembered reading options that still hold beside the given ones."""
    stored = index.manifest.reading
    check_known(stored, ReadingOptions.declared)
    unused = {*PATH_OPTIONS, *given.keys() - _CUMULATIVE, *([] if "metadata" in given else ["metadata_key"])}
    return {name: value for name, value in stored.items() if name not in unused}


def merged_reading(stored: Mapping[str, Any], given: Mapping[str, Any]) -> ReadingOptions:
    both = {name: (*stored[name], *given[name]) for name in stored.keys() & given.keys()}
    return ReadingOptions(**{**stored, **given, **both})


@contextmanager
def naming_stored(stored: Mapping[str, Any]) -> Iterator[None]:
    """Name the remembered options in an error, which may come from one that the user has not typed."""
    try:
        yield
    except WordkinError as error:
        if not stored or not (isinstance(error, BadInputError) or type(error) in (WordkinError, UsageError)):
            raise
        raise type(error)(
            f"{error} The index remembers {as_flags(stored)}; --default-reading sets that aside."
        ) from error


def merged_settings(index: Index, entry: ThesaurusEntry | None, asked: Settings) -> Settings:
    """Return the settings that were chosen for a thesaurus, changed by those asked for now.

    A stored value counts as chosen if the user gave it, or if it is not what they would get without it.
    """
    given = asked.given
    if entry is None or given.get("preset") == "default":
        return asked
    stored = stored_settings(entry.settings)
    implied = settings_for(index, Settings(preset=stored.preset, min_count=stored.min_count)).as_dict()
    implied |= {"preset": Settings.preset, "min_count": Settings.min_count}
    chosen = {
        name: value
        for name, value in stored.given.items()
        if name in entry.facts.get("given", ()) or value != implied[name]
    }
    changes = PRESETS[asked.preset] | given
    outdated = set(changes)
    if given.get("contexts") == "dependency":
        outdated.add("window")
    if "window" in given:
        outdated.add("contexts")
    if changes.get("search", "sash") != "sash":
        outdated.update(name for name in chosen if name.startswith("sash_"))
    if any(name.startswith("sash_") for name in given):
        outdated.add("search")
    if changes.get("rerank") is False:
        outdated.add("model")
    return Settings(**{name: value for name, value in chosen.items() if name not in outdated} | given)
