"""Vertical text, as for Corpus Workbench and Sketch Engine: a token to a row, and tags for structure."""

import html.entities
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wordkin.reading import limits
from wordkin.reading.conllu import TOO_LONG
from wordkin.reading.decoding import text_lines
from wordkin.reading.documents import Passage, Token
from wordkin.reading.inputs import BadRecordError, Input
from wordkin.reading.metadata import flatten
from wordkin.reading.options import DEFAULT_COLUMNS, column_positions
from wordkin.reading.passages import Heading, sentence_passages

_TAG = re.compile(r"<(/?)([^\W\d][\w.:-]*+)(/?|\s.*)>")
_ATTRIBUTE = re.compile(r"""\s([\w.:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{1,32});")
_DOCUMENT_TAGS = ("doc", "text")
_SENTENCE_TAGS = ("s", "sentence")
_BLOCK_TAGS = ("p", "div", "head", "item", "u")
_ABSENT = ("", "_", "-", "<unknown>")
_STOPS = ".!?。！？।"
_CLOSERS = ("”", "»", ")", "''", "」")
# Text with no <s> and no punctuation must still stream.
_LONGEST_UNMARKED_SENTENCE = 1_000


@dataclass
class _Sentence:
    tokens: list[Token] = field(default_factory=list)
    line: int = 0
    fault: tuple[int, str] | None = None
    stopped: bool = False  # its final punctuation has been seen


def read(source: Input) -> Iterator[Passage]:
    if source.options.columns is None:
        reason = f"vertical files read as {DEFAULT_COLUMNS} (change it with --columns)"
        source.notes.add(reason, source.file.name or source.file.label)
    return sentence_passages(_checked(source))


def _checked(source: Input) -> Iterator[tuple[Heading, list[Token]]]:
    for heading, sentence in _sentences(source):
        if sentence.fault:
            source.reject(*sentence.fault, "sentences")
        elif any(token.head >= len(sentence.tokens) for token in sentence.tokens):
            source.reject(sentence.line, "a head is no word of the sentence that starts here", "sentences")
        elif sentence.tokens:
            yield heading, sentence.tokens


def _sentences(source: Input) -> Iterator[tuple[Heading, _Sentence]]:
    columns = column_positions(source.options.columns or DEFAULT_COLUMNS)
    width = max(columns.values()) + 1 if source.options.columns else 1
    heading, sentence = Heading(source.file.name, []), _Sentence()
    document_tag, documents, marked = None, 0, False
    for number, line in text_lines(source):
        stripped = line.strip()
        tag = _TAG.fullmatch(stripped) if stripped.startswith("<") and ">\t" not in stripped else None
        name = tag[2].lower() if tag else ""
        if name == "g" and sentence.tokens:
            sentence.tokens[-1] = sentence.tokens[-1]._replace(space_after=False)
        elif name in _SENTENCE_TAGS + _DOCUMENT_TAGS or (
            not marked and (not stripped or name in _BLOCK_TAGS)
        ):
            yield heading, sentence
            sentence = _Sentence()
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
            if not marked and _ends_before(sentence, cells[min(columns["word"], len(cells) - 1)]):
                yield heading, sentence
                sentence = _Sentence()
            _add_row(sentence, number, cells, columns, width)
    yield heading, sentence


def _is_declaration(line: str) -> bool:
    return line.startswith(("<?", "<!")) and line.endswith(">") and "\t" not in line


def _ends_before(sentence: _Sentence, form: str) -> bool:
    if len(sentence.tokens) >= _LONGEST_UNMARKED_SENTENCE:
        return True
    return sentence.stopped and bool(form.strip(_STOPS)) and form not in _CLOSERS


def _add_row(sentence: _Sentence, number: int, cells: list[str], columns: dict[str, int], width: int) -> None:
    sentence.line = sentence.line or number
    try:
        if len(cells) < width:
            raise BadRecordError(
                f"the row has {len(cells)} tab-separated columns, and --columns names {width}"
            )
        if len(sentence.tokens) == limits.MAX_SENTENCE_TOKENS:
            raise BadRecordError(TOO_LONG)
        token = _token(
            {name: _unescape(cells[at].strip()) for name, at in columns.items() if at < len(cells)}
        )
    except BadRecordError as error:
        sentence.fault = sentence.fault or (number, str(error))
    else:
        sentence.tokens.append(token)
        sentence.stopped = sentence.stopped or not token.form.strip(_STOPS)


def _token(row: dict[str, str]) -> Token:
    given = {name: value for name, value in row.items() if value not in _ABSENT}
    head = given.get("head", "0")
    if not row["word"]:
        raise BadRecordError("the word is empty")
    if not (head.isdecimal() and len(head) < 10):
        raise BadRecordError(f"the head {head[:20]!r} is not a number (check --columns)")
    return Token(
        row["word"], given.get("lemma"), given.get("tag", ""), int(head) - 1, given.get("relation", "")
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
