"""The options that say what a word is. An index keeps them, for `add` and for queries."""

import re

from wordkin.errors import UsageError
from wordkin.options.declaration import Option, Options

TOKENS_TAKES = "--tokens takes words, technical, whitespace or a regular expression"
_ELIDING_LANGUAGES = frozenset({"fr", "it", "ca", "oc"})
_SEGMENTED_LANGUAGES = frozenset({"zh", "yue", "ja", "th", "lo", "km", "my"})
_LANGUAGE_CODE = re.compile(r"([A-Za-z]{2})(?:[-_][A-Za-z0-9-]{1,20})?|([A-Za-z]{3})")
_THREE_LETTER_CODES = {
    "eng": "en", "fra": "fr", "fre": "fr", "ita": "it", "cat": "ca", "oci": "oc", "tur": "tr", "aze": "az",
    "deu": "de", "ger": "de", "spa": "es", "por": "pt", "nld": "nl", "dut": "nl", "rus": "ru", "ara": "ar",
    "fas": "fa", "per": "fa", "urd": "ur", "heb": "he", "zho": "zh", "chi": "zh", "cmn": "zh", "jpn": "ja",
    "tha": "th", "lao": "lo", "khm": "km", "mya": "my",
}  # fmt: skip


class _Language(Option[str | None]):
    """Reduces a tag such as fr-CA or fra to its two-letter code."""

    def checked(self, name: str, value: object) -> str:
        match = _LANGUAGE_CODE.fullmatch(str(value))
        if not match:
            raise UsageError(f"--language takes a code such as en, fr or tr, not {value!r}.")
        code = (match[1] or match[2]).lower()
        return _THREE_LETTER_CODES.get(code, code)


class WordOptions(Options):
    heading = "words"

    language = _Language(
        None, "for the rules of words and sentences, such as fr, de, tr, ar or zh", metavar="CODE"
    )
    tokens = Option(
        "words", "words, technical, whitespace, or a regular expression for a word", metavar="RULE"
    )
    keep_case = Option(False, "keep upper and lower case apart", bool)
    dehyphenate = Option(False, "join words that a line end split", bool)
    drop_repeated = Option(False, "keep only the first copy of a repeated paragraph", bool)
    parse: Option[str | None] = Option(None, "add lemmas and parses with this spaCy model", metavar="MODEL")
    lemmas = Option(False, "add lemmas from a dictionary, for English or the --language", bool)

    def check(self) -> None:
        super().check()
        if self.parse and self.tokens != "words":
            raise UsageError("--parse finds the words itself, so it cannot be combined with --tokens.")
        if self.parse and self.lemmas:
            raise UsageError("--parse gives lemmas itself. Leave out --lemmas, or --parse.")
        if not self.tokens:
            raise UsageError(f"{TOKENS_TAKES}, not ''.")

    @property
    def elides(self) -> bool:
        """Whether an apostrophe ends a word, as in l'homme."""
        return self.language in _ELIDING_LANGUAGES

    @property
    def suffixes_names(self) -> bool:
        """Whether an apostrophe sets off a name's ending, which is then no word, as in İzmir'e."""
        return self.language == "tr"

    @property
    def has_word_rules(self) -> bool:
        """Whether wordkin's own rules find the words."""
        return self.tokens in ("words", "technical")

    @property
    def segments(self) -> bool:
        """Whether a segmenter joins the letters of scripts without spaces into words."""
        return self.language in _SEGMENTED_LANGUAGES and self.has_word_rules
