"""Dataclasses and cached properties that cost little, for values that users never hold.

A frozen dataclass compiles six methods at import. Dozens would take a sixth of a query's time.
"""

from contextlib import nullcontext
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class")
Value = TypeVar("Value")


def _equal(self: Any, other: object) -> bool:
    return type(other) is type(self) and self._compared() == other._compared()  # type: ignore[attr-defined]


def _shown(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def struct(cls: type[Class]) -> type[Class]:
    """As `dataclass(frozen=True)`, except that only the type checker forbids changes."""
    made: Any = dataclass(cls, eq=False, repr=False)
    names = [each.name for each in fields(made) if each.compare]
    made._compared = lambda self: tuple([getattr(self, name) for name in names])
    made.__eq__, made.__hash__ = _equal, lambda self: hash(self._compared())
    if "__repr__" not in vars(cls):
        made.__repr__ = _shown
    return cls


class unlocked_property(cached_property[Value]):
    """Python 3.11 has one lock for all instances of a cached property, so that threads would take turns."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self.lock = nullcontext()
