"""The edits of an entry. Naming, merging, splitting and moving a line all change which lines a sense has."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from wordkin.arrays import Array, locate
from wordkin.entries.citations import UseFinder
from wordkin.entries.entry import Entry, KeptLine, KeptSense, Role, checked_definition, checked_name
from wordkin.errors import UsageError, WordkinError
from wordkin.options.senses import MAX_SENSES
from wordkin.similarity.senses.inventory import Inventory, sense_number
from wordkin.similarity.senses.listing import sense_neighbors

_NAMES_TRIED = 5


class Editor:
    """Changes one entry, step by step. A sense goes by its name or its number; `entry()` gives the result."""

    def __init__(self, entry: Entry, finder: UseFinder) -> None:
        self._entry, self._finder = entry, finder
        self._senses = [replace(sense, removed=0) for sense in entry.senses]

    def entry(self) -> Entry:
        return replace(self._entry, senses=tuple(self._senses))

    @property
    def names(self) -> list[str]:
        return [sense.name for sense in self._senses]

    def _place(self, sense: int | str) -> int:
        return sense_number(self.names, sense, self._entry.term) - 1

    def _is_taken(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.names)

    def _add(self, sense: KeptSense) -> None:
        if len(self._senses) == MAX_SENSES:
            raise WordkinError(f"An entry has at most {MAX_SENSES} senses. Merge some, or check their names.")
        self._senses.append(sense)

    def _drafted_lines(self, starts: Array) -> tuple[KeptLine, ...]:
        uses = locate(self._finder.every.starts, starts)
        return tuple(KeptLine("draft", self._finder.cite(use)) for use in uses[uses >= 0].tolist())

    def _free_name(self, wanted: Iterable[str]) -> str:
        spare = (f"sense {number}" for number in count(len(self._senses) + 1))
        words = (name for name in wanted if not name.isdecimal())
        return next(name for names in (words, spare) for name in names if not self._is_taken(name))

    def add_drafts(self, draft: Inventory) -> None:
        """Add the drafted senses, each named for its nearest neighbor and held in place by typical lines."""
        for number in range(1, len(draft) + 1):
            neighbors = (neighbor.term for neighbor in sense_neighbors(draft, number, _NAMES_TRIED))
            name = self._free_name([own] if (own := draft.names[number - 1]) else neighbors)
            self._add(KeptSense(name, lines=self._drafted_lines(draft.typical_uses(number)), drafted=True))

    def add_sense(self, name: str) -> str:
        """Add a sense unless the entry has one of this name, and return the name."""
        if not self._is_taken(name := checked_name(name)):
            self._add(KeptSense(name))
        return name

    def drop(self, sense: int | str) -> None:
        del self._senses[self._place(sense)]

    def rename(self, sense: int | str, name: str) -> None:
        place, name = self._place(sense), checked_name(name)
        if self._is_taken(name) and self._place(name) != place:
            raise UsageError(f"There is a sense {name!r} already. Merge the two, or choose another name.")
        self._senses[place] = replace(self._senses[place], name=name, drafted=False)

    def define(self, sense: int | str, definition: str) -> None:
        place = self._place(sense)
        self._senses[place] = replace(
            self._senses[place], definition=checked_definition(definition), drafted=False
        )

    def merge(self, sense: int | str, into: int | str) -> None:
        """Give one sense's lines to another. Both definitions stay, joined."""
        source, target = self._place(sense), self._place(into)
        if source == target:
            raise UsageError("A sense cannot be merged with itself.")
        one, other = self._senses[target], self._senses[source]
        definition = checked_definition("; ".join(filter(None, [one.definition, other.definition])))
        self._senses[target] = KeptSense(one.name, definition, one.lines + other.lines)
        del self._senses[source]

    def split(self, sense: int | str, inventory: Inventory) -> None:
        """Draft the two parts of a sense. Its labelled lines stay, and the other part becomes a new sense."""
        place = self._place(sense)
        staying, leaving = inventory.halves(place + 1)
        own = tuple(line for line in self._senses[place].lines if line.role != "draft")
        self._senses[place] = replace(self._senses[place], lines=own + self._drafted_lines(staying))
        self._add(KeptSense(self._free_name([]), lines=self._drafted_lines(leaving), drafted=True))

    def label(self, uses: Sequence[int], sense: int | str, pinned: bool | None = None) -> None:
        """Give some uses to a sense, and take them from any other. `pinned` None leaves a pin as it is."""
        place = self._place(sense)
        roles: dict[int, Role] = dict.fromkeys(uses, "example" if pinned else "line")
        for at, each in enumerate(self._senses):
            others = []
            for line in each.lines:
                if (use := self._finder.find(line.citation)) is None or use not in roles:
                    others.append(line)
                elif line.role == "example" and pinned is None:
                    roles[use] = "example"
            self._senses[at] = replace(each, lines=tuple(others))
        lines = tuple(KeptLine(role, self._finder.cite(use)) for use, role in roles.items())
        self._senses[place] = replace(
            self._senses[place], lines=self._senses[place].lines + lines, drafted=False
        )
