"""The synonym file of Solr and Lucene."""

import re
from collections.abc import Collection, Iterator
from typing import BinaryIO

import regex

from wordkin.exporting.pairs import SynonymTable
from wordkin.results import counted

# What Lucene's English analyzer erases. One erased term makes Lucene refuse the whole file.
ENGLISH_STOP_WORDS = (
    "a", "an", "and", "are", "as", "at", "be", "but", "by", "for", "if", "in", "into", "is", "it", "no",
    "not", "of", "on", "or", "such", "that", "the", "their", "then", "there", "these", "they", "this", "to",
    "was", "will", "with",
)  # fmt: skip
_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")
_TOKEN = regex.compile(r"(?:\w|(?<=\p{L})['.](?=\p{L}))+")
# It splits "usb-c" in rules and in text alike, and a final period or apostrophe changes no word.
_OUTER_SYMBOL = regex.compile(r"(?<!\S)[^\w\s'’]|[^\w\s.'’](?!\S)")
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{Nd}]")


def refusal(text: str, stop_words: Collection[str]) -> str | None:
    if not _WORD_CHARACTER.search(text):
        return "a symbol, which the analyzer would erase"
    # A hole inside a phrase fails as well, and the analyzer reads "it's" as "it".
    if any(token.removesuffix("'s") in stop_words for token in _TOKEN.findall(text.lower())):
        return "holds a stop word, which the analyzer would erase"
    return None


def loses_symbols(text: str) -> bool:
    """Whether the standard tokenizer would read it as another word, as it reads "c++" as "c"."""
    return bool(_OUTER_SYMBOL.search(text))


def _escaped(text: str) -> str:
    return text if text.isalnum() else _SYNTAX.sub(r"\\\g<0>", text)


def rules(pairs: SynonymTable) -> Iterator[tuple[str, str]]:
    """One-way rules, so that no chain of neighbors merges. `a => b` alone would drop `a`."""
    for term, _, neighbors in pairs.entries():
        yield term, f"{_escaped(term)} => {', '.join(map(_escaped, [term, *neighbors]))}"


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    state = f"{pairs.unreviewed:,} of them unreviewed" if pairs.unreviewed else "all accepted in review"
    file.write(f"# Written by wordkin: {counted(len(pairs.table), 'pair')}, {state}.\n".encode())
    file.writelines(f"{rule}\n".encode() for _, rule in rules(pairs))
