"""Turns dependency parses into links between words, and joins phrasal verbs with their particles."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.indexing.segments.stream import Links
from wordkin.indexing.tokenizing import relation_kernels as kernels
from wordkin.indexing.tokenizing.relations import inverse, label_of
from wordkin.reading.formats.annotated.token_table import TokenTable
from wordkin.storage.columns import Column, join_runs, map_rows, renumbered, stack_columns
from wordkin.storage.strings import Strings
from wordkin.storage.table_kernels import group_items

_LABEL_NUMBERS = {name: number for number, name in enumerate(kernels.NAMES[: kernels.OTHER])}


class Relations(NamedTuple):
    lemmas: Column  # by token
    heads: Array
    dependents: Array
    names: Column


def _equal_to(column: Column, word: str) -> Array:
    """Flag the distinct values of a column that equal a word."""
    values, wanted = column.values, word.encode()
    found = np.diff(values.offsets) == len(wanted)
    for place, byte in enumerate(wanted):
        found[found] = values.text[values.offsets[:-1][found] + place] == byte
    return found


def _traits(table: TokenTable, lemmas: Column) -> Array:
    of_lemma = kernels.IS_BE * _equal_to(lemmas, "be") + kernels.IS_TO * _equal_to(lemmas, "to")
    of_lemma += kernels.HAS_LEMMA * (np.diff(lemmas.values.offsets) > 0)
    infinitives = np.array(["VerbForm=Inf" in dict(more).get("feats", "") for _, more in table.taggings])
    of_tag = (kernels.IS_INFINITIVE * infinitives).astype(np.uint8)
    return of_lemma.astype(np.uint8)[lemmas.ids] | of_tag[table.tags]


def _phrases(words: Column, starts: Array, stops: Array) -> Column:
    """Join each run of the words with spaces."""
    items = np.full(2 * len(words.ids), len(words.values), np.int32)
    items[::2] = words.ids
    return join_runs(Strings.concatenate([words.values, Strings.of([" "])]), items, 2 * starts, 2 * stops - 1)


def _with_particles(lemmas: Column, particles: Array) -> Column:
    verbs = np.flatnonzero(particles >= 0)
    pairs = lemmas.at(np.column_stack([verbs, particles[verbs]]).reshape(-1))
    starts = 2 * np.arange(len(verbs))
    both = stack_columns([lemmas, _phrases(pairs, starts, starts + 2)])
    both.ids[verbs] = both.ids[len(particles) :]
    return Column(both.ids[: len(particles)], both.values)


def find_relations(table: TokenTable, lemmas: Column) -> Relations:
    """List each head, dependent and relation of the parsed sentences."""
    used, ranks = renumbered(table.relations, len(table.texts))
    numbers = [_LABEL_NUMBERS.get(label_of(name), kernels.OTHER) for name in table.texts.take(used).tolist()]
    given = table.offsets, table.heads, np.array(numbers, np.uint8)[ranks], _traits(table, lemmas)
    tree = np.empty((np.diff(table.offsets).max(), kernels.TREE_COLUMNS), np.int64)
    room = np.empty(2 * kernels.MOST_CONJUNCTS, np.int64)
    particles, nouns = np.empty((2, len(ranks)), np.int32)
    count, links = len(ranks), np.empty((0, 4), np.int32)
    while count >= len(links):
        links = np.zeros((count + 1, 4), np.int32)
        kernels.find_relations(*given, tree, room, links, particles, nouns)
        count = links.item(0, 0)
    heads, relations, dependents, marked = links[1 : count + 1].T
    lemmas = _with_particles(lemmas, particles)
    offsets, markers = group_items(nouns, len(nouns))
    with_preposition = np.flatnonzero(marked >= 0)
    runs = offsets.astype(np.int64)[marked[with_preposition] + np.array([[0], [1]])]
    prepositions = _phrases(lemmas.at(markers), *runs)
    names = np.zeros(count, np.int32)
    names[with_preposition] = prepositions.ids + 1
    endings = ["", *prepositions.values.tolist()]
    named = map_rows(lambda relation, ending: kernels.NAMES[relation] + endings[ending], relations, names)
    return Relations(lemmas, heads, dependents, named)


def links_between_words(relations: Relations, is_word: Array) -> Links:
    """Return each relation as a link from both of its ends, without those of punctuation."""
    _, heads, dependents, names = relations
    kept = np.flatnonzero(is_word[heads] & is_word[dependents] & (heads != dependents))
    positions = np.cumsum(is_word, dtype=np.int32) - 1
    ends = positions[np.column_stack([heads[kept], dependents[kept]])]
    both_ways = Column.of(way for name in names.values.tolist() for way in (name, inverse(name)))
    offsets, order = group_items(ends.reshape(-1), int(is_word.sum()))
    steps = (ends[:, ::-1] - ends).reshape(-1)
    ways = both_ways.ids.reshape(-1, 2)[names.ids[kept]].reshape(-1)
    return Links(offsets.astype(np.int64), steps[order], Column(ways[order], both_ways.values).in_order())
