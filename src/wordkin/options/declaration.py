"""How an option is declared and checked. These are plain classes, since dataclasses would slow start-up."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic, Self, TypeVar

from wordkin.errors import UsageError, check_choice, check_range

Value = TypeVar("Value")
Group = TypeVar("Group", bound="Options")

_TYPE_NAMES = {bool: "bool", int: "int", float: "float", str: "str", tuple: "str | Iterable[str]"}


class UnknownOptionError(UsageError, TypeError):
    """A keyword that the command does not take."""


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


class Option(Generic[Value]):
    """One option. On its class it reads as the default, and on an instance as the checked value."""

    def __init__(
        self,
        default: Value,
        help: str,  # ends in "(default: ...)" where the default depends on the index or on other options
        kind: type = str,  # bool, int, float, str, tuple for one that repeats, or object for any value
        *,
        limits: tuple[int, int] = (0, 10**15),
        choices: tuple[str, ...] = (),
        metavar: str = "N",
        accepts: str | None = None,  # the type in Python's signatures, where it is wider than `kind`
        cited: bool = True,  # whether provenance records it
        local: bool = False,  # it names a file or an address, so no web request may set it
        web_most: int | None = None,  # a lower limit for web requests
    ) -> None:
        self.default, self.help, self.kind, self.limits, self.choices = default, help, kind, limits, choices
        self.metavar, self.cited, self.local, self.web_most = metavar, cited, local, web_most
        self.accepts = accepts or _TYPE_NAMES.get(kind, "Any")

    def __get__(self, instance: object, owner: type) -> Value:
        return self.default

    @property
    def has_fixed_default(self) -> bool:
        return "(default" not in self.help

    def checked(self, name: str, value: Any) -> Any:
        """Return the value to use, or raise a UsageError. Iterators are read, as a query may be retried."""
        flag = flag_of(name)
        if self.kind is tuple:
            many = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
            return tuple(self._text(flag, item) for item in (value if many else [value]))
        if self.kind is str:
            return self._text(flag, value)
        if self.kind is bool:
            if value not in (False, True):
                raise UsageError(f"{name} must be True or False, not {value!r}.")
            return bool(value)
        if self.kind is int:
            check_range(flag, value, *self.limits)
        elif self.kind is float and not (isinstance(value, int | float) and math.isfinite(value)):
            raise UsageError(f"{flag} must be a number, not {value!r}.")
        return tuple(value) if isinstance(value, Iterator) else value

    def _text(self, flag: str, value: object) -> str:
        text = os.fspath(value) if isinstance(value, os.PathLike) else value
        if self.choices:
            check_choice(flag, text, self.choices)
        if not isinstance(text, str):
            raise UsageError(f"{flag} takes text, not {value!r}.")
        return str(text)


class Options:
    """The checked options of one call. A subclass declares them as `Option` attributes.

    None stands for an option's default. `given` holds the values that the caller did set.
    """

    heading: ClassVar[str] = ""  # under which --help lists the options that this class itself declares
    declared: ClassVar[dict[str, Option[Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls.declared = {}
        for base in cls.__mro__:
            for name, value in vars(base).items():
                if isinstance(value, Option):
                    cls.declared.setdefault(name, value)

    def __init__(self, **values: Any) -> None:
        declared = self.declared
        for name in values.keys() - declared.keys():
            raise UnknownOptionError(f"There is no option {name!r}. The options are: {', '.join(declared)}.")
        self.given = {
            name: declared[name].checked(name, value) for name, value in values.items() if value is not None
        }
        vars(self).update({name: option.default for name, option in declared.items()} | self.given)
        self.check()

    def check(self) -> None:
        """Refuse options that do not go together. An override calls `super().check()`."""

    def with_values(self, **changes: Any) -> Self:
        return type(self)(**self.given | changes)

    def only(self, group: type[Group]) -> Group:
        """Return those of these options that `group` declares."""
        return group(**{name: value for name, value in self.given.items() if name in group.declared})

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.declared}

    def changed(self) -> dict[str, Any]:
        """Return the values that differ from their defaults."""
        return {name: value for name, value in self.as_dict().items() if value != self.declared[name].default}

    def changed_flags(self, *names: str) -> list[str]:
        """Return the flags of those among the named options that differ from their defaults."""
        return [flag_of(name) for name in names if getattr(self, name) != self.declared[name].default]

    def cited(self) -> dict[str, Any]:
        """Return the values that a result's provenance records."""
        return {name: getattr(self, name) for name, option in self.declared.items() if option.cited}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(tuple([getattr(self, name) for name in self.declared]))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"{type(self).__name__}({values})"
