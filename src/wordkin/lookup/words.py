"""What counts as a word, and how a word becomes a term. Queries and the indexer share these rules."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any

from wordkin.errors import UsageError, WordkinError
from wordkin.storage.manifest import check_known

CURRENT_RULES = 2
MAX_WORD_BYTES = 4096
PATTERN_SECONDS = 30

# In no term: the soft hyphen, joiners, direction marks, the byte-order mark, variation selectors.
INVISIBLE = "\u00ad\u034f\u061c\u200d-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufe00-\ufe0f\ufeff"
SPACE = r"\s\p{Cc}\u200b"
MARK = rf"[[\p{{M}}\uff9e\uff9f]--[{INVISIBLE}]]"
# Scripts written without spaces. Each letter, with its marks, is a word.
UNSPACED = (
    r"[[\p{L}\p{Nl}]&&[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\u30fc\uff70"
    r"\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]]"
)
LETTER = rf"[\p{{L}}--{UNSPACED}--{MARK}]"
DIGIT = rf"[\p{{N}}--{UNSPACED}]"
# The zero-width non-joiner is part of Persian spelling, so it stays in the term.
JOINER = rf"[{INVISIBLE}\u200c]"
APOSTROPHE = "['\u2019]"
NUMBER_SEPARATOR = "[.,]"

_ELIDING_LANGUAGES = frozenset({"fr", "it", "ca", "oc"})
_DOTLESS_I_LANGUAGES = frozenset({"tr", "az"})
_LANGUAGE_CODE = re.compile(r"([A-Za-z]{2})(?:[-_][A-Za-z0-9-]{1,20})?|([A-Za-z]{3})")
_THREE_LETTER_CODES = {
    "eng": "en", "fra": "fr", "fre": "fr", "ita": "it", "cat": "ca", "oci": "oc", "tur": "tr", "aze": "az",
    "deu": "de", "ger": "de", "spa": "es",
}  # fmt: skip
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b]+")


@dataclass(frozen=True)
class WordOptions:
    language: str | None = None
    tokens: str = "words"
    keep_case: bool = False
    dehyphenate: bool = False
    drop_repeated: bool = False
    parse: str | None = None
    lemmas: bool = False
    # Which edition of the rules for words, sentences and relations made the index. It keeps that edition.
    rules: int = CURRENT_RULES

    @classmethod
    def load(cls, settings: Mapping[str, Any]) -> "WordOptions":
        """From a manifest. Format 1 names no edition."""
        check_known(settings, [known.name for known in fields(cls)])
        options = cls(**{"rules": 1, **settings})
        if options.rules > CURRENT_RULES:
            check_known([f"rules {options.rules}"], ())
        return options

    def checked(self) -> "WordOptions":
        """Refuse what cannot work, and reduce the language to its code."""
        if self.parse and self.tokens != "words":
            raise UsageError("--parse finds the words itself, so it cannot be combined with --tokens.")
        if self.parse and self.lemmas:
            raise UsageError("--parse gives lemmas itself. Leave out --lemmas, or --parse.")
        if not isinstance(self.tokens, str) or not self.tokens:
            raise UsageError(
                f"--tokens takes words, whitespace or a regular expression, not {self.tokens!r}."
            )
        if self.tokens not in ("words", "whitespace"):
            word_pattern(self)
        if self.language is None:
            return self
        match = _LANGUAGE_CODE.fullmatch(str(self.language))
        if not match:
            raise UsageError(f"--language takes a code such as en, fr or tr, not {self.language!r}.")
        code = (match[1] or match[2]).lower()
        return replace(self, language=_THREE_LETTER_CODES.get(code, code))

    @property
    def elides(self) -> bool:
        """Whether an apostrophe ends a word, as in l'homme."""
        return self.language in _ELIDING_LANGUAGES


def normalize(word: str, options: WordOptions) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word))
        word = word.replace("\u2019", "'").replace("\u02bc", "'")
    if not word.isalnum():
        word = _SPACES.sub(" ", word).strip()
    if options.keep_case:
        return word
    if options.language in _DOTLESS_I_LANGUAGES:
        word = word.replace("I", "ı")
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


@cache
def word_pattern(options: WordOptions) -> Any:
    """The definition of a word. The scanning kernels are a faster way to the same spans."""
    import regex

    if options.tokens == "whitespace":
        pattern = rf"(?<![^{SPACE}])[^{SPACE}\p{{L}}\p{{N}}]*+[\p{{L}}\p{{N}}][^{SPACE}]*+"
    elif options.tokens == "words":
        apostrophe = rf"(?<={LETTER}|{MARK}){APOSTROPHE}(?={LETTER})"
        inner = rf"{JOINER}*+[{LETTER}{DIGIT}{MARK}]|(?<={DIGIT}){NUMBER_SEPARATOR}(?={DIGIT})"
        rest = rf"(?:{inner})*+(?:{apostrophe})?" if options.elides else rf"(?:{inner}|{apostrophe})*+"
        pattern = rf"{UNSPACED}{MARK}*+|[{LETTER}{DIGIT}]{rest}"
    else:
        try:
            return regex.compile(options.tokens)
        except (regex.error, RecursionError) as error:
            raise UsageError(f"--tokens takes words, whitespace or a regular expression: {error}.") from None
    return regex.compile(pattern, regex.V1)


def word_spans(text: str, options: WordOptions) -> list[tuple[int, int]]:
    try:
        matches = word_pattern(options).finditer(text, timeout=PATTERN_SECONDS)
        return [match.span() for match in matches if match[0].isalnum() or normalize(match[0], options)]
    except TimeoutError:
        raise WordkinError(
            f"The --tokens pattern ran for over {PATTERN_SECONDS} seconds on one passage. Simplify it."
        ) from None


def split_terms(text: str, options: WordOptions) -> list[str]:
    """The terms of a query or a sentence, as the indexer would find them."""
    return [normalize(text[start:stop], options) for start, stop in word_spans(text, options)]


def has_unspaced_script(text: str) -> bool:
    import regex

    return not text.isascii() and regex.search(UNSPACED, text, regex.V1) is not None
