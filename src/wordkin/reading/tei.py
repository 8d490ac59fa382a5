"""TEI XML: the body of each text, with a little of its header as metadata."""

from collections.abc import Iterator, Mapping

from lxml import etree

from wordkin.reading import limits
from wordkin.reading.decoding import is_utf8, raw_blocks, text_blocks
from wordkin.reading.documents import PARAGRAPH_END, SOFT_BREAK, Passage
from wordkin.reading.inputs import BadRecordError, Input
from wordkin.reading.markup import Collector, collect
from wordkin.reading.metadata import flatten
from wordkin.reading.passages import Heading, document_passages

_DOCUMENTS = ("tei", "tei.2")
_BLOCKS = frozenset(
    """ab argument body byline castitem cell closer dateline div div1 div2 div3 div4 epigraph head item
    label lg list opener p row s salute signed sp speaker stage table trailer u""".split()  # noqa: SIM905
)
# Running heads, deletions, variant readings and an editor's descriptions are not the running text.
_UNREAD = frozenset({"fw", "del", "rdg", "figdesc", "desc", "binaryobject"})
_ORIGINALS = frozenset({"sic", "orig", "abbr"})
_BREAKS = frozenset({"lb", "pb", "cb"})
# (element, the element around it): field
_HEADER_FIELDS = {
    ("title", "titlestmt"): "title",
    ("author", "titlestmt"): "author",
    ("date", "sourcedesc"): "date",
    ("date", "creation"): "date",
    ("term", "keywords"): "keywords",
}
_LONGEST_VALUE = 1_000


class _NotTeiError(Exception):
    pass


def read(source: Input) -> Iterator[Passage]:
    # XML declares its own encoding. The options override that only when they are given.
    declared = is_utf8(source.options) and source.options.encoding_errors == "strict"
    body = _Body(source)
    parser = etree.XMLParser(
        target=body, encoding=None if declared else "utf-8", resolve_entities="internal", no_network=True
    )
    try:
        yield from document_passages(collect(parser, body, (raw_blocks if declared else text_blocks)(source)))
    except _NotTeiError:
        source.notes.add("XML files that are not TEI (convert them to text or JSON Lines)", source.file.label)
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
            raise source.encoding_error(error.lineno) from error
        cause = error.msg.partition(", line ")[0].strip()
        hint = "; external entities are never read" if "Entity" in cause else ""
        raise source.error(error.lineno, f"this is not well-formed XML ({cause}{hint})") from error


def _local(name: str) -> str:
    return name.rpartition("}")[2]


class _Body(Collector):
    def __init__(self, source: Input) -> None:
        super().__init__(Heading(source.file.name, []))
        self._source = source
        self._documents = 0
        self._bodies = 0  # open ones: a floating text has a body of its own
        self._field: tuple[str, int] | None = None  # the header field being read, and its depth
        self._value = ""
        self._space = ""  # held back, as <lb break="no"/> removes the space on both its sides
        self._joining = False
        self._after_word = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = _local(tag).lower()
        self.enter(name)
        if name in _DOCUMENTS:
            self._open_document(attributes)
        elif len(self.path) == 1 and name not in ("teicorpus", "text"):
            raise _NotTeiError
        elif name == "body" or self._bodies:
            self._bodies += name == "body"
            self._start_in_body(name, attributes)
        elif name in ("front", "back"):
            self._source.notes.add("TEI front and back matter left out", self.heading.id or "")
        elif self._field is None:
            self._start_in_header(name, attributes)

    def end(self, tag: str) -> None:
        name = self.path[-1]
        if self._bodies:
            if name in _BLOCKS:
                self._add_space(PARAGRAPH_END)
            elif name == "l":
                self._add_space(SOFT_BREAK)
            self._after_word = name == "w"
            self._bodies -= name == "body"
        elif self._field and self._field[1] == len(self.path):
            self._describe(self._field[0], " ".join(self._value.split()))
            self._field = None
        self.leave()

    def data(self, text: str) -> None:
        if self._field:
            self._value = (self._value + text)[:_LONGEST_VALUE]
        if not self._bodies or self.muted_at:
            return
        text = text.replace("\n", SOFT_BREAK)
        words = text.strip()
        if self.path[-1] == "choice" and not words:
            return
        self._add_space(text[: len(text) - len(text.lstrip())])
        if words:
            self.write(self._space + words)
            self._space, self._joining, self._after_word = "", False, False
            self._add_space(text[len(text.rstrip()) :])

    def _add_space(self, space: str) -> None:
        """Of a run of white space only the strongest break is kept."""
        if not space or self.muted_at or self._space == PARAGRAPH_END:
            return
        if space == PARAGRAPH_END:
            self._space = space
        elif not self._joining:
            self._space = SOFT_BREAK if SOFT_BREAK in self._space + space else " "

    def _start_in_body(self, name: str, attributes: Mapping[str, str]) -> None:
        if name == "note":
            self._source.notes.add("TEI notes left out", self.heading.id or "")
            self.mute()
        elif name in _UNREAD or (name in _ORIGINALS and self.path[-2] == "choice"):
            self.mute()
        elif name in _BLOCKS:
            self._add_space(PARAGRAPH_END)
        elif name in _BREAKS and attributes.get("break") == "no":
            if not self.muted_at and self._space != PARAGRAPH_END:
                self._space, self._joining = "", True
        elif name in ("lb", "l"):
            self._add_space(SOFT_BREAK)
        elif name == "w" and self._after_word:
            self._add_space(" ")

    def _start_in_header(self, name: str, attributes: Mapping[str, str]) -> None:
        for (element, around), field in _HEADER_FIELDS.items():
            if name == element and around in self.path:
                if when := attributes.get("when"):
                    self._describe(field, when)
                else:
                    self._field, self._value = (field, len(self.path)), ""

    def _open_document(self, attributes: Mapping[str, str]) -> None:
        self._documents += 1
        values = {_local(name): value for name, value in attributes.items()}
        file = self._source.file
        default = file.name if len(self.path) == 1 else file.record_id(self._documents)
        given = values.pop(self._source.options.id_field or "id", "").strip()
        values.pop("schemaLocation", None)
        self.heading = Heading(given or default, flatten(values.items()))
        self._space = ""

    def _describe(self, field: str, value: str) -> None:
        metadata = self.heading.metadata
        if len(metadata) == limits.MAX_METADATA_VALUES:
            raise BadRecordError(f"there are more metadata values than the limit of {len(metadata):,}")
        # A source description may list many editions. The first date stands for the text.
        if field != "date" or all(known != "date" for known, _ in metadata):
            metadata += flatten([(field, value)])
