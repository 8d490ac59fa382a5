"""Resolves XInclude among TEI files, before they are read. Nothing outside a file's source is opened.

A text that a <teiCorpus> includes stays a file of its own, which knows its corpus. Any other included file,
such as a list of persons, is read in its place.
"""

import os
import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from wordkin.options.reading import ReadingOptions
from wordkin.reading.files.decoding import raw_blocks
from wordkin.reading.files.inputs import BadInputError, InputFile
from wordkin.reading.files.opening import open_input
from wordkin.reading.notes import Notes

XINCLUDE = "{http://www.w3.org/2001/XInclude}include"
_DEEPEST = 20

_Key = tuple[str, str | None]


class _Outline(NamedTuple):
    """A file's outermost element and its inclusions. It is also the parser's target that finds them."""

    roots: list[str]
    hrefs: list[str]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if not self.roots:
            self.roots.append(tag.rpartition("}")[2].lower())
        if tag == XINCLUDE and attributes.get("parse", "xml") == "xml" and "xpointer" not in attributes:
            self.hrefs.append(attributes.get("href", ""))

    def close(self) -> None:
        """lxml calls this at the end of the input."""


def _outline(file: InputFile, options: ReadingOptions, archive: ZipFile | None = None) -> _Outline:
    """Outline a file. Only one whose first block names XInclude is parsed to its end."""
    outline = _Outline([], [])
    parser: Any = etree.XMLParser(target=outline, resolve_entities=False, no_network=True, recover=True)
    with suppress(BadInputError, etree.XMLSyntaxError), open_input(file, options, Notes(), archive) as source:
        blocks = raw_blocks(source)  # reading it will name any fault
        first = next(blocks, b"").lstrip()
        if b"/XInclude" in first:
            for block in chain([first], blocks):
                parser.feed(block)
        for start in range(0, len(first), 512):
            if outline.roots:
                break
            parser.feed(first[start : start + 512])
    return outline


def _key(file: InputFile) -> _Key:
    return file.real_path, file.member


class _Resolver:
    def __init__(self, files: Iterable[tuple[InputFile, ZipFile | None]], options: ReadingOptions) -> None:
        self._options, self.listed, self.outlines = options, dict[_Key, InputFile](), dict[_Key, _Outline]()
        for file, archive in files:
            self.listed[_key(file)], self.outlines[_key(file)] = file, _outline(file, options, archive)
        # What takes the place of each listed file that includes others, or is included.
        self.successors: dict[_Key, list[InputFile]] = {}

    def target(self, file: InputFile, href: str) -> InputFile | None:
        """Return the file that an href names, if that is XML and lies in the same source."""

        def moved(path: str) -> str:
            return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(href)))

        source, _, inner = file.source_path.partition("/")
        if ":" in href or "\0" in unquote(href) or moved(file.member or inner).startswith(("/", "../")):
            return None
        found = replace(file, name=moved(file.name or ""), source_path=f"{source}/{moved(inner)}")
        if file.member:
            found = replace(found, member=moved(file.member))
        else:
            path = os.path.normpath(Path(file.path).parent / unquote(href))
            found = replace(found, path=path, real_path=os.path.realpath(path))
            root = os.path.realpath(Path(file.path).parents[inner.count("/")])
            if _key(found) not in self.listed:
                if not Path(found.real_path).is_relative_to(root) or not os.path.isfile(path):  # noqa: PTH113
                    return None
                status, folder = Path(path).stat(), posixpath.dirname(moved(inner)) or source
                found = replace(found, folder=folder, size=status.st_size, mtime_ns=status.st_mtime_ns)
        if _key(found) not in self.outlines:
            self.outlines[_key(found)] = _outline(found, self._options)
        found = self.listed.get(_key(found), replace(found, includes=(), corpus=None))
        return found if self.outlines[_key(found)].roots else None

    def resolved(self, file: InputFile, seen: set[_Key], depth: int = 0) -> list[InputFile]:
        """Return a file with its inclusions, and then those of its texts that are not listed already."""
        outline, inline, texts = self.outlines[_key(file)], [], []
        seen.add(_key(file))
        for href in outline.hrefs if depth < _DEEPEST else ():
            if not (target := self.target(file, href)) or _key(target) in seen:
                continue
            if outline.roots == ["teicorpus"] and self.outlines[_key(target)].roots in (
                ["tei"],
                ["teicorpus"],
            ):
                seen.add(_key(target))
                texts.append((href, target))
            else:
                inline.append((href, self.resolved(target, seen, depth + 1)[0]))
                self.successors[_key(target)] = []
        corpus = replace(file, includes=tuple(inline))
        files = [replace(file, includes=(*inline, *((href, None) for href, _ in texts)))]
        for _, text in texts:
            # Each text is read on its own, so several may include one list of persons.
            is_text = self.outlines[_key(text)].roots == ["tei"]
            own = self.resolved(replace(text, corpus=corpus), {_key(file)} if is_text else seen, depth + 1)
            if _key(text) in self.listed:
                self.successors[_key(text)] = own
            elif not file.in_folder:  # in a folder, --include or --exclude has left it out
                files += own
        return files


def with_includes(
    files: list[InputFile], tei: Iterable[tuple[InputFile, ZipFile | None]], options: ReadingOptions
) -> list[InputFile]:
    """Return the files to read. `tei` has those of them that are TEI, each with any open zip file."""
    resolver = _Resolver(tei, options)
    including = [file for key, file in resolver.listed.items() if resolver.outlines[key].hrefs]
    targets = (
        resolver.target(file, href) for file in including for href in resolver.outlines[_key(file)].hrefs
    )
    included = set(map(_key, filter(None, targets)))
    for file in including:
        if _key(file) not in included:
            resolver.successors[_key(file)] = resolver.resolved(file, set())
    return [each for file in files for each in resolver.successors.get(_key(file), [file])]
