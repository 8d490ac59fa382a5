"""DMLex 1.0 as JSON, with its modules for controlled values, linking and annotation."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, BinaryIO

import orjson

from wordkin.exporting.dictionary import (
    DRAFTED,
    DRAFTED_MEANS,
    TITLE,
    Dictionary,
    DictionaryEntry,
    DictionarySense,
    Example,
    choose_entries,
    id_key,
)
from wordkin.exporting.formats import Format
from wordkin.exporting.sense_synonyms import Link

Json = dict[str, Any]

_STUB = "stub"
_LABELS = {DRAFTED: DRAFTED_MEANS, _STUB: "Only named as a synonym or a collocate in another entry."}
# A relation can bear no label, so its type tells whether it is drafted. By role, and by whether drafted:
_RELATIONS = {
    ("synonym", False): "synonyms",
    ("synonym", True): "drafted synonyms",
    ("collocate", True): "drafted collocates",
}


def _object(**properties: object) -> Json:
    """Return the properties that have a value. DMLex allows no empty string."""
    return {name: value for name, value in properties.items() if value}


def _example(example: Example) -> Json:
    start = len(example.left)  # in code points, as DMLex counts
    return _object(
        text=example.text,
        sourceIdentity=example.document,
        sourceElaboration=", ".join([*example.source.values(), f"sentence {example.sentence}"]),
        labels=[DRAFTED] * example.drafted,
        headwordMarkers=[{"startIndex": start, "endIndex": start + len(example.match)}],
    )


def _sense(sense: DictionarySense, sense_id: str) -> Json:
    return _object(
        id=sense_id,
        indicator=sense.name,
        labels=[DRAFTED] * sense.drafted,
        definitions=[{"text": sense.definition}] * bool(sense.definition),
        examples=list(map(_example, sense.examples)),
    )


def _entry(entry: DictionaryEntry) -> Json:
    return _object(
        id=entry.id,
        headword=entry.headword,
        partsOfSpeech=entry.parts_of_speech,
        labels=[DRAFTED] * entry.drafted,
        senses=[_sense(sense, entry.sense_id(number)) for number, sense in enumerate(entry.senses, 1)],
    )


def _link_lists(dictionary: Dictionary) -> Iterator[tuple[str, str, tuple[Link, ...]]]:
    """Yield the id of an entry or a sense, a role, and the words that have this role for it."""
    for entry in dictionary.entries:
        yield entry.id, "synonym", entry.synonyms
        for number, sense in enumerate(entry.senses, 1):
            yield entry.sense_id(number), "synonym", sense.synonyms
            yield entry.sense_id(number), "collocate", sense.collocates


def _ref(dictionary: Dictionary, link: Link) -> str:
    return dictionary.target(link) or f"{_STUB}.{id_key(link.text, link.pos)}"


def _stubs(dictionary: Dictionary) -> list[Json]:
    """Return a bare entry for each linked word that has no entry, since a relation can only refer to ids."""
    links = (link for _, _, links in _link_lists(dictionary) for link in links)
    missing = {_ref(dictionary, link): link for link in links if not dictionary.target(link)}
    return [
        _object(id=ref, headword=link.text, partsOfSpeech=[link.pos] * bool(link.pos), labels=[_STUB])
        for ref, link in sorted(missing.items())
    ]


def _relations(dictionary: Dictionary) -> Iterator[Json]:
    for owner, role, links in _link_lists(dictionary):
        for drafted in sorted({link.drafted for link in links}):
            members = [
                {"ref": _ref(dictionary, link), "role": role} for link in links if link.drafted == drafted
            ]
            yield {
                "type": _RELATIONS[role, drafted],
                "members": [{"ref": owner, "role": "headword"}, *members],
            }


def _relation_type(role: str, drafted: bool) -> Json:
    return {
        "type": _RELATIONS[role, drafted],
        "scopeRestriction": "sameResource",
        "description": DRAFTED_MEANS if drafted else "Accepted in review.",
        "memberTypes": [
            {"role": "headword", "type": "sense", "max": 1, "hint": "navigate"},
            {"role": "headword", "type": "entry", "max": 1, "hint": "navigate"},
            {"role": role, "type": "entry", "min": 1, "hint": "navigate"},
        ],
    }


def _number_homographs(entries: list[Json]) -> None:
    totals, seen = Counter(entry["headword"] for entry in entries), Counter[str]()
    for entry in entries:
        if totals[entry["headword"]] > 1:
            seen[entry["headword"]] += 1
            entry["homographNumber"] = str(seen[entry["headword"]])


def write(dictionary: Dictionary, file: BinaryIO) -> None:
    entries = [*map(_entry, dictionary.entries), *_stubs(dictionary)]
    _number_homographs(entries)
    resource = _object(
        title=TITLE,
        langCode=dictionary.language,
        entries=entries,
        relations=list(_relations(dictionary)),
        labelTags=[{"tag": tag, "description": meaning} for tag, meaning in _LABELS.items()],
        relationTypes=[_relation_type(*key) for key in _RELATIONS],
    )
    file.write(orjson.dumps(resource, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


FORMAT = Format((".json",), write, choose=choose_entries, has_language=True)
