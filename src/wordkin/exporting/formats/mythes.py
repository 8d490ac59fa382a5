"""The .dat and .idx pair of LibreOffice's thesaurus."""

from collections.abc import Collection
from itertools import groupby
from typing import BinaryIO

from wordkin.exporting.formats import Format
from wordkin.exporting.pairs import SynonymTable

# libmythes reads 200 bytes of an index line, and 16,384 of a meaning.
_LONGEST_WORD = 180
_WORDS_PER_MEANING = 80
_ENCODING = b"UTF-8\n"
_POS_NAMES = {"ADJ": "adj", "ADV": "adv", "NOUN": "noun", "PROPN": "noun", "VERB": "verb"}


def refusal(text: str, stop_words: Collection[str]) -> str | None:
    if "|" in text:
        return 'holds "|", which MyThes cannot escape'
    return f"longer than MyThes's {_LONGEST_WORD} bytes" if len(text.encode()) > _LONGEST_WORD else None


def _label(pos: str | None) -> str:
    return f"({_POS_NAMES.get(pos, pos[:20].lower().replace('|', ' '))})" if pos else "-"


def write(pairs: SynonymTable, data: BinaryIO, index: BinaryIO) -> None:
    offset, places = data.write(_ENCODING), []
    for term, entries in groupby(pairs.entries(), key=lambda entry: entry[0]):
        meanings = [
            "|".join([_label(pos), *neighbors[start : start + _WORDS_PER_MEANING]]) + "\n"
            for _, pos, neighbors in entries
            for start in range(0, len(neighbors), _WORDS_PER_MEANING)
        ]
        places.append(f"{term}|{offset}\n".encode())
        offset += data.write(f"{term}|{len(meanings)}\n{''.join(meanings)}".encode())
    index.writelines([_ENCODING, b"%d\n" % len(places), *places])


FORMAT = Format((".dat", ".idx"), write, refusal=refusal)
