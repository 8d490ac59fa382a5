"""Turns sentences that arrive as tokens, perhaps with lemmas and parses, into a stream of words."""

from array import array
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from wordkin.arrays import offsets_of
from wordkin.indexing.raw_text import refuse_long_word
from wordkin.indexing.relations import Parse, inverse
from wordkin.indexing.stream import Column, Links, Stream
from wordkin.indexing.tag_sets import word_class
from wordkin.lookup.annotations import SENTENCE_START, encode_annotation, encode_mark
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.lookup.words import MAX_WORD_BYTES, WordOptions, normalize
from wordkin.reading.documents import PARAGRAPH_END, Passage, Token
from wordkin.reading.notes import Notes
from wordkin.reading.tokens import UNIVERSAL_TAGS
from wordkin.storage.strings import Strings

# So many parsed sentences without one relation have labels of another scheme.
_UNRELATED_SENTENCES = 20


def _column(values: Sequence[str | None]) -> Column:
    numbers: dict[str, int] = {}
    ids = [-1 if value is None else numbers.setdefault(value, len(numbers)) for value in values]
    return Column(np.array(ids, np.int32), Strings.of(numbers))


def _term(options: WordOptions, form: str) -> str:
    """Empty for punctuation."""
    return normalize(form, options) if any(map(str.isalnum, form)) else ""


def _too_long(word: str) -> bool:
    return len(word) > MAX_WORD_BYTES // 4 and len(word.encode()) > MAX_WORD_BYTES


class TokenStreamBuilder:
    """Takes one passage at a time, because token objects are too large to keep for a whole segment."""

    def __init__(self, options: WordOptions, skip_bad: bool, notes: Notes) -> None:
        self._term = lru_cache(1 << 17)(partial(_term, options))
        self._skip_bad, self._notes = skip_bad, notes
        self._spellings: dict[
            tuple[str, str, str, str | None, str], int
        ] = {}  # with its terms and annotation
        self._rules, self._annotated = options.rules, options.rules > 1
        self._annotation = lru_cache(1 << 14)(self._encoded_annotation)
        self._attributes: set[str] = set()
        self._gaps: dict[str, int] = {}
        self._relations: dict[str, int] = {}
        self._spelling_by_word, self._gap_before_word = array("i"), array("i")
        self._links = array("i")  # word, other word, relation
        self._sentence_starts = array("i")
        self._passage_words: list[int] = []
        self._gap: list[str] = []
        self._punctuation = self._wordless_sentences = self._parses = 0

    def __len__(self) -> int:
        return len(self._spelling_by_word) + self._punctuation

    def add(self, passage: Passage) -> None:
        before = len(self._spelling_by_word)
        if not passage.continues:
            self._gap.append(DOCUMENT_BORDER)
        for sentence in passage.sentences:
            self._add_sentence(passage, sentence)
        self._passage_words.append(len(self._spelling_by_word) - before)

    def _close_gap(self) -> None:
        self._gap_before_word.append(self._gaps.setdefault("".join(self._gap), len(self._gaps)))
        self._gap.clear()

    def _add_sentence(self, passage: Passage, tokens: Sequence[Token]) -> None:
        forms = ["" if token.tag == "PUNCT" else self._term(token.form) for token in tokens]
        for number, token in enumerate(tokens):
            if _too_long(token.form) or _too_long(token.lemma or ""):
                refuse_long_word(passage, self._skip_bad, self._notes)
                forms[number] = ""
        lemmas = [self._term(token.lemma or "") or form for token, form in zip(tokens, forms, strict=True)]
        parse = Parse(tokens, lemmas, self._rules) if any(token.head >= 0 for token in tokens) else None
        self._parses += parse is not None
        if any(forms):
            self._sentence_starts.append(len(self._spelling_by_word))
        else:
            self._wordless_sentences += 1
        if self._annotated:
            self._gap.append(PARAGRAPH_END * tokens[0].opens_paragraph + SENTENCE_START)
        positions = []
        for number, token in enumerate(tokens):
            positions.append(len(self._spelling_by_word))
            spelling = token.form if token.surface is None else token.surface
            if forms[number]:
                tag = word_class(token.tag)
                lemma = f"{(parse.lemmas if parse else lemmas)[number].strip()}{KEY_SEPARATOR}{tag}"
                contraction = self._contraction(tokens, forms, number) if token.surface else None
                word = "" if token.surface is None else token.form
                annotation = self._annotation(word, token.tag, token.attributes) if self._annotated else ""
                key = (spelling, forms[number], lemma, contraction, annotation)
                self._spelling_by_word.append(self._spellings.setdefault(key, len(self._spellings)))
                self._close_gap()
            else:
                self._punctuation += 1
                self._gap.append(self._mark(spelling, token) if self._annotated else spelling)
            inside_contraction = number + 1 < len(tokens) and tokens[number + 1].surface == ""
            if token.space_after and not inside_contraction:
                self._gap.append(" ")
        for head, relation, dependent in parse.relations() if parse else ():
            if forms[head] and forms[dependent] and head != dependent:
                self._link(positions[head], positions[dependent], relation)
                self._link(positions[dependent], positions[head], inverse(relation))

    def _encoded_annotation(self, word: str, tag: str, attributes: tuple[tuple[str, str], ...]) -> str:
        """`word` is given only where the spelling does not tell it, as for the "n't" of "don't"."""
        values = {"tag": tag, **dict(attributes)}
        self._attributes.update(name for name, value in values.items() if value)
        return encode_annotation([("word", word), *values.items()])

    def _mark(self, spelling: str, token: Token) -> str:
        word = "" if token.surface is None else token.form
        own = [("lemma", token.lemma or ""), ("pos", token.tag if token.tag in UNIVERSAL_TAGS else "PUNCT")]
        return encode_mark(
            spelling, encode_annotation(own) + self._annotation(word, token.tag, token.attributes)
        )

    def _contraction(self, tokens: Sequence[Token], forms: list[str], first: int) -> str:
        """The key by which "au" is found: its term, and how many words it covers."""
        stop = first + 1
        while stop < len(tokens) and tokens[stop].surface == "":
            stop += 1
        return f"{self._term(tokens[first].surface or '')}{KEY_SEPARATOR}{sum(map(bool, forms[first:stop]))}"

    def _link(self, word: int, other: int, relation: str) -> None:
        self._links.extend((word, other, self._relations.setdefault(relation, len(self._relations))))

    def finish(self) -> Stream:
        self._close_gap()
        if self._parses >= _UNRELATED_SENTENCES and not self._links:
            self._notes.add(
                "parsed sentences without relations, as their labels are not UD's", count=self._parses
            )
        gaps = Strings.of(self._gaps)
        pairs = np.array(self._spelling_by_word, np.int64) * len(gaps) + np.array(self._gap_before_word)[1:]
        distinct_pairs, pieces = np.unique(pairs, return_inverse=True)
        words, others, relations = np.array(self._links, np.int32).reshape(-1, 3).T
        order = np.argsort(words, kind="stable")
        return Stream(
            pieces.astype(np.int32),
            distinct_pairs // len(gaps),
            Column(distinct_pairs % len(gaps), gaps),
            Strings.of(key[0] for key in self._spellings),
            {
                "form": _column([key[1] for key in self._spellings]),
                "lemma": _column([key[2] for key in self._spellings]),
                "contraction": _column([key[3] for key in self._spellings]),
            },
            np.array(self._sentence_starts, np.int64),
            gaps.encoded(self._gap_before_word[0]),
            np.array(self._passage_words, np.int64),
            Links(
                offsets_of(np.bincount(words, minlength=len(pieces))),
                (others - words)[order],
                Column(relations[order], Strings.of(self._relations)),
            ),
            self._punctuation,
            self._wordless_sentences,
            _column([key[4] for key in self._spellings]) if self._annotated else None,
            frozenset(self._attributes),
        )
