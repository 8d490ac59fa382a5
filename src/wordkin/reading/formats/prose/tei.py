"""TEI XML: the running text of each body, as the TEI guidelines define it."""

import html.entities
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from lxml import etree

from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.files.decoding import is_utf8, raw_blocks, text_blocks
from wordkin.reading.files.inputs import BadInputError, BadRecordError, Input, InputFile
from wordkin.reading.files.opening import open_input
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.misnamed_files import refusing_token_rows
from wordkin.reading.formats.passages import Heading, document_passages
from wordkin.reading.formats.prose.markup import Collector, collect
from wordkin.reading.formats.prose.tei_header import Header
from wordkin.reading.formats.prose.tei_includes import XINCLUDE
from wordkin.reading.formats.prose.tei_people import People
from wordkin.reading.formats.prose.tei_structures import STRUCTURES, OpenStructures
from wordkin.reading.notes import Notes


def _names(listed: str) -> frozenset[str]:
    return frozenset(listed.lower().split())


_DOCUMENTS = _names("TEI TEI.2")
_BLOCKS = _names(
    """ab address addrLine annotationBlock argument body byline camera caption castItem castList cell closer
    dateline def div div1 div2 div3 div4 div5 div6 div7 docAuthor docDate docImprint docTitle entry epigraph
    figure floatingText head item label lg list listBibl opener p post postscript roleDesc row s salute sense
    set signed sound sp speaker speech stage table tech titlePart trailer u view"""
)
# Running heads, speakers' labels, deletions, variants and what an editor says about the text.
_UNREAD = _names(
    """am binaryObject certainty del desc figDesc formula fs fw incident index interp interpGrp kinesic
    linkGrp metamark precision rdg respons rt span spanGrp speaker surplus vocal wit witDetail"""
)
_REPORTED = {"note": "TEI notes left out", "castlist": "TEI cast lists left out"}
_NOT_INCLUDED = "TEI inclusions left out, which are not whole XML files inside the source"
_GAPS = _names("gap space pause incident kinesic vocal formula")
_BREAKS = _names("lb pb cb gb")
# Two of these side by side are two words, with or without a space.
_WHOLE_WORDS = _names(
    """w phr cl name persName placeName orgName geogName forename surname addName roleName genName nameLink
    settlement region country rs term title date time measure role actor author orth"""
)
# Of the children of each of these, one is read: the first that is preferred, or else the first.
_PREFERRED = {"choice": _names("corr reg expan ex"), "app": _names("lem"), "rdggrp": _names("lem")}
_READINGS = _names("lem rdg rdgGrp")
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_HYPHENS = "-‐\u00ad¬⸗"

# A tag and its attributes; None for an end tag; or text.
_Event = tuple[str, Mapping[str, str]] | str | None


class _NotTeiError(Exception):
    pass


def read(source: Input) -> Iterator[Passage]:
    return document_passages(parsed(source, Body(source)))


def parsed(source: Input, body: "Body", included: bool = False) -> Iterator[tuple[Heading, Any]]:
    """Parse a TEI file, and yield what `body` collects from each block. An `included` file yields nothing."""
    target = _OneReading(body, source)
    # XML declares its own encoding. The options override that only when they are given.
    declared = is_utf8(source.options) and source.options.encoding_errors == "strict"
    parser: Any = etree.XMLParser(
        target=target,
        encoding=None if declared else "utf-8",
        resolve_entities="internal",
        load_dtd=True,
        no_network=True,
    )
    parser.resolvers.add(_StandardEntities())
    in_prolog: list[Any] = []  # those name sets of entities, and lose no text
    target.on_root = lambda: in_prolog.extend(_unknown_entities(parser))

    def refuse_unknown_entities() -> None:
        for entry in _unknown_entities(parser)[len(in_prolog) :]:
            raise etree.XMLSyntaxError(entry.message, entry.type, entry.line, entry.column)

    try:
        blocks = refusing_token_rows(source, (raw_blocks if declared else text_blocks)(source))
        for piece in collect(parser, Collector(body.heading) if included else body, blocks):
            refuse_unknown_entities()
            yield piece
        refuse_unknown_entities()
    except _NotTeiError:
        source.notes.add("XML files that are not TEI (convert them to text or JSON Lines)", source.file.label)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
            raise source.encoding_error(error.lineno) from error
        cause = error.msg.partition(", line ")[0].strip()
        hint = "; external entities are never read" if "Entity" in cause else ""
        raise source.error(error.lineno, f"this is not well-formed XML ({cause}{hint})") from error


@lru_cache(2)
def _people_of(corpus: InputFile, encoding: str) -> People:
    """Read the header of a corpus, once for all the texts that it includes."""
    people = People()
    with (
        suppress(BadInputError, BadRecordError),
        open_input(corpus, ReadingOptions(encoding=encoding), Notes()) as source,
    ):
        people = (body := Body(source)).corpus_people
        deque(parsed(source, body), 0)  # any fault is named when the corpus's own file is read
    return people


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def is_tagged(attributes: Mapping[str, str]) -> bool:
    return "lemma" in attributes or "pos" in attributes or "msd" in attributes


class _StandardEntities(etree.Resolver):  # type: ignore[misc]
    """Stands in for any outside DTD, so that nothing is fetched and &eacute; still has its meaning."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        return self.resolve_string(_standard_dtd(), context)


@cache
def _standard_dtd() -> str:
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(letter)};" for letter in text)}">'
        for name, text in html.entities.html5.items()
        if name.endswith(";")
    )


def _unknown_entities(parser: Any) -> list[Any]:
    """Return the undeclared entities, which the parser drops silently under an outside DTD."""
    return list(parser.feed_error_log.filter_types([etree.ErrorTypes.WAR_UNDECLARED_ENTITY]))


class _OneReading:
    """A parser target that passes all on to the body, but picks among alternatives and follows inclusions."""

    def __init__(self, body: "Body", source: Input) -> None:
        self._body, self._source, self._includes = body, source, dict(source.file.includes)
        self.on_root: Callable[[], None] | None = None
        self._passed_over = 0  # the depth inside an <xi:include>
        self._children: list[list[_Event]] = []  # of the open <choice> or <app>
        self._depth = 0  # inside it

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = local_name(tag).lower()
        if self.on_root:
            self.on_root()
            self.on_root = None
        if self._passed_over:
            self._passed_over += 1
        elif tag == XINCLUDE:
            self._include(attributes.get("href", ""))
            self._passed_over = 1
        elif self._depth:
            self._body.check_depth(self._depth)
            if self._depth == 1:
                self._children.append([])
            self._children[-1].append((name, dict(attributes)))
            self._depth += 1
        else:
            self._body.start(name, attributes)
            self._depth = int(name in _PREFERRED)

    def _include(self, href: str) -> None:
        """Read an included file in its place. Each is read once, so that a few cannot swell to many."""
        source = self._source
        if href not in self._includes:
            source.notes.add_file(_NOT_INCLUDED, f"{href} in {source.file.name or source.file.label}")
        elif file := self._includes.pop(href):
            with open_input(file, source.options, source.notes) as included:
                deque(parsed(included, self._body, included=True), 0)

    def data(self, text: str) -> None:
        if self._passed_over:
            return
        if self._depth > 1:
            self._children[-1].append(text)
        elif not self._depth or text.strip():
            self._body.data(text)

    def end(self, tag: str | None = None) -> None:
        if self._passed_over:
            self._passed_over -= 1
            return
        if self._depth > 1:
            self._children[-1].append(None)
            self._depth -= 1
            return
        if self._depth:
            children, self._children, self._depth = self._children, [], 0
            self._replay(_chosen(self._body.path[-1], children))
        self._body.end()

    def close(self) -> None:
        """lxml calls this at the end of the input."""

    def _replay(self, events: Iterable[_Event]) -> None:
        for event in events:
            if event is None:
                self.end()
            elif isinstance(event, str):
                self.data(event)
            else:
                self.start(*event)


def _chosen(parent: str, children: list[list[_Event]]) -> list[_Event]:
    def opening(events: list[_Event], wanted: frozenset[str]) -> bool:
        return any(isinstance(event, tuple) and event[0] in wanted for event in events)

    if parent != "choice":
        children = [child for child in children if opening(child[:1], _READINGS)]
    reach = 1 if parent == "choice" else None  # a <lem> may lie in a group of readings
    preferred = [child for child in children if opening(child[:reach], _PREFERRED[parent])]
    return next(iter(preferred or children), [])


class Body(Collector):
    """Collects the text of each body, and has a `Header` and `People` read what lies outside."""

    def __init__(self, source: Input) -> None:
        super().__init__(Heading(source.file.name, []))
        self.source = source
        corpus = source.file.corpus
        self.corpus_people = self._people = People(
            _people_of(corpus, source.options.encoding) if corpus else None
        )
        self.structures = OpenStructures(self._people, self.heading.metadata)
        self._has_text = False  # the document
        self._segment_at = 0  # the depth of an open <seg> that is a paragraph
        self._header = Header(self.heading.metadata)
        self._documents = 0
        self._bodies = 0  # open ones: a floating text has a body of its own
        # Both are held back, as <lb break="no"/> removes a hyphen and the space on both its sides.
        self._hyphen = self._space = ""
        self._joining = False
        self._after_word = False
        self._glued_at = 0  # the depth of the last word, if it joins the next
        self._noted_tags = False

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        self.enter(name)
        if name in _DOCUMENTS:
            self._open_document(attributes)
        elif len(self.path) == 1 and name not in ("teicorpus", "text"):
            raise _NotTeiError
        elif name == "body" or self._bodies:
            if name == "body" and (place := self._header.settle_date()):
                self.source.notes.add(f"dates taken from {place}", self.heading.id or "")
            self._bodies += name == "body"
            if not self.muted_at:
                # Parliamentary records divide a speech into paragraphs in this way.
                if name == "seg" and self.path[-2] == "u" and XML_ID in attributes:
                    self._segment_at = len(self.path)
                self.start_in_body(name, attributes)
                if name in STRUCTURES:
                    self.structures.open(name, attributes, len(self.path))
        elif name in ("front", "back"):
            self.source.notes.add("TEI front and back matter left out", self.heading.id or "")
        elif "text" not in self.path:
            self._header.start(self.path, attributes)
        if not self._bodies:
            self._people.start(name, attributes)

    def end(self) -> None:
        if not self._bodies:
            self._header.end(self.path)
            self._people.end(self.path[-1])
            if self.path[-1] in _DOCUMENTS or len(self.path) == 1:
                self.heading.end_tags += self.structures.changes()
                self._people = self.corpus_people
        elif not self.muted_at:
            self.end_in_body(self.path[-1])
            self.structures.close(len(self.path))
            self._segment_at *= self._segment_at != len(self.path)
        self._bodies -= bool(self._bodies) and self.path[-1] == "body"
        self.leave()

    def data(self, text: str) -> None:
        if not self._bodies:
            self._header.data(self.path, text)
            self._people.data(text)
            return
        if self.muted_at and self.path[self.muted_at - 1] == "speaker" and "note" not in self.path:
            self.structures.add_label(text)
        text = text.replace("\n", SOFT_BREAK)
        words = text.strip()
        if self.muted_at or (not words and self.path[-1] == "subst"):
            return
        self._add_space(text[: len(text) - len(text.lstrip())])
        if words:
            self.before_text()
            self.flush()
            self._hyphen = words[-1] if words[-1] in _HYPHENS else ""
            self.write(words.removesuffix(self._hyphen))
            self._joining = self._after_word = False
            self._add_space(text[len(text.rstrip()) :])

    def before_text(self) -> None:
        """Begin another passage wherever the structures have changed, which is only between paragraphs."""
        if markup := self.structures.changes():
            self._space = ""
            self.flush()
            self.heading = replace(self.heading, continues=self._has_text, markup=markup, end_tags=[])
        self._has_text = True

    def is_block(self, name: str) -> bool:
        """Tell whether the innermost open element, which has this name, is set off as a paragraph."""
        return name in _BLOCKS or self._segment_at == len(self.path)

    def flush(self) -> None:
        """Write what was held back."""
        self.write(self._hyphen + self._space)
        self._hyphen = self._space = ""

    def start_in_body(self, name: str, attributes: Mapping[str, str]) -> None:
        word_break = attributes.get("break", "no" if attributes.get("type") == "inWord" else None)
        if self.is_block(name):
            self._add_space(PARAGRAPH_END)
        elif word_break == "no" and name in (*_BREAKS, "milestone"):
            if self._space != PARAGRAPH_END:
                self._hyphen, self._space, self._joining = "", "", True
        elif name in _BREAKS or name == "l":
            self._add_space(SOFT_BREAK)
        elif name in _GAPS or word_break == "yes" or (self._after_word and _starts_word(name, attributes)):
            self._add_space(" ")
        if name == "w":
            self._glued_at = len(self.path) * (attributes.get("join") in ("right", "both"))
        if name in _REPORTED:
            self.source.notes.add(_REPORTED[name], self.heading.id or "")
            self.mute()
        elif name in _UNREAD and not self._is_read_after_all(name):
            self.mute()
        elif name == "w" and is_tagged(attributes):
            self.note_tags()

    def end_in_body(self, name: str) -> None:
        if self.is_block(name):
            self._add_space(PARAGRAPH_END)
        elif name == "l":
            self._add_space(SOFT_BREAK)
        self._after_word = (self._after_word or name in _WHOLE_WORDS) and self._glued_at != len(self.path)
        if name == "body":
            self.flush()

    def note_tags(self) -> None:
        if not self._noted_tags and not self.source.options.untagged:
            reason = "TEI files read without their tags (--input-format tagged-tei reads them)"
            self.source.notes.add(reason, self.source.file.label)
        self._noted_tags = True

    def _is_read_after_all(self, name: str) -> bool:
        """Whether an element is the chosen reading, an undone deletion or an abbreviation's mark."""
        if name == "am":
            return "abbr" in self.path
        return self.path[-2] in {"rdg": ("app", "rdggrp"), "del": ("restore",)}.get(name, ())

    def _add_space(self, space: str) -> None:
        """Hold back white space. Of a run of it, only the strongest break is kept."""
        if not space or self._space == PARAGRAPH_END:
            return
        if space == PARAGRAPH_END:
            self._space, self._joining = space, False
        elif not self._joining:
            self._space = SOFT_BREAK if SOFT_BREAK in self._space + space else " "

    def _open_document(self, attributes: Mapping[str, str]) -> None:
        self._documents += 1
        values = {local_name(name): value for name, value in attributes.items()}
        file = self.source.file
        default = file.name if len(self.path) == 1 else file.record_id(self._documents)
        given = values.pop(self.source.options.id_field or "id", "").strip()
        values.pop("schemaLocation", None)
        self.heading = Heading(given or default, flatten(values.items()))
        self._header, self._people = Header(self.heading.metadata), People(self.corpus_people)
        self.structures, self._has_text = OpenStructures(self._people, self.heading.metadata), False


def _starts_word(name: str, attributes: Mapping[str, str]) -> bool:
    continues = attributes.get("part") in ("M", "F") or attributes.get("join") in ("left", "both")
    return name in _WHOLE_WORDS and not continues
