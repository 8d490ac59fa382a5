"""The syntax tree of a CQL pattern. A `place` is an offset in its text, for messages."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from wordkin.errors import PatternError
from wordkin.matching.patterns.values import Value
from wordkin.structs import struct


@struct
class Has:
    attribute: str
    value: Value
    place: int


@struct
class Not:
    test: "Test"


@struct
class AllOf:
    tests: tuple["Test", ...]  # without any, every token passes


@struct
class AnyOf:
    tests: tuple["Test", ...]


Test = Has | Not | AllOf | AnyOf


@struct
class Token:
    test: Test
    label: str | None = None


@struct
class Border:
    """The start or the end of a sentence."""

    opens: bool


@struct
class Chain:
    nodes: tuple["Node", ...]


@struct
class Either:
    nodes: tuple["Node", ...]


@struct
class Repeat:
    node: "Node"
    least: int
    most: float  # infinite for * and +


Node = Token | Border | Chain | Either | Repeat


class Reference(NamedTuple):
    label: str
    attribute: str
    place: int


class Constraint(NamedTuple):
    """A condition on two labeled tokens."""

    first: Reference
    second: Reference
    equal: bool


@struct
class Pattern:
    text: str
    root: Chain
    constraints: tuple[Constraint, ...]
    in_sentence: bool

    def error(self, cause: str, place: int = 0) -> PatternError:
        return PatternError(cause, self.text, place)


def lengths(node: Node) -> tuple[int, float]:
    """Return the fewest tokens that a node matches, and the most."""
    match node:
        case Token():
            return 1, 1
        case Border():
            return 0, 0
        case Repeat(inner, least, most):
            shortest, longest = lengths(inner)
            return shortest * least, longest * most if longest and most else 0
    fewest, most_of_each = zip(*map(lengths, node.nodes), strict=True)
    return (sum(fewest), sum(most_of_each)) if isinstance(node, Chain) else (min(fewest), max(most_of_each))


def is_optional(node: Node) -> bool:
    """Tell whether a node can always be skipped."""
    match node:
        case Token() | Border():
            return False
        case Repeat(inner, least):
            return not least or is_optional(inner)
    return (all if isinstance(node, Chain) else any)(map(is_optional, node.nodes))


def steps_in(node: Node) -> int:
    """Return how many passes over the tokens a node takes, with its repetitions written out."""
    match node:
        case Token() | Border():
            return 1
        case Repeat(inner, least, most):
            return steps_in(inner) * (least + 2 if math.isinf(most) else int(most))
    return sum(map(steps_in, node.nodes))


def walk(part: Node | Test) -> Iterator[Node | Test]:
    """Yield a node or a test, and all its descendants."""
    yield part
    match part:
        case Token(inner) | Not(inner) | Repeat(inner):
            yield from walk(inner)
        case Chain(parts) | Either(parts) | AllOf(parts) | AnyOf(parts):
            for each in parts:
                yield from walk(each)
