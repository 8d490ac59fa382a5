"""Lemmatizes raw text from dictionaries, for --lemmas. Ambiguous English words go by their neighbors."""

import re
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import UsageError, import_extra
from wordkin.indexing.segments.stream import Stream
from wordkin.indexing.tokenizing.english_lemmas import EnglishDictionary, Entry
from wordkin.lookup.annotations import encode_annotation
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.lookup.words import LEMMA_CAPITALS, capitals_of, normalize
from wordkin.options.words import WordOptions
from wordkin.storage.columns import Column, map_rows, take_strings
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import intern_rows, look_up

_DICTIONARIES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
_LONGEST_WORD = 100  # anything longer is its own lemma
_REMEMBERED_WORDS = 1 << 19
_OTHER, _AS_NAME = 1, 2  # a choice is a place in an Entry
_JOINING_GAP = re.compile(r"[^\S\n\x1c-\x1e]*|-")
_OPENING_GAP = re.compile(r"""["'“‘(\[:]""")  # after which any word may have a capital


class _Kind(NamedTuple):
    """All of an Entry but its lemmas. Many words share one, which saves memory and time."""

    capitals: tuple[str, ...]  # of the lemma for each choice
    is_contraction: bool
    word_class: int
    ending: int
    traits: tuple[str, ...]
    may_be_name: bool


_Word = tuple[int, tuple[str, ...]]  # the number of its kind, and for each choice its lemma's key


class Lemmatizer:
    """Looks up the lemmas of words, and caches them between batches. Threads may share one."""

    def __init__(self, options: WordOptions) -> None:
        simplemma = import_extra("simplemma", "lemmas")
        language = _DICTIONARIES.get(options.language or "en", options.language or "en")
        self._options, self._cased = options, options.with_values(keep_case=True)
        self._simple = partial(simplemma.Lemmatizer(cache_max_size=0).lemmatize, lang=language)
        try:
            self._simple("a")
        except ValueError:
            raise UsageError(
                f"--lemmas has no dictionary for --language {options.language}. Leave it out, or use --parse."
            ) from None
        self.english = EnglishDictionary(self._simple) if language == "en" else None
        self._words: dict[str, _Word] = {}
        self._kinds: dict[_Kind, int] = {}
        self._lock = threading.Lock()

    def entry(self, spelling: str) -> Entry:
        # The letter case goes in, as it tells the German noun "Essen" from the verb.
        word = normalize(spelling, self._cased)
        if word[0].isalpha() and len(word) <= _LONGEST_WORD and not any(mark in word for mark in "/@."):
            if self.english:
                return self.english.entry(word)
            word = self._simple(word).strip() or word
        return Entry(word, word, word)

    def _word(self, spelling: str) -> _Word:
        entry = self.entry(spelling)
        lemmas = entry[:1] if entry.lemma == entry.other == entry.as_name else entry[:3]
        may_be_name = len(lemmas) > 1 and not spelling[0].islower()
        kind = _Kind(tuple(map(capitals_of, lemmas)), *entry[3:], may_be_name)
        keys = [normalize(lemma, self._options) + KEY_SEPARATOR for lemma in lemmas]
        return self._kinds.setdefault(kind, len(self._kinds)), tuple(keys)

    def _look_up(self, spellings: Strings) -> tuple[list[_Word], list[_Kind]]:
        texts = spellings.tolist()
        with self._lock:
            if len(self._words) > _REMEMBERED_WORDS:
                self._words.clear()
            self._words.update({text: self._word(text) for text in texts if text not in self._words})
            return list(map(self._words.__getitem__, texts)), list(self._kinds)

    def lemmatized(self, stream: Stream) -> Stream:
        """Add the layers and annotations that parsed input has, so that queries treat both alike."""
        words, kinds = self._look_up(stream.spellings)
        kind_of, choices = np.array([kind for kind, _ in words], np.int32), np.zeros(len(words), np.int32)
        if self.english and len(stream):
            stream, originals, choices = _split_spellings(
                stream, _choices(stream, kinds, kind_of, self.english)
            )
            words, kind_of = [words[number] for number in originals.tolist()], kind_of[originals]
        keys = Strings.of([own[choice] for (_, own), choice in zip(words, choices.tolist(), strict=True)])
        is_contraction = np.array([kind.is_contraction for kind in kinds], bool)[kind_of]
        layers = {"lemma": Column.of_strings(keys), "contraction": _contractions(stream, is_contraction)}
        annotations = map_rows(
            lambda kind, choice: encode_annotation([(LEMMA_CAPITALS, kinds[kind].capitals[choice])]),
            kind_of,
            choices,
        )
        return replace(stream, layers=stream.layers | layers, annotations=annotations)


lemmatizer = cache(Lemmatizer)


def _contractions(stream: Stream, flags: Array) -> Column:
    """Return the key by which each flagged spelling is found as typed: its term, and that it is one word."""
    forms, ids = stream.layers["form"], np.full(len(flags), -1, np.int32)
    keys = Column.of(f"{form}{KEY_SEPARATOR}1" for form in forms.values.take(forms.ids[flags]).tolist())
    ids[flags] = keys.ids
    return Column(ids, keys.values)


def _gaps_like(stream: Stream, test: Callable[[str], object]) -> Array:
    """Flag the pieces whose gap passes a test."""
    return np.array([bool(test(gap)) for gap in stream.gaps.values.tolist()], bool)[stream.gaps.ids]


def neighbor_classes(stream: Stream, classes: Array, positions: Array) -> tuple[Array, Array]:
    """Return the classes of the words before and after some others, or 0 across punctuation or a line end."""
    joins, by_piece = _gaps_like(stream, _JOINING_GAP.fullmatch), classes[stream.spelling_of]
    previous, own, following = (stream.pieces.take(positions + step, mode="clip") for step in (-1, 0, 1))
    return (
        by_piece[previous] * (joins[previous] & (positions > 0)),
        by_piece[following] * (joins[own] & (positions + 1 < len(stream))),
    )


def names_among(stream: Stream, may_be_names: Array) -> Array:
    """Return the positions of likely names: flagged spellings after no sentence end, quote or colon."""
    flags = look_up(may_be_names[stream.spelling_of], stream.pieces)
    flags[stream.sentence_starts] = False
    positions = np.flatnonzero(flags)
    return positions[~_gaps_like(stream, _OPENING_GAP.search)[stream.pieces[positions - 1]]]


def _choices(stream: Stream, kinds: list[_Kind], kind_of: Array, english: EnglishDictionary) -> Array:
    """Choose a lemma for each word of the text, from nothing outside its sentence."""
    facts = ((kind.word_class, kind.ending, english.score(kind.traits), kind.may_be_name) for kind in kinds)
    classes, endings, scores, may_be_names = (
        np.array(column)[kind_of] for column in zip(*facts, strict=True)
    )
    doubtful = np.flatnonzero(look_up((endings >= 0)[stream.spelling_of], stream.pieces))
    spellings = stream.spelling_of[stream.pieces[doubtful]]
    (before, after), ending = neighbor_classes(stream, classes, doubtful), endings[spellings]
    for_verb = scores[spellings] + english.before[ending, before] + english.after[ending, after]
    choices = np.zeros(len(stream), np.int8)
    choices[doubtful[for_verb < 0]] = _OTHER
    choices[names_among(stream, may_be_names)] = _AS_NAME
    return choices


def _split_spellings(stream: Stream, choices: Array) -> tuple[Stream, Array, Array]:
    """List a spelling once for each choice made for it. Also return each one's old number, and its choice."""
    pieces, firsts = intern_rows([stream.pieces * 3 + choices], len(stream.spelling_of))
    old_pieces, choices = stream.pieces[firsts], choices[firsts].astype(np.int32)
    spelling_of, firsts = intern_rows([stream.spelling_of[old_pieces], choices])
    originals = stream.spelling_of[old_pieces[firsts]]
    stream = replace(
        stream,
        pieces=pieces,
        spelling_of=spelling_of,
        gaps=stream.gaps.at(old_pieces),
        spellings=take_strings(stream.spellings, originals),
        layers={name: layer.at(originals) for name, layer in stream.layers.items()},
    )
    return stream, originals, choices[firsts]
