"""Defines a word, and normalizes it to a term. Queries and the indexer share these rules."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from typing import Any

from wordkin.errors import UsageError, WordkinError, import_extra
from wordkin.expressions import compile_expression
from wordkin.options.words import TOKENS_TAKES, WordOptions
from wordkin.storage.manifest import check_known

MAX_WORD_BYTES = 4096
LEMMA_CAPITALS = "lemma capitals"  # the name of the annotation that holds `capitals_of` a lemma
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
SUPERSCRIPT = "[⁰¹²³⁴-⁹]"
CITATION = r"\[[0-9]{1,3}\]"

_DOTLESS_I_LANGUAGES = frozenset({"tr", "az"})
# Signs that most texts leave out: the tatweel and the vowel marks of Arabic script, and Hebrew's points.
_OPTIONAL_SIGNS = {
    **dict.fromkeys(
        ["ar", "fa", "ur", "ps"],
        "[\u0610-\u061a\u0640\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed]",
    ),
    "he": "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7]",
}
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_PLAIN_WORDS = re.compile("[A-Za-z0-9 ]*")
_SPACES = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b]+")


def stored_word_options(settings: Mapping[str, Any]) -> WordOptions:
    """Return the word options that a manifest holds."""
    check_known(settings, WordOptions.declared)
    return WordOptions(**settings)


def normalize(word: str, options: WordOptions) -> str:
    """Return a word's term: without invisible characters, in NFKC, and by default in lower case."""
    if not word.isascii():
        word = unicodedata.normalize("NFKC", _INVISIBLE.sub("", word))
        word = word.replace("\u2019", "'").replace("\u02bc", "'")
        if options.language in _OPTIONAL_SIGNS:
            word = re.sub(_OPTIONAL_SIGNS[options.language], "", word).strip() or word
        if options.language == "he":
            word = word.replace("\u05f3", "'").replace("\u05f4", '"')
    if not word.isalnum():
        word = _SPACES.sub(" ", word).strip()
    if options.keep_case:
        return word
    if options.language in _DOTLESS_I_LANGUAGES:
        word = word.replace("I", "ı")
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def without_accents(text: str) -> str:
    """Strip Latin, Greek and Cyrillic accents. In other scripts a mark may be a whole vowel."""
    if text.isascii():
        return text
    return "".join(
        letter for letter in unicodedata.normalize("NFD", text) if not "\u0300" <= letter <= "\u036f"
    )


def plain_spelling(text: str) -> str:
    """Return text without its accents, and otherwise composed as terms are stored."""
    return unicodedata.normalize("NFC", without_accents(text))


def capitals_of(text: str) -> str:
    """Return the places of the capital letters, as "0,2" for "McCoy". Terms are stored without them."""
    if text[1:].islower():
        return "0" if text[0].isupper() else ""
    return ",".join(str(n) for n, letter in enumerate(text) if letter.isupper())


def with_capitals(text: str, capitals: str, options: WordOptions | None = None) -> str:
    """Put back the capital letters that `capitals_of` recorded."""
    if not capitals:
        return text
    places = set(map(int, capitals.split(",")))
    dotted = {"i": "İ"} if options and options.language in _DOTLESS_I_LANGUAGES else {}
    return "".join(dotted.get(c, c.upper()) if n in places else c for n, c in enumerate(text))


def _note_mark() -> str:
    """Return the expression for the number of a note or a source, which is no word: harvest¹, closed.[4]

    After one or two letters, a superscript is a power, as in km².
    """
    closing = r"""[.,;:!?"\p{Pf}]"""
    return rf"(?<=[{LETTER}{MARK}]{{3}}|{closing}){SUPERSCRIPT}++|(?<={closing})(?:{CITATION})++"


def _plain_word(options: WordOptions) -> str:
    """Return the expression for a run of letters and digits. The scanning kernel finds nearly the same."""
    apostrophe = rf"(?<={LETTER}|{MARK}){APOSTROPHE}(?={LETTER})"
    inner = rf"(?!(?={SUPERSCRIPT})(?:{_note_mark()})){JOINER}*+[{LETTER}{DIGIT}{MARK}]"
    inner += rf"|(?<={DIGIT}){NUMBER_SEPARATOR}(?={DIGIT})(?!{SUPERSCRIPT})"
    if options.language == "ca":  # il·legal
        inner += "|(?<=[lL])·(?=[lL])"
    if (
        options.language == "he"
    ):  # An acronym's mark stands before its last letter. Otherwise " opens a quotation.
        inner += rf'|(?<=[א-ת])(?:[\u05f3\u05f4](?=[א-ת])|"(?=[א-ת](?:ים|ות|ית?)?(?!{LETTER})))'
    if options.suffixes_names:
        return rf"[{LETTER}{DIGIT}](?:{inner})*+"
    rest = rf"(?:{inner})*+(?:{apostrophe})?" if options.elides else rf"(?:{inner}|{apostrophe})*+"
    return rf"[{LETTER}{DIGIT}]{rest}"


def _spaced_word(options: WordOptions) -> str:
    """Return the expression for a word of a script with spaces: a plain one, an address, and so on.

    Each further rule needs its sign in `indexing.tokenizing.tokenizer`, which picks the places to try it.
    """
    alphanumeric, word = f"[{LETTER}{DIGIT}{MARK}]", _plain_word(options)
    if options.language == "fr":  # l'homme and jusqu'à are two words, but aujourd'hui and quelqu'un are one
        elided = rf"(?:[cçdjlmnstCÇDJLMNST]|(?i:(?:jus|lors|puis|quoi)?qu)){APOSTROPHE}(?={LETTER})"
        word = f"(?:{elided}|{_plain_word(options.with_values(language=None))})"
    if options.language == "de":  # Lehrer:innen, Lehrer*in, jede_r, Kolleg/innen
        plural, whole = rf"(?:[iI]nnen|INNEN){LETTER}*+", f"(?!{alphanumeric})"
        marked = rf"(?<={LETTER})(?:[:*_·]|/-)(?:{plural}|(?:in|IN|e[mnrs]?|[nr]){whole})"
        # A bare slash also parts alternatives: er/sie, an/in, außen/innen.
        slashed = rf"(?<={LETTER}{{4}})(?<![aA]u(?:ß|ss)en)/(?:{plural}|in{whole})"
        word += f"(?:{marked}|{slashed})?"
    if options.tokens == "technical":
        stop = rf"(?<![{alphanumeric}.)\]])\.(?={LETTER})"
        word = rf"(?:{stop})?{word}(?:(?:[-.]|_++){word})*+(?:\+\+[0-9]*+|[+#](?!{alphanumeric}))?"
    # The lengths keep an address within the limit for a word, and the search for one linear.
    inside = rf"[{alphanumeric}._\~:/?#@!$\&'*+,;=%\-]"
    web = rf"(?:[A-Za-z]{{2,10}}://|[wW]{{3}}\.)(?:{inside}|\({inside}{{1,60}}+\)){{1,900}}(?<![.:?!'*,;_\-])"
    domain = r"(?:[A-Za-z0-9][A-Za-z0-9\-]{0,62}+\.){1,8}[A-Za-z]{2,24}+"
    mail = rf"[{LETTER}{DIGIT}][{alphanumeric}._%+\-]{{0,63}}+(?<=[A-Za-z0-9])@{domain}"
    return f"{web}|{mail}|{word}"


@cache
def word_pattern(options: WordOptions) -> Any:
    """Compile the definition of a word, before any segmenter."""
    import regex

    if options.tokens == "whitespace":
        pattern = rf"(?<![^{SPACE}])[^{SPACE}\p{{L}}\p{{N}}]*+[\p{{L}}\p{{N}}][^{SPACE}]*+"
    elif options.has_word_rules:
        skipped = _note_mark()
        if options.suffixes_names:
            skipped += rf"|(?<=[{LETTER}{DIGIT}{MARK}]){APOSTROPHE}{LETTER}[{LETTER}{MARK}]*+"
        pattern = rf"(?:{skipped})(*SKIP)(*FAIL)|{UNSPACED}{MARK}*+|{_spaced_word(options)}"
    else:
        try:
            return compile_expression(options.tokens)
        except ValueError as error:
            raise UsageError(f"{TOKENS_TAKES}: {error}.") from None
    return regex.compile(pattern, regex.V1)


def pattern_spans(text: str, options: WordOptions) -> list[tuple[int, int]]:
    try:
        matches = word_pattern(options).finditer(
            text, timeout=None if options.has_word_rules else PATTERN_SECONDS
        )
        return [match.span() for match in matches if match[0].isalnum() or normalize(match[0], options)]
    except TimeoutError:
        raise WordkinError(
            f"The --tokens pattern ran for over {PATTERN_SECONDS} seconds on one passage. Simplify it."
        ) from None


def segmenter_borders(text: str, options: WordOptions) -> list[int]:
    """Return the word borders that ICU finds with its dictionaries."""
    breaker = import_extra("icu4py.breakers", "segment").WordBreaker
    return list(accumulate(map(len, breaker(text, options.language)), initial=0))


def word_spans(text: str, options: WordOptions) -> list[tuple[int, int]]:
    if options.has_word_rules and _PLAIN_WORDS.fullmatch(text):  # spares most queries compiling the pattern
        return [word.span() for word in re.finditer(r"\S+", text)]
    spans = pattern_spans(text, options)
    if not options.segments:
        return spans
    borders, words = set(segmenter_borders(text, options)), spans[:1]
    for start, stop in spans[1:]:
        words.append((words.pop()[0] if start == words[-1][1] and start not in borders else start, stop))
    return words


def split_terms(text: str, options: WordOptions) -> list[str]:
    """Return the terms of a query or a sentence, as the indexer would find them."""
    return [normalize(text[start:stop], options) for start, stop in word_spans(text, options)]


def has_unspaced_script(text: str) -> bool:
    import regex

    return not text.isascii() and regex.search(UNSPACED, text, regex.V1) is not None
