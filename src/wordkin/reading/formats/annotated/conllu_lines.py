"""Reads CoNLL-U a line at a time. This defines the format, and words every error."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wordkin.reading import limits
from wordkin.reading.documents import Attributes, Token
from wordkin.reading.files.inputs import Input, InputFile
from wordkin.reading.formats.annotated.row_blocks import Line
from wordkin.reading.formats.annotated.tags import TOO_LONG, with_mapped_tag
from wordkin.reading.formats.field_values import flatten
from wordkin.reading.formats.passages import Heading

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=(.*)|\s*$)")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")
_METADATA = re.compile(r"#\s*+(?:meta::|newdoc\s)([^=]+)=(.*)")
RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
# Looking a number up checks and converts it at once.
NUMBERS = {str(number): number for number in range(limits.MAX_SENTENCE_TOKENS + 1)}
HEADS = {text: number - 1 for text, number in NUMBERS.items()} | {"_": -1}


class _RowError(Exception):
    """A faulty row. Its arguments are the line number and the cause."""


def new_document(file: InputFile, number: int, line: str) -> Heading | None:
    """Return the heading of the document that a `# newdoc` comment opens, or None for another line."""
    found = _NEW_DOCUMENT.match(line)
    return Heading((found[1] or "").strip() or file.record_id(number), []) if found else None


class LineReader:
    """Turns lines into sentences, and keeps the open document and sentence between blocks."""

    def __init__(self, source: Input) -> None:
        self.source, file = source, source.file
        self.heading = Heading(file.open_document or file.name, [], continues=file.open_document is not None)
        self.rows: list[Line] = []
        self.paragraph = False

    def sentences(self, lines: Iterable[Line]) -> Iterator[tuple[Heading, list[Token]]]:
        source = self.source
        for number, line in lines:
            if line and line[0] != "#" and not line.isspace():
                if len(self.rows) <= 2 * limits.MAX_SENTENCE_TOKENS:  # room for ranges and empty nodes
                    self.rows.append((number, line))
                elif not source.options.skip_bad:
                    raise source.error(self.rows[0][0], TOO_LONG)
                continue
            if self.rows and (not line.startswith("#") or _NEW_DOCUMENT.match(line)):
                try:
                    if tokens := _tokens(self.rows, source.options.tag_map):
                        tokens[0], self.paragraph = tokens[0]._replace(opens_paragraph=self.paragraph), False
                        yield self.heading, tokens
                except _RowError as error:
                    source.reject(error.args[0], error.args[1], "sentences")
                self.rows = []
            self.comment(number, line)

    def comment(self, number: int, line: str) -> None:
        if opened := new_document(self.source.file, number, line):
            self.heading = opened
        elif _NEW_PARAGRAPH.match(line):
            self.paragraph = True
        elif (found := _METADATA.match(line)) and len(self.heading.metadata) < limits.MAX_METADATA_VALUES:
            self.heading.metadata += flatten([(found[1], found[2])])


@lru_cache(1 << 14)
def tagging(tag: str, own_tag: str, features: str, tag_map: tuple[str, ...]) -> tuple[str, Attributes]:
    """Return a row's part of speech and attributes. A missing XPOS stays as an empty `tag`."""
    tag, own_tag, features = ("" if cell == "_" else cell for cell in (tag, own_tag, features))
    return with_mapped_tag(tag_map, tag, (("tag", own_tag), ("feats", features)))


def _tokens(rows: list[tuple[int, str]], tag_map: tuple[str, ...]) -> list[Token]:
    if len(rows) > 2 * limits.MAX_SENTENCE_TOKENS:
        raise _RowError(rows[0][0], TOO_LONG)
    tokens: list[Token] = []
    ranges = []
    furthest, furthest_line = -1, 0
    new = tuple.__new__  # twice as fast as calling Token
    for number, line in rows:
        cells = line.split("\t")
        if len(cells) != 10:
            cells = line.rstrip().split("\t")
            if len(cells) != 10:
                raise _RowError(number, f"a CoNLL-U row has 10 tab-separated columns, not {len(cells)}")
        index, form, lemma, tag, own_tag, features, head_text, relation, _, misc = cells
        space_after = "SpaceAfter=No" not in misc
        if NUMBERS.get(index) != len(tokens) + 1:
            if found := RANGE.fullmatch(index):
                ranges.append((number, int(found[1]) - 1, int(found[2]), form, space_after))
            elif len(tokens) == limits.MAX_SENTENCE_TOKENS:
                raise _RowError(rows[0][0], TOO_LONG)
            elif not EMPTY_NODE.fullmatch(index):
                hint = "; a blank line must end each sentence" if index == "1" else ""
                raise _RowError(number, f"the word id is {index[:20]!r} where {len(tokens) + 1} is due{hint}")
            continue
        head = HEADS.get(head_text)
        if head is None:
            raise _RowError(number, f"the head {head_text[:20]!r} is no word of the sentence")
        if not form:
            raise _RowError(number, "the form is empty")
        if head > furthest:
            furthest, furthest_line = head, number
        given_lemma = None if lemma == "_" else lemma or None
        relation = "" if relation == "_" else relation
        tag, more = tagging(tag, own_tag, features, tag_map)
        tokens.append(
            new(Token, (form, given_lemma, tag, head, relation, space_after, None, more, False, ()))
        )
    if furthest >= len(tokens):
        raise _RowError(furthest_line, f"the head {furthest + 1} is no word of the sentence")
    _mark_contractions(tokens, ranges)
    return tokens


def _mark_contractions(tokens: list[Token], ranges: list[tuple[int, int, int, str, bool]]) -> None:
    covered = 0
    for number, start, end, surface, space_after in ranges:
        if not covered <= start < end <= len(tokens) or not surface:
            raise _RowError(number, f"the range {start + 1}-{end} does not fit the words of the sentence")
        for at in range(start, end):
            tokens[at] = tokens[at]._replace(
                surface=surface if at == start else "", space_after=space_after and at == end - 1
            )
        covered = end
