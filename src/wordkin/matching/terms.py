"""Reads a TERM: words, phrases, wildcards and their alternatives, normalized as the corpus was."""

import re

from wordkin.errors import UnknownTermError, UsageError
from wordkin.lookup.index import Index
from wordkin.lookup.words import normalize, word_spans
from wordkin.matching.lemmas import Word, read_word
from wordkin.matching.postings import frequency_of, slot_frequency
from wordkin.matching.query import ANY, Phrase, Query, Slot, alternatives, quote_term, unquoted
from wordkin.matching.wildcards import ANY_WORD, STAR, Shape, split_wildcards, wildcard_terms

MAX_QUERY_LENGTH = 20_000
MAX_PHRASE_WORDS = 100
MAX_ALTERNATIVES = 1000
MAX_WILDCARDS = 50
_ABSENT_NAMED = 3
_PATTERN = re.compile(
    r"""^[\s(]*+(?:\[|<[/a-z]+>|\w+:[\["]|"(?:\\.|[^"\\\s])++")"""  # a token, a tag, a label, a quoted word
    r"""|\[[\s!(]*+\w++\s*+!?=+\s*+["'“]|"\s*+\[\]"""  # or a later test would be searched as "pos noun"
)


def _is_stored(index: Index, text: str, unit: str) -> bool:
    layers, word = (
        (unit, "form", "contraction") if index.has_lemmas else (unit,),
        normalize(text, index.options),
    )
    return any(len(index.vocabulary(layer).find(word)) for layer in dict.fromkeys(layers))


class _Splitter:
    """Cuts typed text into words, and keeps what is no part of any."""

    def __init__(self, index: Index, unit: str) -> None:
        self.index, self.unit, self.dropped = index, unit, list[str]()

    def _drop(self, text: str) -> None:
        self.dropped += normalize(text, self.index.options).split()

    def words(self, text: str) -> list[str]:
        index, options = self.index, self.index.options
        whole = normalize(text, options)
        if (whole.isascii() and whole.isalnum() and options.tokens == "words") or _is_stored(
            index, text, self.unit
        ):
            return [whole]
        words = []
        for chunk in text.split() if index.manifest.punctuation is not None else [text]:
            if _is_stored(index, chunk, self.unit):  # a parser may have kept whole what the rules would split
                words.append(normalize(chunk, options))
                continue
            done = 0
            for start, stop in word_spans(chunk, options):
                self._drop(chunk[done:start])
                words.append(normalize(chunk[start:stop], options))
                done = stop
            self._drop(chunk[done:])
        return words

    def shapes(self, text: str) -> list[Shape]:
        if not STAR.search(text) or _is_stored(self.index, text, self.unit):
            return [(word,) for word in self.words(unquoted(text))]
        shapes = list[Shape]()
        for chunk in text.split():
            if STAR.search(chunk) and not _is_stored(self.index, chunk, self.unit):
                shapes += split_wildcards(self.index, chunk.replace("\\|", "|"), self.unit, self._drop)
            else:
                shapes += self.shapes(chunk)
        return shapes


def sentence_words(index: Index, text: str, unit: str) -> list[str]:
    """Tokenize running text, and return each normalized word escaped as a query."""
    return [quote_term(word) for word in _Splitter(index, unit).words(text)]


def word_shapes(index: Index, text: str, unit: str) -> list[Shape]:
    """Cut one alternative of a TERM into its normalized words and wildcards."""
    return _Splitter(index, unit).shapes(text)


def _read(index: Index, shape: Shape, unit: str, pos: str | None, in_phrase: bool) -> Word:
    """Look up one word or wildcard. The name of the result is fit to be a query."""
    if len(shape) == 1:
        word = read_word(index, shape[0], unit, pos, in_phrase)
        return Word(quote_term(word.name), word.slots, word.note)
    name = "*".join(map(quote_term, shape))
    if shape == ANY_WORD and pos is None:
        return Word(name, [Slot(ANY, (), wildcard=True)])
    terms, note = wildcard_terms(index, unit, shape, pos), None
    if unit == "lemma" and pos is None:
        counts = (
            frequency_of(index, unit, terms),
            frequency_of(index, "form", wildcard_terms(index, "form", shape)),
        )
        if counts[0] != counts[1]:
            note = "{!r} is matched against lemmas ({:,} words). With --unit form it matches {:,}.".format(
                name, *counts
            )
    return Word(name, [Slot(unit, tuple(terms.tolist()), wildcard=True)] if len(terms) else [], note)


def _close(index: Index, unit: str, word: str) -> list[str]:
    return [] if STAR.search(word) else index.vocabulary(unit).close_spellings(word)


def _absent_notes(index: Index, unit: str, absent: list[tuple[str, str]]) -> list[str]:
    """Word the warnings for alternatives that add nothing, each given with its first unknown word."""
    notes = []
    for name, word in absent[:_ABSENT_NAMED]:
        close = ", ".join(_close(index, unit, word))
        advice = f" Close spellings{'' if word == name else f' of {word!r}'}: {close}." if close else ""
        notes.append(f"The alternative {name!r} is not in the corpus.{advice}")
    rest = [name for name, _ in absent[_ABSENT_NAMED:]]
    return [*notes, f"These alternatives are not in the corpus either: {', '.join(rest)}."] if rest else notes


def _dropped_note(typed: str, shown: str, dropped: list[str]) -> str:
    example = dropped[0][0] if dropped[0][0] in ",;:!-/%&'#@=" else "\\" + dropped[0][0]
    advice = "" if dropped[0][0].isalnum() else f' A pattern can match punctuation: [word="{example}"].'
    return (
        f"{typed.strip()!r} is searched as {shown!r}, since no word here holds "
        f"{' '.join(dict.fromkeys(dropped))!r}.{advice}"
    )


def _phrases(index: Index, text: str, unit: str, pos: str | None) -> Query:
    texts = [text] if "|" in text and _is_stored(index, text, unit) else alternatives(text)
    if len(texts) > MAX_ALTERNATIVES:
        raise UsageError(f"A term may have at most {MAX_ALTERNATIVES:,} alternatives.")
    if len(STAR.findall(text)) > MAX_WILDCARDS:
        raise UsageError(f"A term may have at most {MAX_WILDCARDS} wildcards.")
    splitter, named, readings = _Splitter(index, unit), dict[str, tuple[Phrase, ...]](), 0
    unknown, absent, notes = list[str](), list[tuple[str, str]](), list[str]()
    for alternative in texts:
        shapes = splitter.shapes(alternative)
        if len(shapes) > MAX_PHRASE_WORDS:
            raise UsageError(f"A phrase may have at most {MAX_PHRASE_WORDS} words.")
        variants, names, missing = list[Phrase]([()] if shapes else []), [], []
        for number, shape in enumerate(shapes, 1):
            word = _read(index, shape, unit, pos if number == len(shapes) else None, len(shapes) > 1)
            variants = [(*variant, slot) for variant in variants for slot in word.slots]
            if readings + len(variants) > MAX_ALTERNATIVES:
                raise UsageError(f"A term may have at most {MAX_ALTERNATIVES:,} readings. Shorten it.")
            names.append(word.name)
            missing += [] if word.slots else [shape[0] if len(shape) == 1 else word.name]
            notes += [word.note] if word.note else []
        if names:
            name = " ".join(names)
            named[name] = (*named.get(name, ()), *variants)
            readings, unknown = readings + len(variants), unknown + missing
            absent += [(name, missing[0])] if missing else []
    shown = "|".join(named) or text.strip()
    phrases = tuple(dict.fromkeys(phrase for variants in named.values() for phrase in variants))
    notes += [_dropped_note(text, shown, splitter.dropped)] if splitter.dropped and named else []
    notes += _absent_notes(index, unit, absent) if phrases else []
    found = phrases, tuple(dict.fromkeys(unknown)), tuple(dict.fromkeys(notes))
    return Query(shown, unit, *found, pos and pos.upper(), text, named=tuple(named.items()))


def parse_query(index: Index, text: str, unit: str | None = None, pos: str | None = None) -> Query:
    """Read a TERM. `pos` narrows a lemma, or a phrase's last word. Unknown words are no error here."""
    unit = index.unit(unit)
    if not isinstance(text, str) or len(text) > MAX_QUERY_LENGTH:
        raise UsageError(f"A term is text of at most {MAX_QUERY_LENGTH:,} characters.")
    index.check_pos(pos, unit)
    text = text.encode(errors="replace").decode()
    if not _PATTERN.search(text) or _is_stored(index, unquoted(text), unit):
        return _phrases(index, text, unit, pos)
    from wordkin.matching.patterns.attributes import check_attributes
    from wordkin.matching.patterns.syntax import parse_pattern

    if pos is not None:
        raise UsageError(f'--pos does not narrow a pattern. Write it inside, as in [pos="{pos.upper()}"].')
    pattern = parse_pattern(text)
    check_attributes(index, pattern)
    return Query(text.strip(), unit, (), (), typed=text, pattern=pattern)


def suggestions(index: Index, query: Query) -> list[str]:
    """Return close spellings of the first word that the corpus lacks."""
    return _close(index, query.unit, query.unknown_words[0]) if query.unknown_words else []


def unknown_term_error(index: Index, query: Query, where: tuple[str, ...] = ()) -> UnknownTermError:
    """Return the error for a query that has no occurrence."""
    if query.pattern:
        from wordkin.matching.patterns.attributes import advice_for_no_match

        place = f"the documents with {', '.join(where)}" if where else "the corpus"
        advice = advice_for_no_match(index, query.pattern)
        return UnknownTermError(" ".join([f"Nothing in {place} matches {query.text}.", *advice]))
    if not query.phrases and not query.unknown_words:
        return UnknownTermError(
            f'{query.text!r} holds no word. Only a pattern matches punctuation: [word=","].'
        )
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
    return UnknownTermError(" ".join([message, *query.notes]))


def headword(text: str) -> str | None:
    """Return the text under which a query's synonyms are reviewed. Only a word or a phrase has one."""
    return (
        None if len(alternatives(text)) > 1 or STAR.search(text) or _PATTERN.search(text) else unquoted(text)
    )


def positions_read(index: Index, query: Query) -> int:
    """Return an upper bound on the postings that a search for this query reads."""
    if query.pattern:
        return index.words
    return sum(min(slot_frequency(index, slot) for slot in slots) for slots in query.phrases)
