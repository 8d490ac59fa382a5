"""The terms of a thesaurus, and the further words that serve only as contexts.

Ranks go first to the words that are terms, by descending frequency and then by their bytes, next to the
phrases, and last to the further words. A term's rank is its row.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges, joined
from wordkin.cooccurrence.contexts import UNRANKED, Contexts, Dependencies, Windows, ranks_of
from wordkin.cooccurrence.lexicon import Lexicon
from wordkin.lookup.index import Index
from wordkin.matching.scope import term_frequencies
from wordkin.matching.where import select
from wordkin.options.thesaurus import Settings
from wordkin.structs import struct

_LEXICON = "phrases."
_PIECE_SHARE = 0.6  # a word with this share of its uses inside phrases hardly stands alone


def _relations(index: Index, classic: bool) -> dict[str, Array]:
    """Return the dependency relations by rank, and each one's rank. A classic one may join several."""
    from wordkin.indexing.tokenizing.relations import classic_relation

    vocabulary = index.vocabulary("relation")
    targets = np.arange(len(vocabulary))
    if classic:
        numbers = {name: number for number, name in enumerate(vocabulary.keys.strings.tolist())}
        for name, number in numbers.items():
            targets[number] = numbers.get(paper, number) if (paper := classic_relation(name)) else -1
    frequencies = np.zeros(len(vocabulary), np.int64)
    np.add.at(frequencies, targets[targets >= 0], vocabulary.frequencies[targets >= 0])
    relations = vocabulary.ranking(frequencies)[: np.count_nonzero(frequencies)]
    ranks = np.append(ranks_of(relations, len(vocabulary)), np.int32(UNRANKED))[targets]
    return {"relations": relations, "relation_ranks": ranks}


@struct
class Terms:
    arrays: Mapping[str, Array]

    @classmethod
    def of(cls, index: Index, settings: Settings) -> "Terms":
        """Return the single words, as yet without phrases or dependency contexts."""
        vocabulary = index.vocabulary(settings.unit)
        frequencies = term_frequencies(index, settings.unit, select(index, settings.where)).astype(np.int64)
        terms, context_words = (
            np.count_nonzero(frequencies >= least)
            for least in (settings.min_count, settings.context_min_count)
        )
        words = vocabulary.ranking(frequencies)[: max(terms, context_words)]
        arrays = {
            "words": words.astype(np.int32),
            "ranks": ranks_of(words, len(vocabulary)),
            "frequencies": frequencies[words[:terms]],
            "sizes": np.array([context_words, frequencies.sum()], np.int64),
            "relations": np.empty(0, np.int64),
            "codes": np.empty(0, np.int64),
        }
        if settings.contexts == "dependency":
            arrays |= _relations(index, settings.preset == "classic")
        return cls(arrays)

    def with_phrases(self, lexicon: Lexicon, inside: Array) -> "Terms":
        """Return these terms and some phrases. `inside` counts each word's uses within a phrase."""
        first, added, ranks = len(self), len(lexicon), self.arrays["ranks"].copy()
        ranks[self.arrays["words"][first:]] += added
        members = np.where(lexicon.readings < 0, UNRANKED, ranks[lexicon.readings]).astype(np.int64)
        outer, inner = lexicon.inner_phrases()
        words = (lexicon.owners.astype(np.int64)[:, None] + first << 32 | members)[members < first]
        pieces = inside[self.arrays["words"][:first]] >= _PIECE_SHARE * self.frequencies
        arrays = {
            "words": np.insert(self.arrays["words"], first, np.full(added, -1)),
            "ranks": ranks,
            "frequencies": np.append(self.frequencies, lexicon.arrays["counts"]),
            "sizes": self.arrays["sizes"] + [added * (self.context_words > first), 0],
            "nesting": distinct(joined([words, outer + first << 32 | inner + first])),
            "pieces": np.append(pieces, np.zeros(added, bool)),
        }
        return Terms({**self.arrays, **arrays, **{_LEXICON + key: a for key, a in lexicon.arrays.items()}})

    def __len__(self) -> int:
        return len(self.frequencies)

    @cached_property
    def word_rows(self) -> int:
        """The number of single words. The rows from here on are phrases."""
        return len(self) - len(self.arrays.get(f"{_LEXICON}counts", ()))

    @cached_property
    def lexicon(self) -> Lexicon | None:
        keys = [key for key in self.arrays if key.startswith(_LEXICON)]
        return Lexicon({key.removeprefix(_LEXICON): self.arrays[key] for key in keys}) if keys else None

    @property
    def frequencies(self) -> Array:
        return self.arrays["frequencies"]

    @property
    def context_words(self) -> int:
        """The number of ranks that may be a context's word."""
        return self.arrays["sizes"].item(0)

    @property
    def corpus_words(self) -> int:
        return self.arrays["sizes"].item(1)

    def word(self, rank: int) -> int:
        """Return a rank's number in the index's vocabulary, or -1 for a phrase."""
        return self.arrays["words"].item(rank)

    def ranks(self, words: Array) -> Array:
        ranks = self.arrays["ranks"]
        return np.where((words >= 0) & (words < len(ranks)), ranks.take(words, mode="clip"), UNRANKED)

    @cached_property
    def _nested_pairs(self) -> Array:
        """Each row that lies inside another or holds it, times 2³², plus the other. Ascending."""
        nesting = self.arrays["nesting"]
        return np.sort(np.append(nesting, nesting << 32 | nesting >> 32))

    def _nested_with(self, rows: Array) -> tuple[Array, Array]:
        """Return each row that is nested with one of `rows`, after the place of that one."""
        keys = rows.astype(np.int64) << 32
        starts, stops = self._nested_pairs.searchsorted([keys, keys + 2**32])
        others = self._nested_pairs[expand_ranges(starts, stops)] & 0xFFFFFFFF
        return np.repeat(np.arange(len(rows)), stops - starts), others.astype(np.int32)

    def nested(self, rows: Array, candidates: Array) -> Array:
        """Flag each row's candidates that lie inside it or hold it, as "civil war" holds "war"."""
        nested = np.zeros(candidates.shape, bool)
        if self.lexicon:
            lists, others = self._nested_with(rows)
            pairs, slots = np.divmod(
                np.flatnonzero(candidates[lists] == others[:, None]), candidates.shape[1]
            )
            nested[lists[pairs], slots] = True
        return nested

    def displaced(self, candidates: Array) -> Array:
        """Flag each candidate such as "angeles" whose row also has one of its phrases."""
        displaced = np.zeros(candidates.shape, bool)
        if self.lexicon:
            places = np.flatnonzero(self.arrays["pieces"].take(candidates))
            pieces, phrases = self._nested_with(candidates.take(places))
            held = (candidates[places[pieces] // candidates.shape[1]] == phrases[:, None]).any(axis=1)
            displaced.flat[places[pieces[held]]] = True
        return displaced

    def contexts(self, settings: Settings) -> Contexts:
        if settings.contexts == "window":
            return Windows(settings.window, self.context_words)
        return self.dependencies

    @property
    def dependencies(self) -> Dependencies:
        arrays = self.arrays
        return Dependencies(
            self.context_words, arrays["relations"], arrays["relation_ranks"], arrays["codes"]
        )
