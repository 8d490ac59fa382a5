"""Splits raw text into sentences. The rules run on distinct gaps and spellings, not on every word."""

from collections.abc import Callable

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.lookup.words import CITATION, SUPERSCRIPT
from wordkin.options.words import WordOptions
from wordkin.storage.columns import Column
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import find_bytes, look_up

# How a gap bears on the end of a sentence.
_GOES_ON, _BARE_DOT, _BEFORE_CAPITAL, _UNLESS_ABBREVIATION, _ENDS = range(5)
# After some abbreviations, the next word decides.
_CLOSING, _UNLESS_NUMBER, _BEFORE_OPENER = range(5, 8)

_ABBREVIATIONS = {
    "en": "mr mrs ms messrs dr prof rev hon st mt ft gen gov sen rep lt col sgt capt maj adm jr sr v vs cf "
    "viz approx ca vol vols pp fig figs jan feb aug sept oct nov dec",
    "de": "hr fr dr prof st nr bzw ca vgl ggf sog inkl evtl bd abb jh mio mrd geb gest",
    "fr": "mm mme mlle mgr dr pr st ste cf av env vol chap pp fig",
    "es": "sr sra srta dr dra ud uds sta pág núm vol aprox",
    "it": "sig sigg dott prof avv ing on pag vol cfr",
}
# These often close a sentence too, so they end one before a capital.
_CLOSING_ABBREVIATIONS = {
    "en": "etc al inc ltd co corp bros esq dept ave rd ed eds ibid incl esp km lb lbs oz sq",
    "de": "etc usw al co",
    "fr": "etc al cie",
    "es": "etc al cía",
    "it": "ecc al",
}
# These are also words, so they count as abbreviations only before a number. So does any small letter.
_BEFORE_NUMBERS = {"en": "no nos art ch chap sec op fl est mar apr jun jul sep", "de": "art abs", "fr": "art"}
# Capitalized, these show that an initial has closed its sentence, as in "the U.S. The".
_OPENERS = {"en": "The This That These There It He She We They But However In If When"}
_LISTS = _ABBREVIATIONS, _CLOSING_ABBREVIATIONS, _BEFORE_NUMBERS
_LONGEST_ABBREVIATION = max(len(word.encode()) for each in _LISTS for word in " ".join(each.values()).split())
_ORDINALS_WITH_DOT = frozenset({"de", "tr", "da", "no", "nb", "fi", "cs", "sk", "pl", "hu"})
_OTHER_SCRIPTS_END = regex.compile(r"[\p{Sentence_Terminal}--[.!?]]", regex.V1)
_INITIALS = regex.compile(r"(?:\p{L}\.)+\p{L}")  # one word under --tokens technical
_END = regex.compile(
    rf"(?<![.!?…])([.!?…]++)((?:['\"\p{{Pe}}\p{{Pf}}\p{{Pi}}]|{SUPERSCRIPT}|{CITATION})*+)\s"
)


def _gap_kind(gap: str, by_line: bool) -> int:
    if "\n" in gap:
        return _ENDS
    if by_line:
        return _GOES_ON
    if _OTHER_SCRIPTS_END.search(gap):
        return _ENDS
    end = _END.search(gap)
    if not end:
        return _BARE_DOT if gap == "." else _GOES_ON
    if end[2] or end[1].endswith(("..", "…")):
        return _BEFORE_CAPITAL
    return _UNLESS_ABBREVIATION if end[1] == "." and end.start() == 0 else _ENDS


def _is_abbreviation(spelling: str, language: str | None, known: frozenset[str]) -> bool:
    if len(spelling) == 1 and spelling.isupper():
        return spelling != "I"
    if spelling.isdigit():
        return len(spelling) <= 2 and language in _ORDINALS_WITH_DOT
    return spelling.lower() in known


def find_sentence_starts(
    pieces: Array, spelling_of: Array, gaps: Column, spellings: Strings, options: WordOptions, by_line: bool
) -> Array:
    """Return the positions of the words that open a sentence."""
    known, closing, numbering, openers = (
        frozenset(lists.get(options.language or "en", "").split()) for lists in (*_LISTS, _OPENERS)
    )
    listed = known | closing | numbering
    kinds = np.array([_gap_kind(gap, by_line) for gap in gaps.values.tolist()], np.uint8)[gaps.ids]

    def abbreviated(spelling: str) -> bool:
        if options.has_word_rules and _INITIALS.fullmatch(spelling):
            return True
        return _is_abbreviation(spelling, options.language, known)

    def judged(test: Callable[[str], int], of_pieces: Array) -> Array:
        numbers, slots = np.unique(spelling_of[of_pieces], return_inverse=True)
        return np.array(list(map(test, spellings.take(numbers).tolist())), np.uint8)[slots]

    def kind_after(spelling: str) -> int:
        word = spelling.lower()
        if len(spelling) > 2 and word not in listed and "." not in word:
            return _UNLESS_ABBREVIATION
        if abbreviated(spelling):
            return _BEFORE_OPENER if len(spelling) == 1 and spelling.isupper() else _GOES_ON
        if word in closing:
            return _CLOSING
        is_letter = len(spelling) == 1 and spelling.islower()
        return _UNLESS_NUMBER if word in numbering or is_letter else _UNLESS_ABBREVIATION

    dotted = np.flatnonzero(kinds == _UNLESS_ABBREVIATION)
    dotted = dotted[np.diff(spellings.offsets)[spelling_of[dotted]] <= _LONGEST_ABBREVIATION]
    kinds[dotted] = judged(kind_after, dotted)
    if not options.has_word_rules and not by_line:  # the full stop may be inside the token
        stopped = [word[-1] in ".!?。" and not abbreviated(word[:-1]) for word in spellings.tolist()]
        kinds[np.array(stopped, bool)[spelling_of]] = _ENDS

    by_word = look_up(kinds, pieces[:-1])
    ends = find_bytes(by_word, _BARE_DOT + 1, 0xFF)
    kind = by_word[ends]
    kept = np.ones(len(ends), bool)
    opens: dict[int, Callable[[str], bool]] = {
        _BEFORE_CAPITAL: lambda word: not word[0].islower(),
        _CLOSING: lambda word: not (word[0].islower() or word[0].isdigit()),
        _UNLESS_NUMBER: lambda word: not word[0].isdigit(),
        _BEFORE_OPENER: openers.__contains__,
    }
    for doubt, test in opens.items():
        kept[kind == doubt] = judged(test, pieces[ends[kind == doubt] + 1])
    # The last letter of "e.g." or "p.m."
    doubtful = np.isin(kind, (_UNLESS_NUMBER, _UNLESS_ABBREVIATION)) & (ends > 0)
    doubtful &= by_word[ends - 1] == _BARE_DOT
    kept[doubtful] &= judged(lambda word: len(word) > 1, pieces[ends[doubtful]]).astype(bool)
    return np.append(0, ends[kept] + 1)[: len(pieces)]
