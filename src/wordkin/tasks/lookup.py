"""What helps to ask a question: completions, words to start from, fields to filter by, and a query's cost."""

import re
from dataclasses import dataclass

import numpy as np

from wordkin.indexing.index import Index
from wordkin.indexing.query import Query, parse_query
from wordkin.indexing.words import normalize
from wordkin.similarity.thesaurus import Thesaurus

_BAR = re.compile(r"(?<!\\)\|")
_LAST_WORD = re.compile(r"[^\s|]*$")
_TAGS_PER_LEMMA = 4  # candidates fetched for each completion, since they merge by text
_FIELDS_LISTED, _VALUES_LISTED, _LONGEST_VALUE = 100, 200, 200
_STARTER_RANKS = range(100, 1000, 7)  # past the function words, and still common


@dataclass(frozen=True)
class Completion:
    text: str
    frequency: int  # of its last word


@dataclass(frozen=True)
class Reading:
    pos: str
    frequency: int


@dataclass(frozen=True)
class Field:
    name: str
    total: int
    values: list[str]


def completions(index: Index, typed: str, unit: str, count: int) -> list[Completion]:
    """The commonest ways to finish the last word."""
    last = _LAST_WORD.search(typed)
    prefix = normalize(last[0], index.options) if last else ""
    if not last or not prefix:
        return []
    vocabulary = index.vocabulary(unit)
    terms = np.concatenate([vocabulary.completions(prefix, count * _TAGS_PER_LEMMA), vocabulary.find(prefix)])
    frequencies = {
        text: int(vocabulary.frequencies[vocabulary.find(text)].sum())
        for text in dict.fromkeys(vocabulary.label(term)[0] for term in terms.tolist())
    }
    ranked = sorted(frequencies, key=lambda text: (text != prefix, -frequencies[text], text))[:count]
    return [Completion(typed[: last.start()] + text, frequencies[text]) for text in ranked]


def readings(index: Index, term: str, unit: str) -> list[Reading]:
    """The parts of speech of one lemma, commonest first."""
    if unit != "lemma":
        return []
    vocabulary = index.vocabulary(unit)
    tags = ((vocabulary.label(word)[1], word) for word in parse_query(index, term, unit).terms or ())
    return [Reading(tag, vocabulary.frequencies.item(word)) for tag, word in tags if tag]


def starters(thesaurus: Thesaurus, count: int) -> list[str]:
    """Common words. The longest are the likeliest to carry meaning, in any language."""
    rows = [row for row in _STARTER_RANKS if row < len(thesaurus)] or range(min(len(thesaurus), count))
    texts = sorted((thesaurus.label(row)[0] for row in rows), key=len, reverse=True)
    return list(dict.fromkeys(text for text in texts if not any(map(str.isdigit, text))))[:count]


def fields(index: Index) -> list[Field]:
    listed = []
    for name in index.documents.fields[:_FIELDS_LISTED]:
        values = index.documents.values(name)[1]
        short = [value for value in values[:_VALUES_LISTED] if len(value) <= _LONGEST_VALUE]
        listed.append(Field(name, len(values), short))
    return listed


def metadata_at(index: Index, positions: list[int]) -> list[dict[str, str]]:
    """The fields of the document around each position, cut short."""
    documents = index.documents.containing(np.array(positions, np.int64)).tolist()
    return [
        {name: value[:_LONGEST_VALUE] for name, value in index.documents.metadata(document).items()}
        for document in documents
    ]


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
