"""Detects CoNLL-U or vertical text under another file name, and refuses to index its tags as words."""

import re
from collections.abc import Iterator

from wordkin.reading.files.inputs import BadInputError, Input

_HEAD_BYTES = 1 << 14
_CONLLU = re.compile(
    rb"\s*+(?:# ?(?:newdoc|sent_id|global\.columns)|(?:#.*+\s++)*+1(?:-\d+)?(?:\t[^\t\n]++){9})"
)
# A line for each tag, and then two rows with a tab.
_VERTICAL = re.compile(rb"\s*+(?:<.*+\s++)++(?:[^\s<][^\t\n]*+\t\S.*+(?:\s++<.*+)*+\s*+){2}")
# A tagger's output has no structure, but a tag in capitals in each row.
_TAG = rb"(?:[A-Z][A-Z0-9$.:/]*+|[,.:()`']++)"
_TAGGED = re.compile(rb"\s*+(?:(?:\S++\t%b\t\S++|\S++\t\S++\t%b)(?:\n++|\Z)){3}" % (_TAG, _TAG))
_STRUCTURE = re.compile(rb"^<(?:doc|text|corpus|s|sentence|p|!-- #vrt)[ >]", re.M)


def kind_of_token_rows(text: bytes) -> tuple[str, str] | None:
    """Return the name and the --input-format of text that looks like one token per line, or None."""
    head = text[:_HEAD_BYTES]
    if _CONLLU.match(head):
        return "CoNLL-U", "conllu"
    vertical = (found := _VERTICAL.match(head)) and _STRUCTURE.search(found[0]) and b"<teiHeader" not in head
    return ("vertical text", "vertical") if vertical or _TAGGED.match(head) else None


def refusing_token_rows(source: Input, blocks: Iterator[bytes]) -> Iterator[bytes]:
    first = next(blocks, b"")
    if not source.options.input_format and not source.file.start and (kind := kind_of_token_rows(first)):
        raise _mistaken(source, *kind)
    yield first
    yield from blocks


def _mistaken(source: Input, kind: str, name: str) -> BadInputError:
    return BadInputError(
        f"{source.file.label} looks like {kind}. Pass --input-format {name}, "
        f"or --input-format {source.file.format or 'text'}."
    )
