"""How an option is declared, checked and cited. Plain classes, since dataclasses would slow every start."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from wordkin.errors import UsageError, check_choice, check_range

Value = TypeVar("Value")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


class Option(Generic[Value]):
    """One option. On its class it reads as the default, and on an instance as the value given."""

    def __init__(
        self,
        default: Value,
        help: str,
        kind: type = str,  # bool, int, float, str, tuple for one that repeats, or object for any value
        *,
        limits: tuple[int, int] = (0, 10**15),
        choices: tuple[str, ...] = (),
        metavar: str = "N",
        cited: bool = True,  # whether provenance records it
        local: bool = False,  # it names a file or an address, so no web request may set it
        web_most: int | None = None,  # a lower limit for web requests
    ) -> None:
        self.default, self.help, self.kind, self.limits, self.choices = default, help, kind, limits, choices
        self.metavar, self.cited, self.local, self.web_most = metavar, cited, local, web_most

    def __get__(self, instance: object, owner: type) -> Value:
        return self.default

    def checked(self, name: str, value: Any) -> Any:
        """The value to use. One that repeats becomes a tuple, so an iterator can be read twice."""
        flag = flag_of(name)
        if value is None:
            return self.default
        if self.kind is tuple:
            many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
            return tuple(self._text(flag, item) for item in (value if many else [value]))
        if self.kind is int:
            check_range(flag, value, *self.limits)
        elif self.kind is float and not (isinstance(value, int | float) and math.isfinite(value)):
            raise UsageError(f"{flag} must be a number, not {value!r}.")
        elif self.kind is bool and not (isinstance(value, bool) or value in (0, 1)):
            raise UsageError(f"{name} must be True or False, not {value!r}.")
        elif self.kind is str:
            self._text(flag, value)
        return bool(value) if self.kind is bool else value

    def _text(self, flag: str, value: object) -> object:
        if self.choices:
            check_choice(flag, value, self.choices)
        elif not isinstance(value, str):
            raise UsageError(f"{flag} takes text, not {value!r}.")
        return value


class Options:
    """The checked options of one call. None stands for an option's default."""

    declared: ClassVar[dict[str, Option[Any]]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Option)}
        cls.declared = own | {name: value for name, value in cls.declared.items() if name not in own}

    def __init__(self, **values: Any) -> None:
        for name in values.keys() - self.declared.keys():
            raise TypeError(f"There is no option {name!r}. The options are: {', '.join(self.declared)}.")
        vars(self).update({name: self.declared[name].checked(name, value) for name, value in values.items()})
        self.check()

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> Self:
        """From the `locals()` of a method that takes each option as a keyword."""
        return cls(**{name: arguments[name] for name in cls.declared})

    def check(self) -> None:
        """Refuse options that do not go together."""

    def given(self, *names: str) -> list[str]:
        """The flags of those among these options that differ from their defaults."""
        return [flag_of(name) for name in names if getattr(self, name) != self.declared[name].default]

    def cited(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name, option in self.declared.items() if option.cited}
