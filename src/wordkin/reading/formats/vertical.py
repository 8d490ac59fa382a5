"""Vertical text, as for Corpus Workbench and Sketch Engine: a token to a row, and tags for structure."""

import html.entities
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from wordkin.reading import limits
from wordkin.reading.columns import (
    DEFAULT_COLUMNS,
    LEMPOS,
    apparent_columns,
    column_positions,
    declared_columns,
)
from wordkin.reading.decoding import text_lines
from wordkin.reading.documents import Attributes, Passage, Token
from wordkin.reading.flattening import flatten
from wordkin.reading.inputs import BadInputError, BadRecordError, Input, InputFile
from wordkin.reading.notes import Notes
from wordkin.reading.opening import open_input
from wordkin.reading.options import ReadingOptions
from wordkin.reading.passages import Heading, sentence_passages
from wordkin.reading.tokens import NO_LEMMA, TOO_LONG, ends_before, with_mapped_tag

_TAG = re.compile(r"<(/?)([^\W\d][\w.:-]*+)(/?|\s.*)>")
_ATTRIBUTE = re.compile(r"""\s([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{1,32});")
_DOCUMENT_TAGS = ("doc", "text")
_SENTENCE_TAGS = ("s", "sentence")
_BLOCK_TAGS = ("p", "paragraph", "div", "head", "item", "u")
_ABSENT = ("", "_", "-", "<unknown>")
_NOT_ATTRIBUTES = ("word", "lemma", "pos", "head", "relation")
# The endings of a lempos, as in Sketch Engine's English corpora. Some other languages have r for adverbs.
_LEMPOS_CLASSES = {
    "n": "NOUN", "v": "VERB", "j": "ADJ", "a": "ADV", "r": "ADV",
    "i": "ADP", "c": "CCONJ", "d": "PRON", "m": "NUM",
}  # fmt: skip
_LINES_SAMPLED = 2_000

Line = tuple[int, str]


@dataclass
class _Sentence:
    tokens: list[Token] = field(default_factory=list)
    line: int = 0
    fault: tuple[int, str] | None = None


def read(source: Input) -> Iterator[Passage]:
    lines = text_lines(source)
    head = list(islice(lines, _LINES_SAMPLED))
    columns = source.options.columns or _shown_columns(head)
    if source.options.columns is None:
        reason = f"vertical files read as {columns} (change it with --columns)"
        source.notes.add(reason, source.file.name or source.file.label)
    return sentence_passages(
        _checked(source, _sentences(source, chain(head, lines), column_positions(columns)))
    )


def columns_of(file: InputFile, options: ReadingOptions) -> str:
    if options.columns:
        return options.columns
    with suppress(BadInputError), open_input(file, options, Notes()) as source:
        return _shown_columns(list(islice(text_lines(source), _LINES_SAMPLED)))
    return DEFAULT_COLUMNS


def _shown_columns(head: list[Line]) -> str:
    lines = [line.rstrip("\n") for _, line in head]
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith("<")]
    return next(filter(None, map(declared_columns, lines)), None) or apparent_columns(rows)


def _checked(
    source: Input, sentences: Iterable[tuple[Heading, _Sentence]]
) -> Iterator[tuple[Heading, list[Token]]]:
    for heading, sentence in sentences:
        if sentence.fault:
            source.reject(*sentence.fault, "sentences")
        elif any(token.head >= len(sentence.tokens) for token in sentence.tokens):
            source.reject(sentence.line, "a head is no word of the sentence that starts here", "sentences")
        elif sentence.tokens:
            yield heading, sentence.tokens


def _sentences(
    source: Input, lines: Iterable[Line], columns: dict[str, int]
) -> Iterator[tuple[Heading, _Sentence]]:
    width = max(columns.values()) + 1 if source.options.columns else columns["word"] + 1
    heading, sentence = Heading(source.file.name, []), _Sentence()
    document_tag, documents, marked, paragraph = None, 0, False, False
    for number, line in lines:
        stripped = line.strip()
        tag = _TAG.fullmatch(stripped) if stripped.startswith("<") and ">\t" not in stripped else None
        name = tag[2].lower() if tag else ""
        if name == "g" and sentence.tokens:
            sentence.tokens[-1] = sentence.tokens[-1]._replace(space_after=False)
        elif name in _SENTENCE_TAGS + _DOCUMENT_TAGS or (
            not marked and (not stripped or name in _BLOCK_TAGS)
        ):
            yield heading, sentence
            sentence, paragraph = _Sentence(), paragraph or name in _BLOCK_TAGS
            opens = tag is not None and not tag[1] and not tag[3].endswith("/")
            marked = opens and name in _SENTENCE_TAGS
            # Of a <doc> and a <text> inside one another, the outer is the document.
            if tag and opens and name in _DOCUMENT_TAGS and document_tag in (None, name):
                document_tag, documents = name, documents + 1
                heading = _heading(source, documents, _attributes(source, number, tag[3]))
            elif name == document_tag:
                document_tag = None
        elif stripped and not tag and not _is_declaration(stripped):
            cells = line.rstrip("\n").split("\t")
            if not marked and ends_before(
                sentence.tokens, cell_text(cells[min(columns["word"], len(cells) - 1)])
            ):
                yield heading, sentence
                sentence = _Sentence()
            sentence.line = sentence.line or number
            try:
                if len(sentence.tokens) == limits.MAX_SENTENCE_TOKENS:
                    raise BadRecordError(TOO_LONG)
                token = _token(cells, columns, width, source.options.tag_map)
                sentence.tokens.append(token._replace(opens_paragraph=True) if paragraph else token)
            except BadRecordError as error:
                sentence.fault = sentence.fault or (number, str(error))
            paragraph = False
    yield heading, sentence


def _is_declaration(line: str) -> bool:
    return line.startswith(("<?", "<!")) and line.endswith(">") and "\t" not in line


def cell_text(cell: str) -> str:
    return _unescape(cell.strip())


def _token(cells: list[str], columns: dict[str, int], width: int, tag_map: tuple[str, ...]) -> Token:
    if len(cells) < width:
        raise BadRecordError(f"the row has {len(cells)} tab-separated columns, and --columns names {width}")
    row = {name: cell_text(cells[at]) for name, at in columns.items() if at < len(cells)}
    given = {name: value for name, value in row.items() if value not in _ABSENT}
    head = given.get("head", "0")
    if not row["word"]:
        raise BadRecordError("the word is empty")
    if not (head.isdecimal() and len(head) < 10):
        raise BadRecordError(f"the head {head[:20]!r} is not a number (check --columns)")
    stem, ending = split_lempos(given.pop("lempos", ""))
    tag, attributes = tagging(given, ending, tag_map)
    lemma = lemma_text(given.get("lemma", "") if "lemma" in columns else stem)
    return Token(
        row["word"], lemma or None, tag, int(head) - 1, given.get("relation", ""), attributes=attributes
    )


def split_lempos(cell: str) -> tuple[str, str]:
    found = LEMPOS.fullmatch(cell)
    return (found[1], found[2]) if found else (cell, "")


def lemma_text(cell: str) -> str:
    """Empty where there is none. CWB writes a set of alternatives as |a|b|."""
    lemma = cell[1:].partition("|")[0] if cell.startswith("|") and cell.endswith("|") else cell
    return "" if lemma in NO_LEMMA else lemma


def tagging(given: dict[str, str], ending: str, tag_map: tuple[str, ...]) -> tuple[str, Attributes]:
    """A row's part of speech and further attributes, from its filled cells and the ending of any lempos."""
    own = given.get("tag") or given.get("pos", "")
    tag = given.get("pos", "") if "tag" in given else ""
    tag = tag or (_LEMPOS_CLASSES.get(ending, "X") if ending else own)
    others = {name: value for name, value in given.items() if name not in (*_NOT_ATTRIBUTES, "tag")}
    return with_mapped_tag(
        tag_map, tag, tuple(({"tag": own} if tag != own else {}).items()) + tuple(others.items())
    )


def _attributes(source: Input, number: int, text: str) -> list[tuple[str, str]]:
    try:
        return flatten((name, _unescape("".join(value))) for name, *value in _ATTRIBUTE.findall(text))
    except BadRecordError as error:
        raise source.error(number, str(error)) from error


def _heading(source: Input, number: int, attributes: list[tuple[str, str]]) -> Heading:
    id_field = (source.options.id_field or "id").lower()
    given = next((value for name, value in attributes if name.lower() == id_field), None)
    metadata = [(name, value) for name, value in attributes if name.lower() != id_field]
    return Heading(given or source.file.record_id(number), metadata)


def _unescape(text: str) -> str:
    """Only whole entities: html.unescape alone would also take the "&para" out of "?a=1&param=2"."""

    def character(found: re.Match[str]) -> str:
        if found[1].startswith("#"):
            return html.unescape(found[0])
        return html.entities.html5.get(f"{found[1]};", found[0])

    return _ENTITY.sub(character, text) if "&" in text else text
