"""The reading options that an index remembers for `add`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from wordkin.corpus.reports import as_flags
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.options.reading import PATH_OPTIONS, ReadingOptions
from wordkin.reading.files.inputs import BadInputError
from wordkin.reading.notes import Notes
from wordkin.storage.manifest import check_known


def _is_absolute(pattern: str) -> bool:
    return PurePosixPath(pattern).is_absolute() or PureWindowsPath(pattern).is_absolute()


def remembered(reading: ReadingOptions) -> dict[str, Any]:
    """Those that differ from the defaults. Of a path, an index keeps only that there was one."""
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


def recalled_options(index: Index, given: Mapping[str, Any], notes: Notes) -> dict[str, Any]:
    """The remembered options that are not given anew."""
    check_known(index.manifest.reading, ReadingOptions.declared)
    recalled = {name: value for name, value in index.manifest.reading.items() if name not in given}
    for name in recalled.keys() & PATH_OPTIONS:
        del recalled[name]
        flag = as_flags({name: True})
        notes.add(
            "files that the index was built with, and that were not given again (it keeps no path)", flag
        )
    if "metadata" not in given:
        recalled.pop("metadata_key", None)
    return recalled


@contextmanager
def naming_recalled(recalled: Mapping[str, Any]) -> Iterator[None]:
    """An error may come from an option that the user has not typed."""
    try:
        yield
    except WordkinError as error:
        if not recalled or not (
            isinstance(error, BadInputError) or type(error) in (WordkinError, UsageError)
        ):
            raise
        raise type(error)(
            f"{error} The index remembers {as_flags(recalled)}; --default-reading sets that aside."
        ) from error
