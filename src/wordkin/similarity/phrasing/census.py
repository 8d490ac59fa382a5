"""Turns the discovered n-grams into a lexicon of phrases with exact counts."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges
from wordkin.cooccurrence.lexicon import Lexicon, Reading, readings_of
from wordkin.cooccurrence.ngrams import MOST_WORDS
from wordkin.cooccurrence.phrase_places import PART_WORDS, PhrasePlaces, phrases_in, write_places
from wordkin.cooccurrence.tokens import TokenReader
from wordkin.lookup.index import Index
from wordkin.matching.scope import term_frequencies
from wordkin.matching.terms import parse_query
from wordkin.matching.where import Selection
from wordkin.similarity.phrasing.discovery import discover
from wordkin.stopping import checkpoint
from wordkin.storage.files import StoredFile
from wordkin.workers.pool import map_threads

_INITIALS = 0.5  # "u s" and "e g" are sure to be found, and are no news


def _as_queries(index: Index, unit: str, forms: Array) -> Iterator[tuple[str, list[Reading]]]:
    """Yield the text of each row of forms, and its readings as a query. One that is no phrase has none."""
    used = distinct(forms[forms >= 0])
    label = dict(
        zip(used.tolist(), index.vocabulary("form").keys.strings.take(used).tolist(), strict=True)
    ).__getitem__

    @cache
    def terms_of(form: int) -> tuple[int, ...]:
        if not index.has_lemmas and index.options.tokens == "words" and label(form).isascii():
            return (form,)
        # Doubled, since a word in a phrase is read more widely than a word alone.
        readings = parse_query(index, f"{label(form)} {label(form)}", unit).phrases
        plain = len(readings) == 1 and [slot.layer for slot in readings[0]] == [unit, unit]
        return readings[0][0].terms if plain else ()

    for row in forms.tolist():
        words = [form for form in row if form >= 0]
        text = " ".join(map(label, words))
        # A parser may have kept the same words as one token.
        whole = index.has_lemmas and any(len(index.vocabulary(layer).find(text)) for layer in ("form", unit))
        yield text, [] if whole else readings_of([terms_of(form) for form in words])


def _count(
    index: Index, selection: Selection | None, unit: str, lexicon: Lexicon, threads: int, scratch: Path | None
) -> tuple[Array, Array, Array, list[StoredFile]]:
    """Return the occurrences and documents of each phrase, each term's uses in a phrase, and the places."""
    reader = TokenReader.of_terms(index, unit)

    def count(start: int) -> tuple[Array, Array, Array, list[StoredFile]]:
        checkpoint()
        first, stop = max(start - MOST_WORDS, 0), start + PART_WORDS
        terms = reader.read(first, min(stop + MOST_WORDS, index.words))
        spans = phrases_in(index, selection, lexicon, first, terms)
        covered = distinct(expand_ranges(spans.starts, spans.ends + 1))
        covered = covered[slice(*covered.searchsorted([start, stop]))]
        spans = spans[(spans.starts >= start) & (spans.starts < stop)]
        holders = distinct(spans.phrases << 40 | index.documents.containing(spans.starts))
        return (
            spans.phrases,
            holders,
            terms[covered - first],
            [write_places(scratch, spans)] if scratch else [],
        )

    counts, documents = np.zeros((2, len(lexicon)), np.int64)
    latest, inside = np.full(len(lexicon), -1), np.zeros(len(index.vocabulary(unit)), np.int64)
    starts, places = range(0, index.words if len(lexicon) else 0, PART_WORDS), []
    for phrases, holders, covered, written in map_threads(count, starts, threads, 2 * threads):
        counts += np.bincount(phrases, minlength=len(lexicon))
        np.add.at(inside, covered, 1)
        phrases, numbers = holders >> 40, holders & (1 << 40) - 1
        documents += np.bincount(phrases[numbers != latest[phrases]], minlength=len(lexicon))
        np.maximum.at(latest, phrases, numbers)
        places += written
    return counts, documents, inside, places


class Census(NamedTuple):
    lexicon: Lexicon  # by descending count
    inside: Array  # how often each term of the vocabulary stands inside a phrase
    places: PhrasePlaces


def take_census(
    index: Index,
    selection: Selection | None,
    unit: str,
    min_count: int,
    threads: int,
    scratch: Path | None = None,
) -> Census:
    """Find and count the phrases. Their places are kept only in a `scratch`, the folder of a build."""
    forms, found_scores = discover(index, selection, term_frequencies(index, "form", selection), threads)
    phrases, scores, taken = dict[str, list[Reading]](), [], set[Reading]()
    for (text, readings), score in zip(_as_queries(index, unit, forms), found_scores.tolist(), strict=True):
        # "amino acids" and "amino acid" are one phrase of lemmas.
        if readings and taken.isdisjoint(readings):
            phrases[text] = readings
            taken.update(readings)
            initials = text.isascii() and len(text) < 2 * len(readings[0])
            scores.append(score * (_INITIALS if initials else 1))
    counts, documents, inside, places = _count(index, selection, unit, Lexicon.of(phrases), threads, scratch)
    order, texts = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)], list(phrases)
    lexicon = Lexicon.of({texts[number]: phrases[texts[number]] for number in order.tolist()})
    figures = {"counts": counts, "documents": documents, "scores": np.array(scores, np.float32)}
    lexicon = Lexicon({**lexicon.arrays, **{key: values[order] for key, values in figures.items()}})
    numbers = np.full(len(texts), -1, np.int32)
    numbers[order] = np.arange(len(order))
    return Census(lexicon, inside, PhrasePlaces(tuple(places), numbers))
