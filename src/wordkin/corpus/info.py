"""What an index holds, as `info` shows it, and how to cite a result."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields
from types import MappingProxyType
from typing import Any

import numpy as np

from wordkin.errors import UsageError
from wordkin.lookup.documents import Documents
from wordkin.lookup.fields import fields_of
from wordkin.lookup.index import Index
from wordkin.options.words import WordOptions
from wordkin.results import Cell, Result, Table, View, counted
from wordkin.storage.files import check_size
from wordkin.storage.manifest import FORMAT_VERSION, ThesaurusEntry
from wordkin.workers.memory_budget import format_size

_FIELDS_SHOWN = 12
_DUPLICATES_GIVEN = 20  # unless all are asked for


def as_flags(settings: Mapping[str, Any]) -> str:
    """Return settings as they would be typed on the command line."""
    import shlex

    words = []
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            values = value if isinstance(value, list | tuple) else [value]
            words += [f"--{flag} {shlex.quote(str(item))}" for item in values]
    return " ".join(words)


def citation(name: str, result: Result) -> str:
    provenance = getattr(result, "provenance", None)
    if not isinstance(provenance, Mapping):
        raise UsageError(f"Give cite one result of a query, not {type(result).__name__}.")
    settings = {
        key: value for key, value in provenance["settings"].items() if value is not False or key == "rerank"
    }
    return (
        f"wordkin {provenance['version']}; corpus {name}, {counted(provenance['words'], 'word')}, "
        f"hash {provenance['corpus']}; {type(result).__name__.lower()} {as_flags(settings)}"
    )


@dataclass(frozen=True)
class FieldValue:
    value: str
    documents: int
    words: int


@dataclass(frozen=True)
class PartKind:
    """The parts of documents that one tag marks, such as speeches, and the fields that they give."""

    tag: str
    count: int
    fields: tuple[str, ...]

    def _summary(self, most: int) -> str:
        names = ", ".join(self.fields[:most]) + ", ..." * (len(self.fields) > most)
        return f"{self.count:,} <{self.tag}> ({names})"


@dataclass(frozen=True)
class Duplicate:
    """A document that nearly repeats a longer one, or a part of it."""

    document: str
    words: int
    original: str
    original_words: int
    shared: float  # the share of its runs of five words that the original has too, estimated from a sample
    identical: bool


@dataclass(frozen=True)
class ThesaurusInfo:
    terms: int
    contexts: int
    search: str  # the one that ran, where the setting is auto
    recall: float  # against exact search, measured on a sample
    stale: bool
    settings: Mapping[str, Any] = field(hash=False)

    @classmethod
    def of(cls, index: Index, entry: ThesaurusEntry) -> "ThesaurusInfo":
        facts = {name: entry.facts[name] for name in ("terms", "contexts", "search", "recall")}
        return cls(**facts, stale=entry.is_stale(index.manifest), settings=copy.deepcopy(entry.settings))

    def _summary(self, name: str) -> str:
        return (
            f"Thesaurus {name!r}{' (stale)' if self.stale else ''}: {counted(self.terms, 'term')}, "
            f"{counted(self.contexts, self.settings['contexts'] + ' context')}, "
            f"{self.search} search, recall {self.recall:.1%}."
        )

    def _warnings(self, name: str) -> list[str]:
        if self.stale:
            named = "" if name == "default" else f" --name {name}"
            return [
                f"Thesaurus {name!r} lacks the added documents. Refresh it: wordkin thesaurus INDEX{named}"
            ]
        if not self.terms:
            least = counted(self.settings["min_count"], "time")
            return [f"Thesaurus {name!r} is empty: no word occurs {least}. Lower --min-count."]
        return []


@dataclass(frozen=True, repr=False, kw_only=True)
class Info(Result):
    format_version: int
    documents: int
    sentences: int
    words: int
    terms: int  # distinct forms
    lemmas: int | None
    punctuation: int | None  # counted only in input that came as tokens
    parsed: bool
    fields: tuple[str, ...]
    types: Mapping[str, str] = field(hash=False)  # of each field: number, date or text
    parts: tuple[PartKind, ...]
    values: tuple[FieldValue, ...] | None  # of the field that was asked for
    duplicate_count: int
    duplicates: tuple[Duplicate, ...]  # the longest, unless all were asked for
    segments: int
    size: int  # in bytes, with the thesauri
    thesauri: Mapping[str, ThesaurusInfo] = field(hash=False)
    warnings: tuple[str, ...]
    provenance: Mapping[str, Any] = field(hash=False)
    _name: str = field(compare=False)
    _lists_duplicates: bool = field(compare=False)

    def _counts(self) -> str:
        nouns = {"document": self.documents, "sentence": self.sentences, "word": self.words}
        nouns |= {"punctuation mark": self.punctuation} if self.punctuation else {}
        nouns |= {"distinct term": self.terms} | ({"lemma": self.lemmas} if self.lemmas else {})
        return ", ".join(counted(count, noun) for noun, count in nouns.items())

    def _metadata(self, most: int = _FIELDS_SHOWN) -> list[str]:
        rest = len(self.fields) - most
        names = ", ".join(f"{name} ({self.types[name]})" for name in self.fields[:most]) + (
            f" and {rest:,} more" if rest > 0 else ""
        )
        parts = "; ".join(part._summary(most) for part in self.parts[:most]) + "; ..." * (
            len(self.parts) > most
        )
        return [f"Fields for --where: {names}."] * bool(names) + [f"Parts of documents: {parts}."] * bool(
            parts
        )

    def _duplicates_view(self) -> View:
        title = f"{self._name}: {counted(self.duplicate_count, 'near-duplicate document')}."
        rows = [
            (*astuple(each)[:4], "identical" if each.identical else f"{each.shared:.0%}")
            for each in self.duplicates
        ]
        advice = [
            "shared: about how many of a document's runs of five words are also in its original.",
            "Their words count twice. Take one of each pair out with: wordkin remove INDEX ID...",
        ]
        table = Table(("document", "words", "original", "original words", "shared"), rows)
        return View(title, table, advice if rows else (), right_aligned=["shared"])

    def _view(self) -> View:
        if self._lists_duplicates:
            return self._duplicates_view()
        usual = WordOptions().as_dict()
        chosen = {
            name: value for name, value in self.provenance["settings"].items() if value != usual.get(name)
        }
        lines = [f"Word options: {as_flags(chosen)}"] if chosen else []
        lines += self._metadata(len(self.fields))
        if self.duplicate_count:
            lines.append(f"Near-duplicate documents, which --duplicates lists: {self.duplicate_count:,}.")
        lines.append(
            f"{format_size(self.size)} in all; {counted(self.segments, 'segment')}; "
            f"format version {self.format_version}; corpus hash {self.provenance['corpus']}."
        )
        for name, thesaurus in self.thesauri.items():
            lines += [thesaurus._summary(name), f"  {as_flags(thesaurus.settings)}"]
        if not self.thesauri:
            lines.append("No thesaurus yet. Build one with: wordkin thesaurus INDEX")
        return View(f"{self._name}: {self._counts()}.", self._values_table(), lines)

    def _values_table(self) -> Table | None:
        rows = [(value.value, value.documents, value.words) for value in self.values or ()]
        return Table(("value", "documents", "words"), rows) if rows else None

    def _records(self) -> Table:
        """Return one row for each value or duplicate that was asked for, or else for each thesaurus."""
        if self._lists_duplicates:
            return Table([each.name for each in fields(Duplicate)], list(map(astuple, self.duplicates)))
        if table := self._values_table():
            return table
        own = ("format_version", "documents", "sentences", "words", "terms", "lemmas", "segments", "size")
        each = ("thesaurus", "thesaurus_terms", "search", "recall", "stale")
        thesauri: list[Sequence[Cell]] = [
            (name, info.terms, info.search, info.recall, info.stale) for name, info in self.thesauri.items()
        ]
        counts = [getattr(self, name) for name in own]
        return Table((*own, *each), [(*counts, *row) for row in thesauri or [[None] * len(each)]])


def whole(index: Index) -> Index:
    """Return the index, or refuse it if it has lost a file or part of one."""
    for stored in index.manifest.files():
        check_size(index.folder, stored)
    return index


def _field_values(index: Index, name: str) -> tuple[tuple[FieldValue, ...], tuple[str, ...]]:
    from wordkin.counting.groups import grouped
    from wordkin.matching.scope import Scope

    groups = grouped(Scope(index), name)
    return tuple(map(FieldValue, groups.keys, groups.sizes.tolist(), groups.words.tolist())), groups.warnings


def _part_kinds(documents: Documents) -> tuple[PartKind, ...]:
    counts = np.bincount(documents.arrays["structure.kinds"]).tolist() if documents.kinds else []
    return tuple(
        PartKind(
            kind, count, tuple(name for name, source in documents.fields.items() if source.kinds == (kind,))
        )
        for kind, count in zip(documents.kinds, counts, strict=True)
    )


def duplicates_of(documents: Documents, most: int | None) -> tuple[Duplicate, ...]:
    def named(number: int) -> tuple[str, int]:
        return documents.id(number), int(documents.starts[number + 1] - documents.starts[number])

    rows = zip(*(column[:most].tolist() for column in documents.duplicates()), strict=True)
    return tuple(
        Duplicate(*named(repeat), *named(original), percent / 100, identical)
        for repeat, original, percent, identical in rows
    )


def info_of(index: Index, listed_field: str | None = None, lists_duplicates: bool = False) -> Info:
    manifest = index.manifest
    values, doubts = (None, ()) if listed_field is None else _field_values(index, listed_field)
    thesauri = {name: ThesaurusInfo.of(index, entry) for name, entry in sorted(manifest.thesauri.items())}
    return Info(
        format_version=FORMAT_VERSION,
        documents=len(index.documents),
        sentences=manifest.sentences,
        words=index.words,
        terms=len(index.vocabulary("form")),
        lemmas=len(index.vocabulary("lemma")) if index.has_lemmas else None,
        punctuation=manifest.punctuation,
        parsed=index.has_parses,
        fields=tuple(index.documents.fields),
        types=MappingProxyType({name: each.type for name, each in fields_of(index).items()}),
        parts=_part_kinds(index.documents),
        values=values,
        duplicate_count=len(index.documents.duplicates()[0]),
        duplicates=duplicates_of(index.documents, None if lists_duplicates else _DUPLICATES_GIVEN),
        segments=len(manifest.segments),
        size=sum(stored.size for stored in set(manifest.files())),
        thesauri=MappingProxyType(thesauri),
        warnings=(*(warning for name, info in thesauri.items() for warning in info._warnings(name)), *doubts),
        provenance=index.provenance(),
        _name=index.folder.name,
        _lists_duplicates=lists_duplicates,
    )
