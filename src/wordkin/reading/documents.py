"""The types that readers produce: documents, passages, tokens, and bundles of small documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from wordkin.arrays import Array
    from wordkin.storage.strings import Strings

PARAGRAPH_END = "\n"
# A line break inside a wrapped paragraph: white space, kept apart only for --dehyphenate.
SOFT_BREAK = "\r"

Attributes = tuple[tuple[str, str], ...]
# The tags that open and close a document's structures, as vertical text has them: '</u>', '<u who="ann">'.
Markup = tuple[str, ...]


@dataclass(frozen=True)
class Document:
    """One text to index. A line break in `text` ends a paragraph."""

    text: str
    id: str | None = None
    metadata: Mapping[str, object] | None = None


class Token(NamedTuple):
    """A word or punctuation mark of a sentence that arrived already tokenized."""

    form: str
    lemma: str | None = None  # None where the input gives none
    tag: str = ""  # part of speech
    head: int = -1  # index into the sentence, from 0; -1 for the root or where unparsed
    relation: str = ""  # dependency label as the input spells it
    space_after: bool = True
    # For French "au" stored as "à" + "le": "au" on the first token and "" on the rest. Otherwise None.
    surface: str | None = None
    # For patterns: "tag" where the corpus's own tag is not the one above, "feats", and any further columns.
    attributes: Attributes = ()
    opens_paragraph: bool = False
    markup: Markup = ()  # what stands before it


class Bundle(NamedTuple):
    """A batch of whole raw-text documents, stored by column for speed."""

    ids: "Strings"
    texts: list[bytes]
    cells: "Strings"  # each is a field, a zero byte and a value
    cell_counts: "Array"  # of each document
    row_cells: "Array"  # the numbers of the documents' cells, end to end


class Passage(NamedTuple):
    """A document, or a stretch of a long one. It holds `text` or `sentences`, never both.

    The end of a passage ends a sentence, so readers cut by content alone and at a paragraph
    or sentence end wherever there is one.
    """

    id: str | None  # None where the source has no name: the indexer then numbers the document
    metadata: Sequence[tuple[str, str]]  # (field, value); a field may repeat, and missing values are absent
    text: bytes = b""  # valid UTF-8
    sentences: Sequence[Sequence[Token]] = ()
    continues: bool = False  # more of the previous passage's document, which may lie in the previous part
    bundle: Bundle | None = None  # in place of all the above, and only where a part is read with bundles
    file: "int | Array" = 0  # its place among the part's files; in a bundle of files, one for each document
    sheet_values: int = -1  # how many of the first metadata values are the sheet's; -1 if it has no row
    fingerprint: int | None = None  # of a text restored from an index, whose source is not at hand
    markup: Markup = ()  # what stands before its raw text
