"""Repairs text that was encoded twice, such as `cafÃ©`: UTF-8 that a program once took for Windows-1252."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from wordkin.reading.documents import Passage
from wordkin.reading.notes import Notes
from wordkin.storage.strings import Strings

_REPAIRED = "texts repaired that were encoded twice, as in cafÃ© (--no-fix-mojibake keeps them as they are)"
# What a byte that continues a character becomes, in Latin-1 or Windows-1252.
_FOLLOWER = b"(?:\xc2[\x80-\xbf]|%b)" % b"|".join(
    character.encode() for character in bytes(range(0x80, 0xA0)).decode("cp1252", "ignore")
)
# A first byte and its followers. An editor may have made a plain space of the one in à, before the real one.
_SIGN = re.compile(b"\xc3(?:[\x82-\x9f]%b|[\xa0-\xb4]%b{2}|\x83  )" % (_FOLLOWER, _FOLLOWER))
# A sign that sound text does not have. There, a capital may stand before a quotation mark, a dash or a space.
_SURE_SIGN = re.compile("â€|[ÂÃ][^\\s\\w’”‘“«»‹›…–—!-~]|[a-z]Ã")
_LINE = re.compile(rb"[^\r\n]+")


def _repaired_line(line: re.Match[bytes]) -> bytes:
    """The sign is also in sound text, such as German `groß“`. ftfy tells the two apart."""
    if not _SIGN.search(line[0]):
        return line[0]
    import ftfy

    text = line[0].decode()
    return ftfy.fix_encoding(text, decode_inconsistent_utf8=bool(_SURE_SIGN.search(text))).encode()


def _has_sign(text: bytes) -> bool:
    """In long text, NumPy finds the few places that are worth trying far sooner than the pattern would."""
    if len(text) < 1 << 14:
        return not text.isascii() and _SIGN.search(text) is not None
    codes = np.frombuffer(text, np.uint8)
    places = np.flatnonzero(codes[:-2] == 0xC3)
    places = places[(codes[places + 2] >= 0xC2) | (codes[places + 1] == 0x83)]
    return any(_SIGN.match(text, place) for place in places.tolist())


def _repaired(text: bytes) -> bytes:
    return _LINE.sub(_repaired_line, text) if _has_sign(text) else text


def _repaired_value(value: str) -> str:
    return value if value.isascii() else _repaired(value.encode()).decode()


def without_mojibake(passages: Iterable[Passage], name: str | None, notes: Notes) -> Iterator[Passage]:
    """Repair raw texts and their metadata. The report gives the file's `name`, or else the documents'."""
    for passage in passages:
        if bundle := passage.bundle:
            texts, cells = bundle.texts, bundle.cells
            if _has_sign(b"".join(texts)):
                texts = list(map(_repaired, texts))
                for number, text in enumerate(texts):
                    if text != bundle.texts[number]:
                        notes.add_file(_REPAIRED, name or bundle.ids[number])
            if _has_sign(cells.text.tobytes()):
                parts = (cell.partition("\0") for cell in cells.tolist())
                cells = Strings.of(f"{field}\0{_repaired_value(value)}" for field, _, value in parts)
            yield passage._replace(bundle=bundle._replace(texts=texts, cells=cells))
            continue
        if (text := _repaired(passage.text)) != passage.text:
            notes.add_file(_REPAIRED, name or passage.id or "")
            passage = passage._replace(text=text)
        if not all(value.isascii() for _, value in passage.metadata):
            repaired = [(field, _repaired_value(value)) for field, value in passage.metadata]
            passage = passage._replace(metadata=repaired)
        if passage.markup:
            passage = passage._replace(markup=tuple(map(_repaired_value, passage.markup)))
        yield passage
