"""Any record's values as (field, string) pairs."""

import datetime
from collections.abc import Iterable, Mapping

from wordkin.reading import limits
from wordkin.reading.files.decoding import without_surrogates
from wordkin.reading.files.inputs import BadRecordError

MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL"})
TOO_DEEP = f"values are nested deeper than the limit of {limits.MAX_JSON_DEPTH}"


def flatten(fields: Iterable[tuple[object, object]]) -> list[tuple[str, str]]:
    """Lists repeat their field, nested objects join names with dots, and missing values are left out."""
    pairs: list[tuple[str, str]] = []
    for name, value in fields:
        if field := as_string(name):
            _add(pairs, field, value, 1)
    return pairs


def as_string(value: object) -> str:
    if isinstance(value, str):
        return without_surrogates(value).strip()
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode("utf-8", "replace").strip()
    return without_surrogates(str(value))


def _add(pairs: list[tuple[str, str]], field: str, value: object, depth: int) -> None:
    if depth > limits.MAX_JSON_DEPTH:
        raise BadRecordError(TOO_DEEP)
    if not isinstance(value, str) and hasattr(value, "tolist"):  # NumPy's arrays and scalars
        value = value.tolist()
    if isinstance(value, list | tuple | set | frozenset):
        for item in value if isinstance(value, list | tuple) else sorted(value, key=str):
            _add(pairs, field, item, depth + 1)
    elif not isinstance(value, str) and isinstance(value, Mapping):
        for name, item in value.items():
            _add(pairs, f"{field}.{as_string(name)}", item, depth + 1)
    elif (text := as_string(value)) not in MISSING:
        if len(pairs) == limits.MAX_METADATA_VALUES:
            raise BadRecordError(f"there are more metadata values than the limit of {len(pairs):,}")
        pairs.append((field, text))


def may_be_rounded(value: object) -> bool:
    """orjson makes a float of a whole number past 64 bits."""
    if isinstance(value, dict | list):
        return any(map(may_be_rounded, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and abs(value) >= 2**63
