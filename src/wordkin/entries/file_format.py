"""Reads and writes the text of an entries file, which docs/format.md describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import cast, get_args

from wordkin.entries.entry import Citation, Entry, KeptLine, KeptSense, Role, checked_definition, checked_name
from wordkin.errors import UsageError, WordkinError
from wordkin.options.senses import MAX_SENSES

VERSION = 1
_FIRST_ROW = "wordkin entries"
_COUNT = re.compile(r"[1-9][0-9]{0,8}")
# The least and the most cells that follow each keyword.
_CELLS = {"entry": (1, 2), "sense": (1, 2), "definition": (0, 1), "removed": (1, 1)}
_CELLS |= dict.fromkeys(get_args(Role), (3, 5))


@dataclass
class Entries:
    """The entries of a file by term and part of speech, and the comments above the first."""

    by_key: dict[tuple[str, str | None], Entry] = field(default_factory=dict)
    comments: list[str] = field(default_factory=list)


def _count(cell: str) -> int:
    if not _COUNT.fullmatch(cell):
        raise UsageError(f"{cell[:40]!r} is no count.")
    return int(cell)


def _with_row(sense: KeptSense, keyword: str, cells: list[str]) -> KeptSense:
    if keyword == "definition":
        if sense.definition:
            raise UsageError(f"The sense {sense.name!r} has a definition already.")
        return replace(sense, definition=checked_definition("".join(cells)), drafted=False)
    return replace(sense, removed=_count(cells[0]))


class _Parser:
    def __init__(self) -> None:
        self.entries, self._started = Entries(), False
        self._key: tuple[str, str | None] | None = None
        self._senses: list[tuple[KeptSense, list[KeptLine]]] = []
        self._comments = self.entries.comments

    def read(self, line: str) -> None:
        if line.lstrip().startswith("#"):
            self._comments.append(line.strip())
            return
        # The spaces around a match belong to its sentence, so only the other cells are stripped.
        keyword, *cells = line.strip().split("\t")
        keyword = keyword.strip().lower()
        if not self._started:
            self._start(keyword, cells)
        elif keyword not in _CELLS:
            raise UsageError(f"A row starts with one of {', '.join(_CELLS)}, and then a tab.")
        elif not _CELLS[keyword][0] <= len(cells) <= _CELLS[keyword][1]:
            raise UsageError(f"{keyword!r} is followed by {len(cells)} cells, which is too many or too few.")
        elif keyword == "entry":
            self._open_entry(cells[0].strip(), "".join(cells[1:]).strip() or None)
        elif keyword == "sense":
            self._open_sense(checked_name(cells[0]), "".join(cells[1:]).strip())
        elif not self._senses:
            raise UsageError(f"{keyword!r} belongs to a sense, and there is none above it.")
        elif keyword in get_args(Role):
            document, left, match, right, repeat = [*cells, "", ""][:5]
            citation = Citation(document.strip(), left, match, right, _count(repeat.strip() or "1"))
            self._senses[-1][1].append(KeptLine(cast(Role, keyword), citation))
        else:
            sense, lines = self._senses[-1]
            self._senses[-1] = _with_row(sense, keyword, [cell.strip() for cell in cells]), lines

    def _start(self, keyword: str, cells: list[str]) -> None:
        if keyword != _FIRST_ROW or len(cells) != 1:
            raise UsageError(f"An entries file starts with {_FIRST_ROW!r}, a tab and its version.")
        if _count(cells[0].strip()) > VERSION:
            raise UsageError("A newer wordkin wrote this file. Upgrade wordkin to read it.")
        self._started = True

    def _open_entry(self, term: str, pos: str | None) -> None:
        self.close_entry()
        if (term, pos) in self.entries.by_key:
            raise UsageError(f"{term!r} has an entry already.")
        self._key, self._senses, self._comments = (term, pos), [], []

    def _open_sense(self, name: str, mark: str) -> None:
        if self._key is None:
            raise UsageError("A sense belongs to an entry, and there is none above it.")
        if mark not in ("", "drafted"):
            raise UsageError(f"Only 'drafted' may follow a sense's name, not {mark[:40]!r}.")
        if any(sense.name.casefold() == name.casefold() for sense, _ in self._senses):
            raise UsageError(f"The entry has a sense {name!r} already.")
        if len(self._senses) == MAX_SENSES:
            raise UsageError(f"An entry has at most {MAX_SENSES} senses.")
        self._senses.append((KeptSense(name, drafted=bool(mark)), []))

    def close_entry(self) -> None:
        if self._key is not None:
            if not self._senses:
                raise UsageError(f"The entry for {self._key[0]!r}, which ends here, has no sense.")
            senses = tuple(replace(sense, lines=tuple(lines)) for sense, lines in self._senses)
            self.entries.by_key[self._key] = Entry(*self._key, senses, tuple(self._comments))


def parse_entries(text: str, label: str) -> Entries:
    """Return the entries in a file's text. A faulty row is an error that gives its line number."""
    parser, number = _Parser(), 0
    try:
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff").rstrip()), 1):  # noqa: B007
            if line.strip():
                parser.read(line)
        parser.close_entry()
    except UsageError as error:
        raise WordkinError(f"{label}, line {number}: {error} Mend it; the file is left as it is.") from None
    return parser.entries


def _rows(entry: Entry) -> Iterator[tuple[str, ...]]:
    yield "entry", entry.term, entry.pos or ""
    yield from ((comment,) for comment in entry.comments)
    for sense in entry.senses:
        yield "  sense", sense.name, "drafted" * sense.drafted
        if sense.definition:
            yield "    definition", sense.definition
        if sense.removed:
            yield "    removed", str(sense.removed)
        for line in sense.lines:
            cited = line.citation
            repeat = str(cited.repeat) * (cited.repeat > 1)
            yield f"    {line.role}", cited.document, cited.left, cited.match, cited.right, repeat


def format_entries(entries: Entries) -> str:
    """Return the text of a file. Entries are sorted, so that two people's edits merge in version control."""
    lines = [f"{_FIRST_ROW}\t{VERSION}", *entries.comments]
    for entry in sorted(entries.by_key.values(), key=lambda entry: (entry.term, entry.pos or "")):
        lines += ["", *("\t".join(row).rstrip("\t") for row in _rows(entry))]
    return "\n".join(lines) + "\n"
