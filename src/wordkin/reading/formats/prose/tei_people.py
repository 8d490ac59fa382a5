"""Reads what TEI's lists of persons, organizations and roles say about each speaker."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element, TreeBuilder

from wordkin.reading.formats.prose.tei_header import normalized_date

_ENTRIES = ("person", "persongrp", "role", "org")
_TRAITS = ("sex", "gender", "age", "occupation", "education", "nationality", "residence", "faith")
_PARTY_ROLES = ("politicalParty", "party", "parliamentaryGroup")  # the first that a speaker has counts
_ISO_DATE = re.compile(r"(?<!\d)\d{4}(?:-\d\d){0,2}(?!\d)")
_LONGEST_VALUE = 1_000

Fields = list[tuple[str, str]]


class People:
    """The entries of one header, by id. They hide those of the corpus around it."""

    def __init__(self, outer: "People | None" = None) -> None:
        self._entries: ChainMap[str, Element] = outer._entries.new_child() if outer else ChainMap()
        self._builder, self._depth = TreeBuilder(), 0

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        if self._depth or name in _ENTRIES:
            self._depth += 1
            self._builder.start(name, {key.rpartition("}")[2]: value for key, value in attributes.items()})

    def data(self, text: str) -> None:
        if self._depth:
            self._builder.data(text)

    def end(self, name: str) -> None:
        if self._depth:
            element, self._depth = self._builder.end(name), self._depth - 1
            if name in _ENTRIES and "id" in element.attrib:
                self._entries[element.attrib["id"]] = element
            self._builder = self._builder if self._depth else TreeBuilder()

    def details(self, speaker: str, date: str) -> Fields:
        """Return a speaker's fields, as they stood at the date of a text."""
        if (person := self._entries.get(speaker)) is None:
            return []
        if person.tag == "role":
            return [("name", _text(person))]
        days = _ISO_DATE.findall(date)
        fields = [("name", _name(person, ("persname", "name"), days))]
        fields += [(name, person.get(name, "")) for name in (*_TRAITS, "role")]
        for child in person:
            if child.tag in ("birth", "death"):
                dated = [normalized_date(each.attrib) for each in (child, *child.iter("date"))]
                fields.append((child.tag, next(filter(None, dated), "") or _text(child.find("date"), child)))
            elif child.tag in _TRAITS and _holds(child, days):
                fields.append((child.tag, child.get("value") or _text(child)))
            elif child.tag in ("trait", "state") and _holds(child, days):
                name = re.sub(r"\W", "_", child.get("type") or child.tag)
                fields.append((name, _text(child.find("desc"), child) or child.get("key", "")))
        return [*fields, *self._affiliations(person, days)]

    def _affiliations(self, person: Element, days: list[str]) -> Iterator[tuple[str, str]]:
        parties: dict[str, Fields] = {role: [] for role in _PARTY_ROLES}
        for affiliation in person.findall("affiliation"):
            if not _holds(affiliation, days):
                continue
            pointers = (each.get("ref") or each.get("key") for each in affiliation.iter())
            target = next(filter(None, pointers), "").rpartition("#")[2]
            org = self._entries.get(target, affiliation)
            short = next((_text(each) for each in org if each.get("full") in ("abb", "init")), "")
            name = _name(org, ("orgname", "name"), days) or _text(affiliation) or target
            yield "affiliation", name
            roles = [org.get("role"), org.get("type"), target.partition(".")[0] * (org is affiliation)]
            if role := next((role for role in roles if role in parties), None):
                parties[role] += [("party", short or name), ("party_name", name)]
        yield from next(filter(None, parties.values()), [])


def _text(element: Element | None, otherwise: Element | None = None) -> str:
    element = otherwise if element is None else element
    return "" if element is None else " ".join(" ".join(element.itertext()).split())[:_LONGEST_VALUE]


def _name(entry: Element, tags: tuple[str, ...], days: list[str]) -> str:
    """Return the first name that holds on those days, a full one if there is any."""
    names = [child for child in entry if child.tag in tags]
    names.sort(key=lambda name: (not _holds(name, days), name.get("full", "yes") != "yes"))
    return _text(names[0]) if names else ""


def _holds(element: Element, days: list[str]) -> bool:
    """Tell whether an element's period meets a text's first to last day. A year or month is all its days."""
    when = element.get("when", "") if element.tag == "affiliation" else ""
    start = element.get("from") or element.get("notBefore") or when
    stop = element.get("to") or element.get("notAfter") or when
    return not days or (start <= f"{days[-1]}~" and days[0] <= f"{stop}~")
