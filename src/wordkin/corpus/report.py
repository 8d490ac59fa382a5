"""The report of a command that wrote to an index."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wordkin.corpus.info import Info, as_flags, info_of
from wordkin.indexing.routine_notes import REMARKS
from wordkin.lookup.documents import DOCUMENT
from wordkin.lookup.fields import fields_of
from wordkin.lookup.index import Index
from wordkin.reading.notes import ROUTINE, Notes
from wordkin.results import View, counted
from wordkin.workers.memory_budget import format_size

_TYPES_SHOWN = 12
_EXAMPLES_SHOWN = 5


@dataclass(frozen=True)
class Note:
    """Something that was skipped or noticed while reading."""

    reason: str
    count: int
    examples: tuple[str, ...]

    def _line(self) -> str:
        more = "; ..." if self.count > len(self.examples) else ""
        if len(self.examples) > _EXAMPLES_SHOWN:
            more = f"; --format json names {len(self.examples) - _EXAMPLES_SHOWN:,} more"
        examples = f" ({'; '.join(self.examples[:_EXAMPLES_SHOWN])}{more})" if self.examples else ""
        return f"{self.reason[0].upper()}{self.reason[1:]}: {self.count:,}{examples}"


def _listed(notes: Notes) -> tuple[Note, ...]:
    return tuple(Note(reason, count, tuple(notes.examples[reason])) for reason, count in notes.counts.items())


def _worrying(notes: Notes) -> list[str]:
    return [note._line() for note in _listed(notes) if not note.reason.startswith((*ROUTINE, *REMARKS))]


def _field_warnings(index: Index) -> list[str]:
    """Return the warnings on fields. Markup has many that no one asks for, so of those only ambiguities."""
    return [
        warning
        for field in fields_of(index).values()
        for warning in (field.warnings if DOCUMENT in field.source.kinds else [field.ambiguity(field.format)])
        if warning
    ]


def doubts_of(index: Index, previous: Index, notes: Notes) -> list[str]:
    """Return the warnings that an addition brings, other than that the thesauri are stale."""
    earlier = _field_warnings(previous)
    return _worrying(notes) + [warning for warning in _field_warnings(index) if warning not in earlier]


@dataclass(frozen=True, repr=False, kw_only=True)
class Report(Info):
    """The index as a command left it, and what that command read and built."""

    # A replaced document counts as neither added nor removed, but its words count as both.
    added_documents: int = 0
    added_words: int = 0
    removed_documents: int = 0
    removed_words: int = 0
    replaced_documents: int = 0
    remembered: Mapping[str, Any] = field(default_factory=dict, hash=False)  # reading options that `add` took
    field_types: Mapping[str, str] = field(hash=False)  # of the numbers and dates, with their spelling
    notes: tuple[Note, ...]
    built: str | None = None  # the name of the thesaurus
    refreshed: tuple[str, ...] = ()  # the thesauri rebuilt, since text was removed or replaced
    deleted: tuple[str, ...] = ()  # the thesauri deleted
    seconds: float = field(compare=False)
    _command: str

    def _change(self) -> str:
        added, removed = (
            counted(self.added_documents, "document"),
            counted(self.removed_documents, "document"),
        )
        if self._command == "remove":
            return f"Removed {removed} ({counted(self.removed_words, 'word')}) from"
        if not self.removed_words:
            return f"Added {added} ({counted(self.added_words, 'word')}) to"
        words = f"{counted(self.added_words, 'word')} in, {self.removed_words:,} out"
        replaced = counted(self.replaced_documents, "document")
        emptied = f", removed {self.removed_documents:,}" if self.removed_documents else ""
        return f"Replaced {replaced}{emptied} and added {self.added_documents:,} ({words}) in"

    def _types(self) -> list[str]:
        typed = [f"{name} ({description})" for name, description in self.field_types.items()]
        rest = f" and {len(typed) - _TYPES_SHOWN:,} more" if len(typed) > _TYPES_SHOWN else ""
        return [f"Numbers and dates: {', '.join(typed[:_TYPES_SHOWN])}{rest}."] if typed else []

    def _view(self) -> View:
        took = f"in {self.seconds:,.1f} s"
        lines = [self.thesauri[name]._summary(name) for name in filter(None, [self.built, *self.refreshed])]
        if self._command == "thesaurus" and self.deleted:
            return View(f"Deleted the thesaurus {self.deleted[0]!r} from {self._name}.")
        if self._command == "thesaurus" and self.built:
            lines.append(f"  {as_flags(self.thesauri[self.built].settings)}")
            return View(f"Built a thesaurus in {self._name} {took}.", notes=lines)
        if self._command in ("add", "remove"):
            title, holds = f"{self._change()} {self._name} {took}.", f"It now holds {self._counts()}."
        else:
            title, holds = f"Built {self._name} ({format_size(self.size)}) {took}.", f"Read {self._counts()}."
        if self.refreshed:
            lines.insert(0, "Rebuilt without the old text:")
        recalled = [f"Read as the index was: {as_flags(self.remembered)}"] if self.remembered else []
        return View(
            title,
            notes=[
                holds,
                *recalled,
                *self._metadata(),
                *self._types(),
                *(n._line() for n in self.notes),
                *lines,
            ],
        )


def report_of(
    command: str, index: Index, notes: Notes, started: float, warned: Iterable[str] = (), **facts: Any
) -> Report:
    """Describe the index that a command is about to commit. `facts` are further fields of the report."""
    info = info_of(index)
    warnings = [*warned, *(_worrying(notes) if command == "add" else ()), *info.warnings]
    typed = {}
    if command != "thesaurus":
        warnings += _field_warnings(index)
        typed = {name: field.description for name, field in fields_of(index).items() if field.type != "text"}
    facts |= vars(info) | {"warnings": tuple(dict.fromkeys(warnings))}
    seconds = time.monotonic() - started
    return Report(**facts, field_types=typed, notes=_listed(notes), seconds=seconds, _command=command)
