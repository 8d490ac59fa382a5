"""Finds the abbreviations that a text defines: "write-ahead log (WAL)", or "WAL (write-ahead log)".

After Schwartz and Hearst (2003): the letters of the short form occur in the long form, in order, and the two
start alike. Where several long forms would do, the one whose initials fit best is taken.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.fuzz import ratio

from wordkin.arrays import Array
from wordkin.lookup.annotations import without_markup
from wordkin.lookup.index import Index
from wordkin.lookup.segment import Segment
from wordkin.lookup.words import without_accents
from wordkin.matching.where import Selection
from wordkin.similarity.kinds.abbreviations import AMBIGUOUS, CLEAR, Abbreviations
from wordkin.stopping import checkpoint
from wordkin.storage.strings import SearchableStrings, Strings

_REACH = 10  # words on each side of a parenthesis
_LONGEST_SHORT_FORM = 10  # letters
_LONGEST_PLAIN_FORM = 6  # letters of a short form that has no inner capital
_LONGEST_LINK = 3  # letters of a word such as "of", which initials may pass over
_LEAST_SAVING = 4  # letters
_WORDS_AT_ONCE = 1 << 20
_DISTINCTIVE = 1 / 4  # of the uses of a short form's word
_SAME_MEANING = 85  # percent of the letters of two long forms
_USUAL = 2 / 3  # of the definitions of a short form
_SPACES = re.compile(r"[^\S\n\x1e]+")  # within a paragraph
_CONSONANTS = re.compile(f"[b-df-hj-np-tv-xz0-9]{{2,{_LONGEST_PLAIN_FORM}}}")

# One character stands for each gap between words, so that the layout of a passage is a short string.
_GAP_SIGNS = {
    " ": re.compile(r"['’-]? |['’–]| & |"),
    "-": re.compile(r"[-‐/&]"),
    ".": re.compile(r"\."),
    ",": re.compile(r", "),
    ";": re.compile(r"; "),
    "(": re.compile(r"""[.'"’”]? +\( ?['"‘“]?"""),
    ")": re.compile(r"""\.?['"’”]? ?\).*""", re.DOTALL),
}
_IN_SHORT_FORM, _IN_LONG_FORM = "-.", "- ,"
_AFTER_SHORT_FORM = (")", ",", ";")  # as in "(WAL, see below)"
_CLOSED_IN_TIME = re.compile(rf".{{{_REACH + 1}}}(?:[-.]*[),;]|[- ,]*\))")  # by a short form, or a long one


@lru_cache(1 << 14)
def _sign(gap: str) -> str:
    gap = _SPACES.sub(" ", without_markup(gap))
    return next((sign for sign, pattern in _GAP_SIGNS.items() if pattern.fullmatch(gap)), "#")


@lru_cache(1 << 16)
def _looks_short(word: str) -> bool:
    """Whether a word is written as abbreviations are: "WAL", "GiST", the U of "U.S.", or "km"."""
    if word.islower():
        return _CONSONANTS.fullmatch(word) is not None
    return word.isupper() or not (word.istitle() or word.lower() == word)


@lru_cache(1 << 15)
def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, without_accents(text).lower()))


def _fit(short: str, long: Sequence[str], by_initials: bool) -> float | None:
    """Return how well some words spell out a short form, or None if they do not. 0 is a perfect fit."""
    if long[0].islower() and len(long[0]) <= _LONGEST_LINK and long[-1].istitle() and len(long[0]) > 1:
        return None  # "of Federal Contracts" is the tail of a name
    letters, words = _letters(short), [word for word in map(_letters, long) if word]
    if short.endswith("s") and short[-2].isupper():  # a plural
        letters = letters[:-1]
    rest = iter(whole := "".join(words))
    if letters[:1] != whole[:1] or letters in words or not all(letter in rest for letter in letters):
        return None
    if len(long) == 1 and whole.startswith(letters) and _looks_short(long[0]):  # "SHARE (ShareLock)"
        return None
    initials = LCSseq.similarity(letters, "".join(word[0] for word in words))
    main = "".join(word[0] for word in words if len(word) > _LONGEST_LINK)
    skipped, inner = len(main) - LCSseq.similarity(letters, main), len(letters) - initials
    links = max(0, len(words) - initials - skipped)
    if by_initials or (short.islower() and len(words) > 1):
        loose = skipped > 0 or (inner > 0 and (by_initials or links > 0))
    else:
        loose = 2 * skipped > initials
    if loose or links > initials or len(whole) < len(letters) + _LEAST_SAVING:
        return None
    return inner + skipped + links / 4


def _best(words: list[str], short: range, starts: range, stop: int) -> tuple[range, range] | None:
    """Return a short form with the long form that fits it best, among those that begin at `starts`."""
    text = "".join(words[short.start : short.stop])
    if not 1 < len(text) <= _LONGEST_SHORT_FORM or not text[0].isalpha():
        return None
    # Only initials tell "(mpg)" from a unit, or "src (string to copy)" from a gloss.
    by_initials = not _looks_short(text) or (short.stop < stop and text.islower())
    initial = _letters(text[0])
    fits = {
        start: fit
        for start in reversed(starts)
        if _letters(words[start][:1]) == initial
        and (fit := _fit(text, words[start:stop], by_initials)) is not None
    }
    return (short, range(min(fits, key=fits.__getitem__), stop)) if fits else None


def _definition(words: list[str], signs: str) -> tuple[range, range] | None:
    """Return the short and the long form, if the parenthesis that follows word `_REACH` defines one."""
    inside, size = _REACH + 1, len(words)
    before, after = signs[:_REACH], signs[inside:]
    if (rest := after.lstrip(_IN_SHORT_FORM)).startswith(_AFTER_SHORT_FORM):
        starts = range(len(before.rstrip(_IN_LONG_FORM)), inside)
        short = range(inside, size - len(rest) + 1)
        if found := _best(words, short, starts, inside):
            return found
        qualified = len(short) > 1 and len(words[short[-1]]) > 2 and words[short[-1]].isupper()  # "(SQL/CLI)"
        if qualified and (found := _best(words, short[-1:], starts, inside)):
            return found
    if not (rest := after.lstrip(_IN_LONG_FORM)).startswith(")"):
        return None
    stop = size - len(rest) + 1
    article = stop > inside + 2 and len(words[inside]) <= _LONGEST_LINK  # "NSF (the National ...)"
    short = range(len(before.rstrip(_IN_SHORT_FORM)), inside)
    return _best(words, short, range(inside, inside + 1 + article), stop)


def _texts(table: Strings, numbers: Array) -> tuple[list[str], Array]:
    """Return the distinct strings among some of a table, and the place of each among them."""
    used = np.zeros(len(table), bool)
    used[numbers] = True
    return table.take(np.flatnonzero(used)).tolist(), (used.cumsum() - 1)[numbers]


def _spellings(index: Index, positions: Array) -> Array:
    """Return the word at each position as it was written."""
    words = np.full(len(positions), "", object)
    for number, part, local in index.by_segment(positions):
        segment = index.segment(number)
        texts, places = _texts(segment.spellings, segment.spellings_at(local))
        words[part] = np.array(texts, object)[places]
    return words


def _signs(index: Index, positions: Array) -> Array:
    """Return the sign of the gap after each position."""
    signs = np.full(len(positions), "#")
    for number, part, local in index.by_segment(positions):
        segment = index.segment(number)
        texts, places = _texts(segment.gaps, segment.gaps_of(segment.pieces(local)))
        signs[part] = np.array(list(map(_sign, texts)))[places]
        signs[positions == index.bases[number + 1] - 1] = _sign(index.gap_before_segment(number + 1))
    return signs


def _before_parentheses(segment: Segment) -> Array:
    """Return the words whose gap holds "(", and the last, whose gap may go on in the next segment."""
    gaps, opening = segment.gaps, np.zeros(len(segment.gaps), bool)
    opening[gaps.offsets.searchsorted(np.flatnonzero(gaps.text == ord("(")), "right") - 1] = True
    flags = segment.by_word(opening[segment.piece_gaps])
    flags[-1] = True
    return np.flatnonzero(flags)


def _may_define(before: str, after: str, sign: str) -> bool:
    """A quick test of the two words beside a parenthesis, and of the gap after the second. Most fail it."""
    if not after[:1].isalpha():
        return False
    initial = before[:1].lower()
    if _looks_short(before) or (len(before) <= _LONGEST_PLAIN_FORM and after[0].lower() == initial):
        return True
    return sign != " " and (
        _looks_short(after)
        or (len(after) == 1 and sign == "-")
        or (len(after) <= _LONGEST_PLAIN_FORM and after[-1] == initial)
    )


class _Definition(NamedTuple):
    short: range  # positions in the corpus
    long: range
    spelling: str  # of the short form's first word


def _definitions(index: Index, number: int, selection: Selection | None) -> Iterator[_Definition]:
    """Yield the definitions whose parenthesis opens in one segment."""
    positions = _before_parentheses(index.segment(number)) + index.bases[number]
    positions = positions[selection.contains(positions)] if selection else positions
    positions = positions[(_signs(index, positions) == "(") & (positions + 1 < index.words)]
    sides = _spellings(index, positions), _spellings(index, positions + 1), _signs(index, positions + 1)
    kept = np.fromiter(map(_may_define, *(side.tolist() for side in sides)), bool, len(positions))
    around = positions[kept, None] + np.arange(-_REACH, _REACH + 1)
    layouts = _signs(index, around.ravel()).view(f"U{around.shape[1]}")
    closed = np.fromiter(map(_CLOSED_IN_TIME.match, layouts.tolist()), bool, len(layouts))
    passages = _spellings(index, around[closed].ravel()).reshape(-1, around.shape[1]), layouts[closed]
    for first, words, signs in zip(
        *(column.tolist() for column in (around[closed, 0], *passages)), strict=True
    ):
        if found := _definition(words, signs):
            short, long = (range(first + side.start, first + side.stop) for side in found)
            yield _Definition(short, long, words[found[0].start])


def _terms(index: Index, spans: list[range], unit: str) -> list[str]:
    """Return each run of words as a term."""
    positions = np.array([position for span in spans for position in span], np.int64)
    words = iter(index.vocabulary(unit).texts(index.terms_at(positions, unit)))
    return [" ".join(islice(words, len(span))) for span in spans]


def _spelling_counts(segment: Segment, spellings: Array) -> Array:
    by_piece = np.zeros(len(segment.piece_spellings), np.int64)
    for start in range(0, segment.words, _WORDS_AT_ONCE):
        by_piece += np.bincount(segment.pieces(slice(start, start + _WORDS_AT_ONCE)), minlength=len(by_piece))
    return np.bincount(segment.piece_spellings, by_piece, len(segment.spellings))[spellings]


def _shares_written_short(index: Index, terms: Array) -> Array:
    """Return the share of each term's uses that are written as an abbreviation."""
    vocabulary = index.vocabulary("form")
    wanted, short_uses = np.zeros(len(vocabulary), bool), np.zeros(len(vocabulary))
    wanted[terms] = True
    for number in range(len(index.manifest.segments) if len(terms) else 0):
        checkpoint()
        segment = index.segment(number)
        owners = vocabulary.of_segment(number)[segment.spelling_terms("form")]
        spellings = np.flatnonzero(wanted[owners])
        short = spellings[np.fromiter(map(_looks_short, segment.spellings.take(spellings).tolist()), bool)]
        np.add.at(short_uses, owners[short], _spelling_counts(segment, short))
    return short_uses[terms] / vocabulary.frequencies[terms]


def _shares_as_short_forms(index: Index, definitions: list[_Definition]) -> list[float]:
    """For each short form, the share of its word's uses that are an abbreviation. "WHO" is mostly "who"."""
    terms = index.terms_at(np.array([found.short.start for found in definitions], np.int64), "form")
    return [
        share if len(found.short) == 1 and _looks_short(found.spelling) else 1.0
        for share, found in zip(_shares_written_short(index, terms).tolist(), definitions, strict=True)
    ]


def _usual_meaning(longs: Counter[str]) -> list[str]:
    """Return the spellings of the long form that most definitions give, or none if they disagree."""
    commonest = longs.most_common(1)[0][0]
    alike = [long for long in longs if ratio(long, commonest) >= _SAME_MEANING]
    return alike if sum(longs[long] for long in alike) > _USUAL * longs.total() else []


def find_abbreviations(index: Index, selection: Selection | None, unit: str) -> Abbreviations:
    """Find the abbreviations that the chosen documents define."""
    segments = range(len(index.manifest.segments))
    found = [definition for number in segments for definition in _definitions(index, number, selection)]
    shorts = _terms(index, [definition.short for definition in found], unit)
    longs = _terms(index, [definition.long for definition in found], unit)
    counts, firsts = defaultdict[str, Counter[str]](Counter), dict[tuple[str, str], int]()
    for short, long, definition in zip(shorts, longs, found, strict=True):
        counts[short][long] += 1
        firsts.setdefault((short, long), min(definition.short.start, definition.long.start))
    entries, examples = [], dict(zip(shorts, found, strict=True))
    for short, share in zip(examples, _shares_as_short_forms(index, list(examples.values())), strict=True):
        usual = _usual_meaning(counts[short]) if share >= _DISTINCTIVE else []
        for long, count in counts[short].items():
            confidence, facts = CLEAR if long in usual else AMBIGUOUS, (count, firsts[short, long])
            own = confidence if share >= _DISTINCTIVE else round(share, 3)
            if short != long:  # they may be one lemma
                entries += [(short, long, own, *facts), (long, short, confidence, *facts)]
    entries.sort(key=lambda entry: (entry[0], -entry[2], -entry[3], entry[1]))
    terms, partners, *numbers = zip(*entries, strict=True) if entries else [()] * 5
    return Abbreviations(
        SearchableStrings.of(Strings.of(terms)),
        Strings.of(partners),
        *map(np.array, numbers, (np.float64, np.int64, np.int64)),
    )
