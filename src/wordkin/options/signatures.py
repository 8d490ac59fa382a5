"""Spells out a function's `**options` in its signature, for help(), notebooks and `inspect`.

Editors and type checkers read the same keywords from `keywords.py`, which `make keywords` writes.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from wordkin.options.declaration import Option, Options

Function = TypeVar("Function", bound=Callable[..., Any])


def type_of(option: Option[Any]) -> str:
    """Return the type of an option's keyword, as source text. None always stands for its default."""
    return "Any" if option.accepts == "Any" else f"{option.accepts} | None"


def takes(options: type[Options]) -> Callable[[Function], Function]:
    """Mark a function whose last parameter holds these options as keywords."""

    def with_signature(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        for name, option in options.declared.items():
            default = option.default if option.has_fixed_default and option.default != () else None
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(name, kind, default=default, annotation=type_of(option)))
        function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return function

    return with_signature
