"""--name-pattern: metadata from file names, as in '{country}_{session}_{year}'."""

import re

from wordkin.errors import UsageError

_FIELD = re.compile(r"\{([^{}]*)\}")


def split_pattern(pattern: str) -> tuple[list[str], list[str]]:
    """Return the field names of a pattern, and the literal text before, between and after them."""
    pieces = _FIELD.split(pattern)
    fields, literals = [field.strip() for field in pieces[1::2]], pieces[::2]
    if not any(fields) or not all(literals[1:-1]) or set("{}") & set("".join(literals)):
        raise UsageError(
            f"--name-pattern cannot be {pattern!r}. Write field names in braces with something "
            "between them, as in '{country}_{year}'."
        )
    return fields, literals


def match_name(pattern: str, name: str) -> list[tuple[str, str]] | None:
    """Return each field and its value, or None if the name does not fit the pattern."""
    fields, (first, *between, last) = split_pattern(pattern)
    if not (name.startswith(first) and name[len(first) :].endswith(last)):
        return None
    rest = name[len(first) : len(name) - len(last)]
    values = []
    for literal in between:
        value, found, rest = rest.partition(literal)
        if not found:
            return None
        values.append(value)
    return [(field, value) for field, value in zip(fields, [*values, rest], strict=True) if field]
