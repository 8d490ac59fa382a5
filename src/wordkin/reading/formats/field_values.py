"""Turns the values of any record into metadata: pairs of a field and a string."""

import datetime
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

import numpy as np

from wordkin.reading import limits
from wordkin.reading.files.decoding import without_surrogates
from wordkin.reading.files.inputs import BadRecordError

# How Python, NumPy and pandas print their objects for a missing value. The same strings are values.
_MISSING_OBJECTS = frozenset({"nan", "NaN", "NaT", "<NA>"})
_NUMPY_VALUES = (np.ndarray, np.bool_)
_COLLECTIONS = (list, tuple, set, frozenset)
_TIMES = (datetime.date, datetime.time)
TOO_DEEP = f"values are nested deeper than the limit of {limits.MAX_JSON_DEPTH}"


def flatten(fields: Iterable[tuple[object, object]]) -> list[tuple[str, str]]:
    """Return a pair for each filled value. A list repeats its field, and nested names are joined by dots."""
    pairs: list[tuple[str, str]] = []
    for name, value in fields:
        if field := as_string(name):
            _add(pairs, field, value, 1)
    return pairs


def as_string(value: object) -> str:
    """Convert a single value to a string. A missing value gives ""."""
    if isinstance(value, str):
        return without_surrogates(value).strip()
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace").strip()
    text = value.isoformat() if isinstance(value, _TIMES) else str(value)
    return "" if text in _MISSING_OBJECTS else without_surrogates(text)


@lru_cache(1 << 14)
def is_kept(field: str, keep: tuple[str, ...], drop: tuple[str, ...]) -> bool:
    """Whether --keep-field and --drop-field let a field through. A name covers the fields nested in it."""
    name = field.casefold()

    def fits(patterns: tuple[str, ...]) -> bool:
        globs = (pattern.strip().casefold().replace("[", "[[]") for pattern in patterns)
        return any(fnmatchcase(name, glob) or fnmatchcase(name, f"{glob}.*") for glob in globs)

    return (not keep or fits(keep)) and not fits(drop)


def _add(pairs: list[tuple[str, str]], field: str, value: object, depth: int) -> None:
    if depth > limits.MAX_JSON_DEPTH:
        raise BadRecordError(TOO_DEEP)
    if isinstance(value, _NUMPY_VALUES):  # `tolist` would turn times into counts of nanoseconds
        value = list(value.flat) if value.ndim else value.item()
    if isinstance(value, _COLLECTIONS):
        for item in value if isinstance(value, list | tuple) else sorted(value, key=str):
            _add(pairs, field, item, depth + 1)
    elif not isinstance(value, str) and isinstance(value, Mapping):
        for name, item in value.items():
            _add(pairs, f"{field}.{as_string(name)}", item, depth + 1)
    elif text := as_string(value):
        if len(pairs) == limits.MAX_METADATA_VALUES:
            raise BadRecordError(f"there are more metadata values than the limit of {len(pairs):,}")
        pairs.append((field, text))


def may_be_rounded(value: object) -> bool:
    """Tell whether a value holds a float that orjson may have rounded from an integer past 64 bits."""
    if isinstance(value, dict | list):
        return any(map(may_be_rounded, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and abs(value) >= 2**63
