"""The synonym file of Solr and Lucene."""

import re
from collections.abc import Collection, Iterator
from typing import BinaryIO

import regex

from wordkin.exporting.formats import Format
from wordkin.exporting.pairs import SynonymTable
from wordkin.exporting.report import listed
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


def warnings(pairs: SynonymTable) -> Iterator[str]:
    """Warn of words that the standard tokenizer reads as others, as it reads "c++" as "c"."""
    if clipped := list(filter(_OUTER_SYMBOL.search, pairs.texts())):
        yield (
            f"Lucene's standard tokenizer drops the symbols of {counted(len(clipped), 'word')}, and would "
            f"apply their rules to other text: {listed(clipped)} "
            "Load the rules under the whitespace tokenizer, or put these words on --stop-list."
        )


def _escaped(text: str) -> str:
    return text if text.isalnum() else _SYNTAX.sub(r"\\\g<0>", text)


def rules(pairs: SynonymTable) -> Iterator[tuple[str, str]]:
    """Yield each term and its rule. Rules go one way, so that no chain of neighbors merges."""
    for term, _, neighbors in pairs.entries():
        # The term stands on both sides, since `a => b` would drop `a` from the query.
        yield term, f"{_escaped(term)} => {', '.join(map(_escaped, [term, *neighbors]))}"


def write(pairs: SynonymTable, file: BinaryIO) -> None:
    state = f"{pairs.unreviewed:,} of them unreviewed" if pairs.unreviewed else "all accepted in review"
    file.write(f"# Written by wordkin: {counted(len(pairs.table), 'pair')}, {state}.\n".encode())
    file.writelines(f"{rule}\n".encode() for _, rule in rules(pairs))


FORMAT = Format((".txt",), write, refusal=refusal, warnings=warnings, for_search=True)
