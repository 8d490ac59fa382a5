"""Tracks the speeches, divisions and paragraphs that are open in a TEI text, and writes their tags."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from wordkin.reading.documents import Markup
from wordkin.reading.formats.prose.tei_people import Fields, People
from wordkin.reading.formats.structure_tags import pointer_targets, start_tag

_SPEECHES = frozenset({"sp", "u", "speech", "annotationblock", "post"})
_DIVISIONS = frozenset({"div", *(f"div{level}" for level in range(1, 8))})
STRUCTURES = _SPEECHES | _DIVISIONS | {"p", "ab", "lg", "stage"}
# A division of one of these types gives its number to a field of that name.
_NUMBERED = ("volume", "book", "chapter", "canto", "act", "scene")
_LONGEST_LABEL = 200


@dataclass(eq=False)
class _Structure:
    name: str
    depth: int
    attributes: dict[str, str]
    label: str = ""  # the text of its <speaker>
    numbers: Counter[str] = field(default_factory=Counter)  # of the divisions in it so far, by type
    tag: str | None = None  # written when its first word comes; empty if it has no fields

    @property
    def interrupts(self) -> bool:
        """Whether its words are not those of a speech around it."""
        has_speaker = bool(self.label or "who" in self.attributes)
        return self.name == "stage" or (has_speaker and self.name in _SPEECHES)


class OpenStructures:
    """Follows one document. `metadata` is its own, which has its date by the time that its text begins."""

    def __init__(self, people: People, metadata: Fields) -> None:
        self._people, self._metadata = people, metadata
        self._open = [_Structure("", 0, {}, tag="")]
        self._written: list[_Structure] = []
        self._details: dict[str, Fields] = {}
        self._changed = False

    def open(self, name: str, attributes: Mapping[str, str], depth: int) -> None:
        values = {key.rpartition("}")[2]: value.strip() for key, value in attributes.items()}
        if name in _DIVISIONS and (kind := values.get("type", "").lower()) in _NUMBERED:
            self._open[-1].numbers[kind] += 1
            values[kind] = values.get("n") or str(self._open[-1].numbers[kind])
        if name == "stage":
            values = {"stage": values.get("type") or "direction"}
        self._open.append(_Structure(name, depth, values))
        self._changed = True

    def close(self, depth: int) -> None:
        if self._open[-1].depth == depth:
            self._open.pop()
            self._changed = True

    def add_label(self, text: str) -> None:
        self._open[-1].label = (self._open[-1].label + text)[:_LONGEST_LABEL]

    def changes(self) -> Markup:
        """Return the tags that must stand before the next word."""
        if not self._changed:
            return ()
        last = max((each.depth for each in self._open if each.interrupts), default=0)
        holding = (each for each in self._open if each.depth >= last or each.name not in _SPEECHES)
        before, self._written, self._changed = self._written, list(filter(self._tag, holding)), False
        same = 0
        while same < min(len(before), len(self._written)) and before[same] is self._written[same]:
            same += 1
        return (*(f"</{each.name}>" for each in before[same:][::-1]), *map(self._tag, self._written[same:]))

    def _tag(self, structure: _Structure) -> str:
        if structure.tag is None:
            fields = [pair for pair in dict.fromkeys(self._fields(structure)) if pair[1]]
            structure.tag = start_tag(structure.name, fields) if fields else ""
        return structure.tag

    def _fields(self, structure: _Structure) -> Iterator[tuple[str, str]]:
        own = structure.attributes
        for name, value in own.items():
            if name != "who":
                listed = value.split() if name == "ana" or value.startswith("#") else [value]
                yield from ((name, each.removeprefix("#")) for each in listed)
        for speaker in self._speakers(own.get("who") or structure.label.strip().rstrip(".:")):
            if speaker not in self._details:
                self._details[speaker] = self._people.details(speaker, dict(self._metadata).get("date", ""))
            yield "who", speaker
            yield from (pair for pair in self._details[speaker] if pair[0] not in own)

    def _speakers(self, who: str) -> list[str]:
        """Split pointers, and the bare ids of TEI P4, but not a name such as "First Witch"."""
        return who.split() if all(name in self._people for name in who.split()) else pointer_targets(who)
