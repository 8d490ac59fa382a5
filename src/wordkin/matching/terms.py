"""Reads a TERM: a word, a phrase or alternatives, normalized as the corpus was."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, tally
from wordkin.errors import UnknownTermError, UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize, split_terms

MAX_QUERY_LENGTH = 20_000
MAX_PHRASE_WORDS = 100
MAX_ALTERNATIVES = 1000
_BAR = re.compile(r"(?<!\\)\|")
_LEMMA_SAMPLE = 200
_STRAY_SHARE = 0.5  # a lemma under this share of the form that is spelled the same is not its usual one


@dataclass(frozen=True)
class Slot:
    """One place in a phrase, which any of these terms may fill."""

    layer: str
    terms: tuple[int, ...]
    width: int = 1  # a contraction covers several words


Phrase = tuple[Slot, ...]


@dataclass(frozen=True)
class Query:
    text: str  # normalized, for display
    unit: str
    phrases: tuple[Phrase, ...]  # any of these matches
    unknown_words: tuple[str, ...]
    notes: tuple[str, ...] = ()  # where a word is not read as it was typed
    pos: str | None = None
    typed: str = field(default="", compare=False)

    @property
    def findable(self) -> bool:
        """False where the corpus lacks a word of every reading."""
        return bool(self.phrases)

    @property
    def width(self) -> int:
        """The words in its longest reading."""
        return max((sum(slot.width for slot in slots) for slots in self.phrases), default=1)

    @property
    def terms(self) -> tuple[int, ...] | None:
        """For one plain word, its terms in the vocabulary of `unit`, commonest first. Otherwise None."""
        if len(self.phrases) == 1 and len(self.phrases[0]) == 1 and self.phrases[0][0].layer == self.unit:
            return self.phrases[0][0].terms
        return None

    @cached_property
    def single_words(self) -> tuple[int, ...] | None:
        """Where every reading is one word, all their terms in the vocabulary of `unit`. Otherwise None."""
        slots = [phrase[0] for phrase in self.phrases if len(phrase) == 1 and phrase[0].layer == self.unit]
        if len(slots) < len(self.phrases):
            return None
        return tuple(dict.fromkeys(term for slot in slots for term in slot.terms))


def quote_term(text: str) -> str:
    """A stored term's text, as a query for just that term."""
    return text.replace("|", "\\|")


def _lemma_of_form(index: Index, form: int) -> str:
    """The commonest lemma among a form's first occurrences."""
    sample = np.empty(0, np.int64)
    for segment, number in zip(*index.vocabulary("form").places(form), strict=True):
        local = index.segment(int(segment)).positions("form", number)[: _LEMMA_SAMPLE - len(sample)]
        sample = np.append(sample, local + index.bases[segment])
        if len(sample) == _LEMMA_SAMPLE:
            break
    lemmas, counts = tally(index.terms_at(sample, "lemma"))
    return index.vocabulary("lemma").label(lemmas[counts.argmax()])[0]


def _count(index: Index, layer: str, word: str) -> int:
    vocabulary = index.vocabulary(layer)
    return int(vocabulary.frequencies[vocabulary.find(word)].sum())


@dataclass(frozen=True)
class _Word:
    name: str
    slots: list[Slot]  # the ways in which the corpus stores it
    note: str | None = None


def _by_lemma(index: Index, word: str, pos: str | None, in_phrase: bool) -> tuple[str, Array, str | None]:
    """Users type forms too, and taggers leave a few of most forms behind as lemmas ("dogs")."""
    lemmas, forms = index.vocabulary("lemma"), index.vocabulary("form")
    terms, spelled = lemmas.find(word, pos), forms.find(word)
    count = int(lemmas.frequencies[terms].sum())
    stray = len(spelled) and count < _STRAY_SHARE * forms.frequencies[spelled[0]]
    if not len(spelled) or not (stray or in_phrase) or (usual := _lemma_of_form(index, spelled[0])) == word:
        return word, terms, None
    others = lemmas.find(usual, pos)
    if in_phrase:  # the other words tell "rolling stones" from "roll stone"
        return word if count else usual, np.append(terms, others), None
    if pos is not None and (count or not len(others)):
        note = f"{word!r} is taken as a lemma here, but is mostly a form of {usual!r}."
        return word, terms, note if count and len(others) else None
    note = f"{word!r} is read as its usual lemma, {usual!r}."
    if count:
        tag = lemmas.label(terms[0])[1]
        note += f" The lemma {word!r} ({count:,}) is left out" + (f": ask with --pos {tag}." if tag else ".")
    return usual, others, note


def _read(index: Index, word: str, unit: str, pos: str | None = None, in_phrase: bool = False) -> _Word:
    slots, note = [], None
    if index.has_lemmas:
        contractions = index.vocabulary("contraction")
        for term in contractions.find(word).tolist():
            slots.append(Slot("contraction", (term,), int(contractions.label(term)[1] or 1)))
    # French "des" is mostly a contraction, but "dogs" is one only as a slip for "dog's".
    if unit == "lemma" and (not slots or _count(index, "contraction", word) < _count(index, "form", word)):
        typed, (word, terms, note) = word, _by_lemma(index, word, pos, in_phrase)
        slots = slots if word == typed or in_phrase else []
    else:
        terms = index.vocabulary(unit).find(word, pos)
    return _Word(word, [Slot(unit, tuple(terms.tolist())), *slots] if len(terms) else slots, note)


def _is_stored(index: Index, word: str, unit: str) -> bool:
    layers = (unit, "form", "contraction") if index.has_lemmas else (unit,)
    return any(len(index.vocabulary(layer).find(word)) for layer in dict.fromkeys(layers))


def _words(index: Index, text: str, unit: str) -> list[str]:
    whole = normalize(text, index.options)
    unsplittable = whole.isascii() and whole.isalnum() and index.options.tokens == "words"
    if unsplittable or _is_stored(index, whole, unit):
        return [whole]
    words: list[str] = []
    for chunk in text.split() if index.has_lemmas else [text]:
        # A parser may have kept whole what the word pattern would split.
        whole = normalize(chunk, index.options)
        words += [whole] if _is_stored(index, whole, unit) else split_terms(chunk, index.options)
    return words


def sentence_words(index: Index, text: str, unit: str) -> list[str]:
    """The normalized words of running text, each fit to be a query."""
    return [quote_term(word) for word in _words(index, text, unit)]


def parse_query(index: Index, text: str, unit: str | None = None, pos: str | None = None) -> Query:
    """`pos` narrows a lemma, or the last word of a phrase. Unknown words are no error here."""
    unit = index.unit(unit)
    if not isinstance(text, str) or len(text) > MAX_QUERY_LENGTH:
        raise UsageError(f"A term is text of at most {MAX_QUERY_LENGTH:,} characters.")
    if pos is not None and unit != "lemma":
        raise WordkinError("--pos needs lemmas with parts of speech: a parsed corpus, with --unit lemma.")
    text = text.encode(errors="replace").decode()
    stored_whole = "|" in text and _is_stored(index, normalize(text, index.options), unit)
    alternatives = [text] if stored_whole else [part.replace("\\|", "|") for part in _BAR.split(text)]
    if len(alternatives) > MAX_ALTERNATIVES:
        raise UsageError(f"A term may have at most {MAX_ALTERNATIVES:,} alternatives.")
    names, phrases, unknown, notes = [], list[Phrase](), [], []
    for alternative in alternatives:
        words = _words(index, alternative, unit)
        if len(words) > MAX_PHRASE_WORDS:
            raise UsageError(f"A phrase may have at most {MAX_PHRASE_WORDS} words.")
        variants, named = list[Phrase]([()] if words else []), []
        for number, word in enumerate(words, 1):
            read = _read(index, word, unit, pos if number == len(words) else None, len(words) > 1)
            variants = [(*variant, slot) for variant in variants for slot in read.slots]
            if len(phrases) + len(variants) > MAX_ALTERNATIVES:
                raise UsageError(f"A term may have at most {MAX_ALTERNATIVES:,} readings. Shorten it.")
            named.append(quote_term(read.name))
            unknown += [] if read.slots else [word]
            notes += [read.note] if read.note else []
        phrases += variants
        names += [" ".join(named)] if named else []
    shown = "|".join(dict.fromkeys(names)) or text.strip()
    return Query(
        shown,
        unit,
        tuple(dict.fromkeys(phrases)),
        tuple(dict.fromkeys(unknown)),
        tuple(notes),
        pos and pos.upper(),
        text,
    )


def suggestions(index: Index, query: Query) -> list[str]:
    """Close spellings of the first word that the corpus lacks."""
    return index.vocabulary(query.unit).close_spellings(query.unknown_words[0]) if query.unknown_words else []


def unknown_term_error(index: Index, query: Query, where: tuple[str, ...] = ()) -> UnknownTermError:
    """The error for a query that has no occurrence."""
    if not query.phrases and not query.unknown_words:
        return UnknownTermError(f"{query.text!r} holds no word. Punctuation is not indexed.")
    if query.phrases and where:
        return UnknownTermError(f"{query.text!r} is not in the documents with {', '.join(where)}.")
    message = f"{query.text!r} is not in the corpus."
    if query.unknown_words:
        word, vocabulary = query.unknown_words[0], index.vocabulary(query.unit)
        if tags := [vocabulary.label(term)[1] or "none" for term in vocabulary.find(word)]:
            message = f"{word!r} is not in the corpus with that --pos, only as: {', '.join(tags)}."
        elif close := suggestions(index, query):
            subject = "" if word == query.text else f" of {word!r}"
            message += f" Close spellings{subject}: {', '.join(close)}."
    return UnknownTermError(message)


def alternatives(query_text: str) -> list[str]:
    return _BAR.split(query_text)


def headword(query_text: str) -> str | None:
    """The text under which a query's synonyms are reviewed. Alternatives have none."""
    return query_text.replace("\\|", "|") if len(alternatives(query_text)) == 1 else None


def positions_read(index: Index, query: Query) -> int:
    """Finding a phrase starts from its rarest word."""
    return sum(
        min(sum(map(index.vocabulary(slot.layer).frequencies.item, slot.terms)) for slot in slots)
        for slots in query.phrases
    )
