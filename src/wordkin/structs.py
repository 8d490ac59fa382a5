"""Dataclasses that cost little to define, for values that users never hold.

A frozen dataclass compiles six methods at import. Dozens would take a sixth of a query's time.
"""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class")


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
