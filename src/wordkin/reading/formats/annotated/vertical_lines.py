"""Reads vertical text a line at a time. This defines the format, and words every error."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from wordkin.reading import limits
from wordkin.reading.documents import Attributes, Token
from wordkin.reading.files.inputs import BadRecordError, Input
from wordkin.reading.formats.annotated.row_blocks import Line
from wordkin.reading.formats.annotated.tags import (
    NO_LEMMA,
    TOO_LONG,
    UNIVERSAL_TAGS,
    ends_before,
    with_mapped_tag,
)
from wordkin.reading.formats.annotated.vertical_columns import (
    LEMPOS,
    column_positions,
)
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading
from wordkin.reading.html_elements import unescape

_TAG = re.compile(r"<(/?)([^\W\d][\w.:-]*+)(/?|\s.*)>")
_ATTRIBUTE = re.compile(r"""\s([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_DOCUMENT_TAGS = ("doc", "text")
_SENTENCE_TAGS = ("s", "sentence")
_BLOCK_TAGS = ("p", "paragraph", "div", "head", "item", "u", "utterance", "turn", "speech", "sp")
# These do not nest, so the end of a document implies their end tags.
_IMPLIED = frozenset(f"</{name}>" for name in (*_DOCUMENT_TAGS, *_BLOCK_TAGS) if name != "div")
ABSENT = ("", "_", "-", "<unknown>")
NOT_TAGGING = ("word", "lemma", "lempos", "head", "relation")
# The endings of a lempos, as in Sketch Engine's English corpora. Some other languages have r for adverbs.
_LEMPOS_CLASSES = {
    "n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADV", "r": "ADV",
    "i": "ADP", "c": "CCONJ", "d": "PRON", "m": "NUM",
}  # fmt: skip

# The kinds of line. Those from BLANK on end a sentence, the first two only outside <s>.
ROW, IGNORED, GLUE, INLINE, BLANK, BLOCK, SENTENCE_START, SENTENCE_END, DOCUMENT = range(9)
MARKUP = (INLINE, BLOCK, DOCUMENT)  # unless the tag is empty, or opens a document


@dataclass
class _Sentence:
    tokens: list[Token] = field(default_factory=list)
    line: int = 0
    fault: tuple[int, str] | None = None


def tag_of(line: str) -> re.Match[str] | None:
    return _TAG.fullmatch(line) if line.startswith("<") and ">\t" not in line else None


def _opens(tag: re.Match[str]) -> bool:
    return not tag[1] and not tag[3].endswith("/")


def kind_of(line: str) -> int:
    line = line.strip()
    if not (tag := tag_of(line)):
        return BLANK if not line else IGNORED if _is_declaration(line) else ROW
    if (name := tag[2].lower()) in _SENTENCE_TAGS:
        return SENTENCE_START if _opens(tag) else SENTENCE_END
    return (
        DOCUMENT
        if name in _DOCUMENT_TAGS
        else BLOCK
        if name in _BLOCK_TAGS
        else GLUE
        if name == "g"
        else INLINE
    )


def is_needed_at_end(tag: str) -> bool:
    """Tell whether a tag after a document's last row may decide where a structure stops."""
    return tag.startswith("</") and tag not in _IMPLIED


class Nesting:
    """Tracks which structural tags open a document. Where <doc> and <text> nest, the outer one does."""

    def __init__(self, documents: int = 0) -> None:
        self.documents, self.open_tag = documents, ""

    def opens_document(self, tag: re.Match[str]) -> bool:
        name = tag[2].lower()
        if _opens(tag) and self.open_tag in ("", name):
            self.open_tag, self.documents = name, self.documents + 1
            return True
        self.open_tag *= name != self.open_tag
        return False


class LineReader:
    """Turns lines into sentences, and keeps the open document and sentence between blocks."""

    def __init__(self, source: Input, columns: str) -> None:
        self.source, self.columns = source, column_positions(columns)
        self.width = 1 + (max(self.columns.values()) if source.options.columns else self.columns["word"])
        self.heading, self.sentence = Heading(source.file.name, []), _Sentence()
        self.marked = self.paragraph = False  # inside <s>; after a block's tag, and in the same document
        self.markup: list[str] = []  # the tags since the last row
        self._nesting = Nesting(source.file.documents_before)

    def sentences(self, lines: Iterable[Line], last: bool) -> Iterator[tuple[Heading, list[Token]]]:
        for number, line in lines:
            kind, tokens = kind_of(line), self.sentence.tokens
            if kind in MARKUP and not line.rstrip().endswith("/>"):
                self.markup.append(line.strip())
            if kind == ROW:
                cells = line.rstrip("\n").split("\t")
                form = cells[min(self.columns["word"], len(cells) - 1)]
                if not self.marked and ends_before(tokens, cell_text(form)):
                    yield from self._ended()
                self._add_row(number, cells)
            elif kind == GLUE and tokens:
                tokens[-1] = tokens[-1]._replace(space_after=False)
            elif kind >= (SENTENCE_START if self.marked else BLANK):
                yield from self._ended()
                self.marked, self.paragraph = (
                    kind == SENTENCE_START,
                    (self.paragraph and kind != DOCUMENT) or kind == BLOCK,
                )
                if kind == DOCUMENT and (ended := self.heading) and self.opens_document(number, line):
                    self.end_document(ended)
        yield from self._ended() if last else ()

    def end_document(self, heading: Heading) -> None:
        heading.end_tags += filter(is_needed_at_end, self.markup)
        self.markup = []

    def opens_document(self, number: int, line: str) -> bool:
        """Read a <doc> or <text> tag, and tell whether it brought a new heading."""
        if not (tag := tag_of(line.strip())) or not self._nesting.opens_document(tag):
            return False
        attributes = _attributes(self.source, number, tag[3])
        self.heading = _heading(self.source, self._nesting.documents, attributes)
        return True

    def _add_row(self, number: int, cells: list[str]) -> None:
        sentence, opens_paragraph, self.paragraph = self.sentence, self.paragraph, False
        sentence.line = sentence.line or number
        try:
            if len(sentence.tokens) == limits.MAX_SENTENCE_TOKENS:
                raise BadRecordError(TOO_LONG)
            token = _token(cells, self.columns, self.width, self.source.options.tag_map)
            if opens_paragraph or self.markup:
                token, self.markup = (
                    token._replace(opens_paragraph=opens_paragraph, markup=(*self.markup,)),
                    [],
                )
            sentence.tokens.append(token)
        except BadRecordError as error:
            sentence.fault = sentence.fault or (number, str(error))

    def _ended(self) -> Iterator[tuple[Heading, list[Token]]]:
        sentence, self.sentence = self.sentence, _Sentence()
        if sentence.fault:
            self.source.reject(*sentence.fault, "sentences")
        elif any(token.head >= len(sentence.tokens) for token in sentence.tokens):
            self.source.reject(
                sentence.line, "a head is no word of the sentence that starts here", "sentences"
            )
        elif sentence.tokens:
            yield self.heading, sentence.tokens
            return
        # The tags of a skipped sentence still hold for what follows.
        self.markup[:0] = [tag for token in sentence.tokens for tag in token.markup]


def _is_declaration(line: str) -> bool:
    return line.startswith(("<?", "<!")) and line.endswith(">") and "\t" not in line


def cell_text(cell: str) -> str:
    return unescape(cell.strip())


def _token(cells: list[str], columns: dict[str, int], width: int, tag_map: tuple[str, ...]) -> Token:
    if len(cells) < width:
        raise BadRecordError(f"the row has {len(cells)} tab-separated columns, and --columns names {width}")
    row = {name: cell_text(cells[at]) for name, at in columns.items() if at < len(cells)}
    given = {name: value for name, value in row.items() if value not in ABSENT}
    if not row["word"]:
        raise BadRecordError("the word is empty")
    if (head := head_of(row.get("head", ""))) is None:
        raise BadRecordError(f"the head {row['head'][:20]!r} is not a number (check --columns)")
    stem, ending = split_lempos(given.pop("lempos", ""))
    tag, attributes = tagging(given, ending, tag_map)
    lemma = lemma_text(given.get("lemma", "") if "lemma" in columns else stem)
    return Token(row["word"], lemma or None, tag, head, given.get("relation", ""), attributes=attributes)


def head_of(cell: str) -> int | None:
    return -1 if cell in ABSENT else int(cell) - 1 if cell.isdecimal() and len(cell) < 10 else None


def split_lempos(cell: str) -> tuple[str, str]:
    found = LEMPOS.fullmatch(cell)
    return (found[1], found[2]) if found else (cell, "")


def lemma_text(cell: str) -> str:
    """Return the lemma in a cell, or "" if it has none. Of CWB's alternatives, |a|b|, take the first."""
    lemma = cell[1:].partition("|")[0] if cell.startswith("|") and cell.endswith("|") else cell
    return "" if lemma in NO_LEMMA else lemma


def tagging(given: dict[str, str], ending: str, tag_map: tuple[str, ...]) -> tuple[str, Attributes]:
    """Return a row's part of speech and other attributes, from its cells and any lempos suffix."""
    written = given.get("pos", "")
    own = given.get("tag") or written
    tag = written if "tag" in given or written in UNIVERSAL_TAGS else ""
    tag = tag or own * (own in UNIVERSAL_TAGS)
    tag = tag or (_LEMPOS_CLASSES.get(ending, "X") if ending else own)
    attributes = {"tag": own} if tag != own else {}
    attributes |= {name: value for name, value in given.items() if name not in (*NOT_TAGGING, "tag")}
    if ending:  # patterns put the lemma before it
        attributes["lempos"] = f"-{ending}"
    if written in UNIVERSAL_TAGS and not tag_map:  # the same as the token's part of speech
        del attributes["pos"]
    return with_mapped_tag(tag_map, tag, tuple(attributes.items()))


def _attributes(source: Input, number: int, text: str) -> list[tuple[str, str]]:
    try:
        return flatten((name, unescape("".join(value))) for name, *value in _ATTRIBUTE.findall(text))
    except BadRecordError as error:
        raise source.error(number, str(error)) from error


def _heading(source: Input, number: int, attributes: list[tuple[str, str]]) -> Heading:
    id_field = (source.options.id_field or "id").lower()
    given = next((value for name, value in attributes if name.lower() == id_field), None)
    metadata = [(name, value) for name, value in attributes if name.lower() != id_field]
    return Heading(given or source.file.record_id(number), metadata)
