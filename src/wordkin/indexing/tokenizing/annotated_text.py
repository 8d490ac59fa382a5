"""Turns sentences that arrive as tokens, perhaps with lemmas and parses, into a stream of words.

Rules are applied to each distinct value, and reach the tokens through arrays of numbers.
"""

import string
from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array, offsets_of
from wordkin.indexing.segments.stream import Stream, StreamMarkup
from wordkin.indexing.segments.tag_sets import word_class
from wordkin.indexing.tokenizing.dependency_links import Relations, find_relations, links_between_words
from wordkin.indexing.tokenizing.raw_text import refuse_long_word, terms_of
from wordkin.lookup.annotations import SENTENCE_START, encode_annotation, encode_mark
from wordkin.lookup.segment import DOCUMENT_BORDER
from wordkin.lookup.vocabulary import KEY_SEPARATOR
from wordkin.lookup.words import LEMMA_CAPITALS, MAX_WORD_BYTES, capitals_of
from wordkin.options.words import WordOptions
from wordkin.reading.documents import PARAGRAPH_END, Passage
from wordkin.reading.formats.annotated.tags import UNIVERSAL_TAGS
from wordkin.reading.formats.annotated.token_table import Sentences, TokenTable, sentences_of
from wordkin.reading.notes import Notes
from wordkin.storage.columns import (
    Column,
    contains_any,
    join_columns,
    join_runs,
    map_flagged,
    map_rows,
    take_strings,
)
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import intern_rows

# So many parsed sentences without one relation have labels of another scheme.
_UNRELATED_SENTENCES = 20
_ALPHANUMERIC = (string.ascii_letters + string.digits).encode()
_MAY_BE_CAPITAL = string.ascii_uppercase.encode() + bytes(range(0xC2, 0x100))  # as a first byte


def _terms(texts: Strings, options: WordOptions) -> Column:
    """Return the term of each text, which is empty for punctuation. The empty one is number 0."""
    worded = map_flagged(
        texts, lambda text: text * any(map(str.isalnum, text)), ~contains_any(texts, _ALPHANUMERIC)
    )
    terms = terms_of(Strings.concatenate([Strings.of([""]), worded]), options)
    return Column(terms.ids[1:], terms.values)


def _too_long(table: TokenTable) -> Array:
    long = np.diff(table.texts.offsets) > MAX_WORD_BYTES
    return np.flatnonzero(long[table.forms] | long[table.lemmas] if long.any() else long)


def _lemma_capitals(table: TokenTable, has_lemma: Array) -> Column:
    """Return `capitals_of` each token's lemma, or of its form where it has none."""
    sources = np.where(has_lemma, table.lemmas, table.forms)
    used = np.zeros(len(table.texts), bool)
    used[sources] = True
    doubtful = np.flatnonzero(used & contains_any(table.texts, _MAY_BE_CAPITAL))
    capitals = Column.of(["", *map(capitals_of, take_strings(table.texts, doubtful).tolist())])
    ids = np.zeros(len(table.texts), np.int32)
    ids[doubtful] = capitals.ids[1:]
    return Column(ids[sources], capitals.values)


def _annotations(table: TokenTable, tokens: Array, capitals: Column | None = None) -> Column:
    """Encode the tags of some tokens. The word is given only where the spelling lacks it, as for "n't"."""

    def encoded(form: int, tagging: int, cased: int) -> str:
        tag, attributes = table.taggings[tagging]
        own = ("word", table.texts[form] if form >= 0 else ""), (LEMMA_CAPITALS, names[cased])
        return encode_annotation([*own, *{"tag": tag, **dict(attributes)}.items()])

    names = capitals.values.tolist() if capitals else [""]
    cases = capitals.ids[tokens] if capitals else np.zeros(len(tokens), np.int32)
    forms = np.where(table.surfaces[tokens] < 0, -1, table.forms[tokens])
    return map_rows(encoded, forms, table.tags[tokens], cases)


def _marks(table: TokenTable, tokens: Array, spellings: Array) -> Column:
    """Encode the punctuation marks as they stand in a gap."""
    annotations = _annotations(table, tokens)

    def encoded(spelling: int, lemma: int, tagging: int, annotation: int) -> str:
        tag = table.taggings[tagging][0]
        own = encode_annotation(
            [("lemma", table.texts[lemma]), ("upos", tag if tag in UNIVERSAL_TAGS else "PUNCT")]
        )
        text = table.texts[spelling]
        return encode_mark(text, own + annotations.values[annotation])

    return map_rows(encoded, spellings[tokens], table.lemmas[tokens], table.tags[tokens], annotations.ids)


def _inside_contraction(table: TokenTable) -> Array:
    """Flag the tokens that are spelled together with the one before them. One more flag follows."""
    inside = np.append(np.append(np.diff(table.texts.offsets) == 0, False)[table.surfaces], False)
    inside[table.offsets] = False
    return inside


def _gaps(table: TokenTable, is_word: Array, spellings: Array, document_starts: Array) -> Column:
    """Return the gap before the first word and after each. Documents are given by their first sentence."""

    def opening(documents: int, kind: int) -> str:
        return DOCUMENT_BORDER * documents + ("", SENTENCE_START, PARAGRAPH_END + SENTENCE_START)[kind]

    kinds = np.append(table.paragraphs[table.offsets[:-1]] + 1, 0)
    openings = map_rows(opening, np.bincount(document_starts, minlength=len(kinds)), kinds)
    words, others = np.flatnonzero(is_word), np.flatnonzero(~is_word)
    marks = _marks(table, others, spellings)
    # Each token has three slots: what opens its sentence, itself if it is a mark, and its space.
    slots = np.zeros((len(is_word) + 1, 3), np.int32)
    slots[table.offsets, 0] = 2 + openings.ids
    slots[others, 1] = 2 + len(openings.values) + marks.ids
    slots[:-1, 2] = table.spaced & ~_inside_contraction(table)[1:]
    values = Strings.concatenate([Strings.of(["", " "]), openings.values, marks.values])
    return join_runs(
        values, slots.reshape(-1), np.append(0, 3 * words + 2), np.append(3 * words + 1, slots.size)
    )


def _contractions(table: TokenTable, terms: Column, is_word: Array) -> Column:
    """Return the key of each token that opens a contraction such as "au": its term and its words."""
    ids = np.full(len(is_word), -1, np.int32)
    firsts = np.flatnonzero(np.append(np.diff(table.texts.offsets) > 0, False)[table.surfaces] & is_word)
    starts, counts = np.flatnonzero(~_inside_contraction(table)), offsets_of(is_word)
    covered = counts[starts[starts.searchsorted(firsts, "right")]] - counts[firsts]
    keys = map_rows(
        lambda term, n: f"{terms.values[term]}{KEY_SEPARATOR}{n}", terms.ids[table.surfaces[firsts]], covered
    )
    ids[firsts] = keys.ids
    return Column(ids, keys.values)


def _relations(table: TokenTable, lemmas: Column) -> Relations:
    if (table.heads >= 0).any():
        return find_relations(table, lemmas)
    return Relations(lemmas, np.empty(0, np.int32), np.empty(0, np.int32), Column.of([]))


def _lemma_keys(table: TokenTable, lemmas: Column, tokens: Array) -> Column:
    # A particle that is a punctuation mark leaves a space.
    stripped = map_flagged(lemmas.values, str.strip, contains_any(lemmas.values, b" "))
    classes = Column.of(KEY_SEPARATOR + word_class(tag) for tag, _ in table.taggings)
    return join_columns([Column(lemmas.ids[tokens], stripped), classes.at(table.tags[tokens])])


def _attribute_names(table: TokenTable) -> frozenset[str]:
    used = (table.taggings[number] for number in np.flatnonzero(np.bincount(table.tags)).tolist())
    return frozenset(
        name for tag, more in used for name, value in {"tag": tag, **dict(more)}.items() if value
    )


def _markup(table: TokenTable, words_before: Array, passage_tokens: Array) -> StreamMarkup | None:
    if not table.markup:
        return None
    tokens, tags = table.markup
    passages = passage_tokens.searchsorted(tokens, "right") - 1
    return StreamMarkup(passages, words_before[tokens] - words_before[passage_tokens[passages]], tags)


def token_stream(passages: Sequence[Passage], options: WordOptions, skip_bad: bool, notes: Notes) -> Stream:
    runs = [sentences_of(passage) for passage in passages if passage.sentences]
    table = TokenTable.join(runs or [Sentences(TokenTable.of([]), 0, 0)])
    passage_starts = offsets_of([len(passage.sentences) for passage in passages])
    terms = _terms(table.texts, options)
    forms = terms.ids[table.forms] * np.array([tag != "PUNCT" for tag, _ in table.taggings], bool)[table.tags]
    for token in _too_long(table).tolist():
        refuse_long_word(
            passages[table.offsets[passage_starts].searchsorted(token, "right") - 1].id, skip_bad, notes
        )
        forms[token] = 0
    is_word, lemmas = forms > 0, terms.ids[table.lemmas]
    relations = _relations(table, Column(np.where(lemmas > 0, lemmas, forms), terms.values))
    links = links_between_words(relations, is_word)
    if not len(links.steps) and len(table.heads):
        parses = int((np.maximum.reduceat(table.heads, table.offsets[:-1]) >= 0).sum())
        reason = "parsed sentences without relations, as their labels are not UD's"
        notes.add(reason, count=parses * (parses >= _UNRELATED_SENTENCES))

    words, spelled = np.flatnonzero(is_word), np.where(table.surfaces < 0, table.forms, table.surfaces)
    opening = np.array([not passage.continues for passage in passages])
    gaps = _gaps(table, is_word, spelled, passage_starts[:-1][opening])
    contractions, capitals = _contractions(table, terms, is_word), _lemma_capitals(table, lemmas > 0)
    annotated = 2 * capitals.ids + (table.surfaces >= 0)
    # Tokens that agree in all of these have one spelling, with the same terms and annotation.
    alike = spelled, table.forms, relations.lemmas.ids, table.tags, contractions.ids, annotated
    spelling_of, firsts = intern_rows([column[words] for column in alike])
    samples = words[firsts]
    pieces, firsts = intern_rows([spelling_of, gaps.ids[1:]])
    words_before = offsets_of(is_word)
    sentence_borders = words_before[table.offsets]
    worded = np.diff(sentence_borders) > 0
    return Stream(
        pieces,
        spelling_of[firsts],
        gaps.at(firsts + 1),
        take_strings(table.texts, spelled[samples]),
        {
            "form": Column(forms[samples], terms.values).in_order(),
            "lemma": _lemma_keys(table, relations.lemmas, samples),
            "contraction": contractions.at(samples).in_order(),
        },
        sentence_borders[:-1][worded],
        gaps.values.encoded(gaps.ids[0]),
        np.diff(sentence_borders[passage_starts]),
        links,
        len(is_word) - len(words),
        int((~worded).sum()),
        _annotations(table, samples, capitals),
        _attribute_names(table),
        markup=_markup(table, words_before, table.offsets[passage_starts]),
    )
