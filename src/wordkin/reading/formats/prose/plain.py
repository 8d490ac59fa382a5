"""Reads plain text, as one document per file or per line."""

from collections.abc import Iterable, Iterator

from wordkin.options.reading import ReadingOptions
from wordkin.reading.documents import Passage
from wordkin.reading.files.decoding import text_blocks
from wordkin.reading.files.inputs import Input
from wordkin.reading.formats.misnamed_files import refusing_token_rows
from wordkin.reading.formats.passages import Heading, document_passages, text_passages


def read(source: Input) -> Iterator[Passage]:
    file = source.file
    heading = Heading(file.name, [], continues=file.open_document is not None)
    mode = source.options.lines or "wrapped"
    blocks = refusing_token_rows(source, text_blocks(source))
    return prose_passages(heading, blocks, mode, source.options, file.first_line)


def prose_passages(
    heading: Heading, blocks: Iterable[bytes], mode: str, options: ReadingOptions, first_line: int = 1
) -> Iterator[Passage]:
    """Apply --lines and --strip-html to a text, whether it is a file or a record's field."""
    if mode == "documents":
        pieces = _lines_as_documents(heading, blocks, first_line)
    elif options.strip_html:
        pieces = ((heading, block) for block in blocks)
    else:
        return text_passages(heading, blocks, mode == "wrapped")
    if not options.strip_html:
        return document_passages(pieces)
    from wordkin.reading.formats.prose.html import without_markup

    return document_passages(without_markup(pieces), mode == "wrapped")


def _lines_as_documents(
    whole: Heading, blocks: Iterable[bytes], number: int
) -> Iterator[tuple[Heading, bytes]]:
    """Give each line its own heading. A line may come in pieces, so it may be of any length."""
    heading = None
    for block in blocks:
        for position, piece in enumerate(block.split(b"\n")):
            if position:
                number += 1
                heading = None
            if piece:
                heading = heading or Heading(whole.id and f"{whole.id}:{number}", whole.metadata)
                yield heading, piece
