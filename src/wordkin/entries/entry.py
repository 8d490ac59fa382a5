"""An entry as its file holds it: senses, each with the lines that define it."""

from dataclasses import dataclass, field
from typing import Literal

from wordkin.errors import UsageError

MAX_NAME = 100
MAX_DEFINITION = 5000

# A line that the user labelled; one that they also pinned as an example; one that only the draft put there.
Role = Literal["line", "example", "draft"]


@dataclass(frozen=True)
class Citation:
    """A use of a term, known by the text of its sentence and not by its position."""

    document: str
    left: str
    match: str
    right: str
    repeat: int = 1  # which one, where its document has the same sentence several times


@dataclass(frozen=True)
class KeptLine:
    role: Role
    citation: Citation


@dataclass(frozen=True)
class KeptSense:
    name: str
    definition: str = ""
    lines: tuple[KeptLine, ...] = ()
    drafted: bool = False  # the user has neither named nor changed it
    removed: int = 0  # labelled lines that `remove` took since the last edit


@dataclass(frozen=True)
class Entry:
    term: str
    pos: str | None
    senses: tuple[KeptSense, ...]
    comments: tuple[str, ...] = field(default=(), compare=False)

    @property
    def key(self) -> tuple[str, str | None]:
        return self.term, self.pos


def one_line(text: str) -> str:
    """Return text as a cell of the file can hold it: each run of white space becomes one space."""
    return " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())


def checked_name(name: str) -> str:
    name = one_line(name)
    if not 0 < len(name) <= MAX_NAME:
        raise UsageError(
            f"A sense's name has 1 to {MAX_NAME} characters, and {name[:40]!r} has {len(name):,}."
        )
    return name


def checked_definition(definition: str) -> str:
    definition = one_line(definition)
    if len(definition) > MAX_DEFINITION:
        raise UsageError(f"A definition has at most {MAX_DEFINITION:,} characters, not {len(definition):,}.")
    return definition
