"""Reads and encodes manifest.json, which lists the files of an index. Replacing it is the only commit."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import field, fields
from pathlib import Path
from typing import Any

import orjson
import xxhash

from wordkin.errors import WordkinError
from wordkin.storage.files import SUFFIX, DamagedIndexError, StoredFile
from wordkin.structs import struct
from wordkin.version import __version__

FORMAT_VERSION = 3
MANIFEST = "manifest.json"
MARKER = "wordkin.lock"
FILE_NAME = re.compile(rf"[a-z]+-[0-9a-f]{{32}}{re.escape(SUFFIX)}")


@struct
class Envelope:
    """The three keys of manifest.json, which are the same in every format."""

    format_version: int
    checksum: str
    index: dict[str, Any]

    def file_names(self) -> set[str]:
        return set(FILE_NAME.findall(orjson.dumps(self.index).decode()))


@struct
class SegmentEntry:
    file: StoredFile
    words: int


@struct
class ThesaurusEntry:
    """A thesaurus's settings and files, and facts about its build."""

    settings: dict[str, Any]
    corpus_hash: str  # of the corpus that it was built from; any other means that it is stale
    facts: dict[str, Any]
    files: dict[str, StoredFile]

    def is_stale(self, manifest: "Manifest") -> bool:
        """Tell whether documents were added since it was built."""
        return self.corpus_hash != manifest.corpus_hash


@struct
class Manifest:
    """One committed state of an index."""

    settings: dict[str, Any]
    corpus_hash: str
    punctuation: int | None  # marks among the tokens of parsed input; raw text has no such count
    sentences: int
    segments: tuple[SegmentEntry, ...]
    documents: StoredFile
    vocabularies: dict[str, StoredFile]
    thesauri: dict[str, ThesaurusEntry] = field(default_factory=dict)
    attributes: tuple[str, ...] = ()  # of tokens, beyond their words, lemmas and parts of speech
    fields: StoredFile | None = None  # the metadata values as numbers and dates
    origins: StoredFile | None = None  # where each document came from; none just after a conversion
    field_types: dict[str, Any] = field(default_factory=dict)  # each field's type, and how it is spelled
    reading: dict[str, Any] = field(default_factory=dict)  # the options that `add` remembers

    def files(self) -> Iterator[StoredFile]:
        yield from (segment.file for segment in self.segments)
        yield self.documents
        yield from filter(None, [self.fields, self.origins])
        yield from self.vocabularies.values()
        for thesaurus in self.thesauri.values():
            yield from thesaurus.files.values()


def check_known(settings: Collection[str], known: Collection[str]) -> None:
    """Refuse settings that only a later version knows, since ignoring them could change the answers."""
    if unknown := [name for name in settings if name not in known]:
        raise WordkinError(
            f"This index was made by a newer wordkin: it has the setting {unknown[0]!r}, which version "
            f"{__version__} lacks. Upgrade wordkin to open it."
        )


def _checksum(content: object) -> str:
    return xxhash.xxh3_128_hexdigest(orjson.dumps(content, option=orjson.OPT_SORT_KEYS))


def encode_manifest(manifest: Manifest) -> bytes:
    content = orjson.loads(orjson.dumps(manifest))
    envelope = Envelope(FORMAT_VERSION, _checksum(content), content)
    return orjson.dumps(envelope, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _file(record: Mapping[str, Any]) -> StoredFile:
    # An index may come from someone else, and must not be able to point outside its folder.
    if not FILE_NAME.fullmatch(record["name"]):
        raise ValueError("not the name of an index file")
    return StoredFile(**record)


def _files(records: Mapping[str, Any]) -> dict[str, StoredFile]:
    return {key: _file(record) for key, record in records.items()}


def _thesaurus(record: dict[str, Any]) -> ThesaurusEntry:
    check_known(record, [known.name for known in fields(ThesaurusEntry)])
    return ThesaurusEntry(record["settings"], record["corpus_hash"], record["facts"], _files(record["files"]))


def _decode(content: dict[str, Any]) -> Manifest:
    check_known(content, [known.name for known in fields(Manifest)])
    decoded: dict[str, Any] = {
        "segments": tuple(SegmentEntry(_file(s["file"]), s["words"]) for s in content["segments"]),
        "documents": _file(content["documents"]),
        "fields": _file(content["fields"]) if content["fields"] else None,
        "origins": _file(content["origins"]) if content["origins"] else None,
        "attributes": tuple(content["attributes"]),
        "vocabularies": _files(content["vocabularies"]),
        "thesauri": {name: _thesaurus(record) for name, record in content["thesauri"].items()},
    }
    return Manifest(**content | decoded)


def _explain_absence(folder: Path) -> str:
    if (folder / MARKER).exists():
        return f"{folder} holds an unfinished build and no {MANIFEST}. Run the build again to resume it."
    problem = "is not a wordkin index" if folder.exists() else "does not exist"
    return f"{folder} {problem}. Make an index with: wordkin build SOURCE --out INDEX"


@contextmanager
def _parsing(folder: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedIndexError(folder / MANIFEST, "is not a readable wordkin manifest") from error


def read_envelope(folder: Path) -> Envelope:
    """Read and verify the manifest of any format up to the current one, without decoding its content."""
    path = folder / MANIFEST
    try:
        content = path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise WordkinError(_explain_absence(folder)) from None
    except OSError as error:
        raise WordkinError(f"Cannot read {path}: {error.strerror}.") from error
    with _parsing(folder):
        whole = orjson.loads(content)
        if whole["format_version"] > FORMAT_VERSION:
            raise WordkinError(
                f"{path} has format version {whole['format_version']}: it was made by a newer wordkin, and "
                f"this one reads up to {FORMAT_VERSION}. Upgrade wordkin to open it."
            )
        envelope = Envelope(**whole)
    if envelope.checksum != _checksum(envelope.index):
        raise DamagedIndexError(path, "does not match its checksum")
    return envelope


def read_manifest(folder: Path) -> Manifest:
    """Read the manifest of an index in the current format."""
    envelope = read_envelope(folder)
    if envelope.format_version != FORMAT_VERSION:
        raise WordkinError(f"{folder} is in format {envelope.format_version}. Open it again to convert it.")
    with _parsing(folder):
        return _decode(envelope.index)
