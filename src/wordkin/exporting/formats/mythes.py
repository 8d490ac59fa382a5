"""The .dat and .idx pair of LibreOffice's thesaurus."""

import re
from collections.abc import Collection
from typing import BinaryIO

from wordkin.exporting.formats import Format
from wordkin.exporting.meanings import Meaning, Meanings, choose_meanings
from wordkin.lookup.words import normalize

# libmythes reads 200 bytes of an index line, and 16,384 of a meaning.
_LONGEST_WORD = 180
_WORDS_PER_MEANING = 80
_LONGEST_NAME = 40
_NOT_IN_LABEL = re.compile(r"[|()\x00-\x1f]")
_ENCODING = b"UTF-8\n"
_POS_NAMES = {"ADJ": "adj", "ADV": "adv", "NOUN": "noun", "PROPN": "noun", "VERB": "verb"}


def refusal(text: str, stop_words: Collection[str]) -> str | None:
    if "|" in text:
        return 'holds "|", which MyThes cannot escape'
    return f"longer than MyThes's {_LONGEST_WORD} bytes" if len(text.encode()) > _LONGEST_WORD else None


def _label(meaning: Meaning) -> str:
    """Return the part of speech and the sense's name, in the parentheses that LibreOffice never inserts."""
    pos = _POS_NAMES.get(meaning.pos or "", (meaning.pos or "")[:20].lower())
    label = ": ".join(filter(None, [pos, (meaning.name or "")[:_LONGEST_NAME]]))
    return f"({' '.join(_NOT_IN_LABEL.sub(' ', label).split())})" if label else "-"


def _by_headword(content: Meanings) -> list[tuple[str, list[Meaning]]]:
    """Return the entries in the order of their bytes. LibreOffice looks every word up in lower case."""
    lowering = content.request.thesaurus.index.options.with_values(keep_case=False)
    entries: dict[str, list[Meaning]] = {}
    for meaning in content.meanings:
        for term in {meaning.term, normalize(meaning.term, lowering)}:
            entries.setdefault(term, []).append(meaning)
    return sorted(entries.items())


def write(content: Meanings, data: BinaryIO, index: BinaryIO) -> None:
    offset, places = data.write(_ENCODING), []
    for term, meanings in _by_headword(content):
        lines = [
            "|".join([_label(meaning), *meaning.synonyms[start : start + _WORDS_PER_MEANING]]) + "\n"
            for meaning in meanings
            for start in range(0, len(meaning.synonyms), _WORDS_PER_MEANING)
        ]
        places.append(f"{term}|{offset}\n".encode())
        offset += data.write(f"{term}|{len(lines)}\n{''.join(lines)}".encode())
    index.writelines([_ENCODING, b"%d\n" % len(places), *places])


FORMAT = Format((".dat", ".idx"), write, choose=choose_meanings, refusal=refusal)
