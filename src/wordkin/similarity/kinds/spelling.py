"""What the spelling of two neighbors says about them.

No rule names a language. A difference counts if it recurs among the thesaurus's own close neighbors, as
-s, un- and the u of "colour" do in English. Those differences are the corpus's habits.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, distinct
from wordkin.lookup.words import without_accents
from wordkin.structs import struct

SAMPLED_ROWS = 30_000
SAMPLED_NEIGHBORS = 10
_CLOSEST = 3  # of the neighbors, for a likeness that no habit explains
_LONGEST_WORD = 24
_LONGEST_ENDING = 5
_LONGEST_PREFIX = 6


def _common_start(first: str, second: str) -> str:
    for size, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return first[:size]
    return min(first, second, key=len)


class Edit(NamedTuple):
    """Two words as what they share at the start, what each has next, and what they share at the end."""

    stem: str
    one: str
    other: str
    tail: str

    @classmethod
    def between(cls, first: str, second: str) -> "Edit":
        stem = _common_start(first, second)
        first, second = first[len(stem) :], second[len(stem) :]
        tail = _common_start(first[::-1], second[::-1])[::-1]
        one, other = sorted((first[: len(first) - len(tail)], second[: len(second) - len(tail)]))
        return cls(stem, one, other, tail)

    @property
    def ending(self) -> tuple[str, ...]:
        return ("ending", *sorted((self.one + self.tail, self.other + self.tail)))

    @property
    def in_place(self) -> tuple[str, ...]:
        """The edit with the letter before it, which tells "-our" from any other u."""
        return self.stem[-1:], self.one, self.other

    @property
    def slight(self) -> bool:
        """Whether one or two letters are added, one is changed, or two change places."""
        sizes, letters = (len(self.one), len(self.other)), self.one + self.other
        varied = len(set(self.stem + letters + self.tail)) > 3  # unlike Roman numerals
        small = sizes in ((0, 1), (0, 2), (1, 1)) or (sizes == (2, 2) and self.one == self.other[::-1])
        return small and varied and len(self.stem) > 1 and letters.isalpha()


def _beginnings(first: str, second: str) -> tuple[str, str, str]:
    """Return what each word has before their common end, sorted, and that end."""
    size = len(_common_start(first[::-1], second[::-1]))
    one, other = sorted((first[: len(first) - size], second[: len(second) - size]))
    return one, other, first[len(first) - size :]


def _differing_words(first: str, second: str) -> tuple[str, str] | None:
    """Return the two words, or the one pair of words in which two phrases differ. None for numbers."""
    words = first.split(" "), second.split(" ")
    pairs = [pair for pair in zip(*words, strict=False) if pair[0] != pair[1]]
    single = len(words[0]) == len(words[1]) and len(pairs) == 1
    return pairs[0] if single and not any(map(str.isdigit, "".join(pairs[0]))) else None


class Signs(NamedTuple):
    """What spelling adds to the evidence for a contrast."""

    prefix: bool = False  # they differ by a habitual prefix: "unfair", "export"
    ending: bool = False  # they share a long end that is no mere suffix: "ascend", "descend"
    beginning: bool = False  # they share a long start, as words of one family do


@struct
class Habits:
    """The affixes and respellings that recur in a corpus. Each is its sort and its parts, joined by tabs."""

    known: frozenset[str]

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Habits":
        return cls(frozenset(arrays["habits"].tobytes().decode().split("\n")))

    def arrays(self) -> dict[str, Array]:
        return {"habits": np.frombuffer("\n".join(sorted(self.known)).encode(), np.uint8)}

    def _has(self, *parts: str) -> bool:
        return "\t".join(parts) in self.known

    def kind_of(self, first: str, second: str, meet: bool = False) -> str | None:
        """Return "form", "variant" or None. Words that often `meet` need a habit to be variants."""
        if first == second:
            return "form"  # in another part of speech
        if without_accents(first.replace(" ", "")) == without_accents(second.replace(" ", "")):
            return "variant"
        if not (words := _differing_words(first, second)):
            return None
        edit = Edit.between(*words)
        if self._has("variant", *edit.in_place) and edit.slight:
            return "variant"
        if self._has("respelled", *edit[:3]) and not meet:
            return "variant"
        inflected = self._has(*edit.ending, str(min(len(edit.stem), 4)))
        return "form" if inflected or (edit.slight and self._has("inner", *edit.in_place)) else None

    def signs(self, first: str, second: str) -> Signs:
        if not (words := _differing_words(first, second)):
            return Signs()
        one, other, end = _beginnings(*words)
        longest = max(len(one), len(other))
        alike = len(end) >= 3 and longest <= _LONGEST_PREFIX
        prefixes = all(not part or self._has("prefix", "", part) for part in (one, other))
        return Signs(
            alike and (prefixes or self._has("prefix", one, other)),
            alike and len(end) >= max(4, longest) and not self._has("suffix", end),
            len(_common_start(*words)) >= 4,
        )


def _letters(texts: list[str]) -> Array:
    return np.array(texts, f"U{_LONGEST_WORD}").view(np.uint32).reshape(-1, _LONGEST_WORD)


def _shared_starts(letters: Array, rows: Array, others: Array, most: int) -> Array:
    """How many letters each pair has in common at the start, up to `most`."""
    alike, sizes = np.arange(len(rows)), np.zeros(len(rows), np.int64)
    for column in np.ascontiguousarray(letters[:, :most].T):
        own = column[rows[alike]]
        alike = alike[(own == column[others[alike]]) & (own > 0)]
        sizes[alike] += 1
    return sizes


def plainly_unrelated(first: str, second: str) -> bool:
    """Return whether two plain words share neither start nor end, so that spelling says nothing of them."""
    both = first + second
    return first[:1] != second[:1] and first[-3:] != second[-3:] and both.isascii() and both.isalpha()


def may_be_related(texts: list[str], rows: Array, others: Array) -> Array:
    """Flags at least the pairs of texts about which `Habits` has anything to say."""
    bare = [without_accents(text.replace(" ", "")) for text in texts]
    starts = _shared_starts(_letters(bare), rows, others, 2)
    ends = _shared_starts(_letters([text[::-1] for text in texts]), rows, others, 3)
    brief = np.array([len(text) < 2 or " " in whole for text, whole in zip(bare, texts, strict=True)])
    return (starts == 2) | (ends == 3) | ((starts == 1) & (brief[rows] | brief[others]))


def _endings(counts: Counter[tuple[str, ...]], least: int) -> Iterator[tuple[str, ...]]:
    """Yield the pairs of endings that inflect. The shorter a stem, the commoner its endings must be."""
    for ending, count in counts.items():
        both_long = min(map(len, ending[1:])) > 2  # "-ful" and "-less" make two words
        for stem, factor in ((4, 1), (3, 3), (2, 10)):
            if count > (least - 1) * factor * (3 if both_long else 1) + 2 * both_long:
                yield *ending, str(stem)


def _inner_habits(edits: list[Edit]) -> Iterator[tuple[str, ...]]:
    """Yield the edits inside words: variants if they survive inflection ("colours"), else forms ("men")."""
    tails = defaultdict[tuple[str, ...], defaultdict[str, set[str]]](lambda: defaultdict(set))
    for edit in edits:
        tails[edit.in_place][edit.stem].add(edit.tail)
    for place, stems in tails.items():
        lasting = sum(len(found) > 1 for found in stems.values())
        if lasting > 1 and 4 * lasting >= len(stems):
            yield "variant", *place
        elif len(stems) > 2 and all(place[1:]):
            yield "inner", *place


def _within_words(edits: list[Edit]) -> list[Edit]:
    """Return the slight edits, except those that mostly end a word, which are inflections."""
    slight, final = [edit for edit in edits if edit.slight], Counter[tuple[str, str]]()
    for edit in slight:
        final[edit.one, edit.other] += -3 if edit.tail else 2
    return [edit for edit in slight if final[edit.one, edit.other] <= 0]


def _is_respelling(edit: Edit, ending: str, frequency: Callable[[str], int]) -> bool:
    """Return whether two mutual neighbors that differ by a rare edit are spellings of one word."""
    words = edit.stem + edit.one + edit.tail, edit.stem + edit.other + edit.tail
    if edit.tail and not edit.one and len(edit.other) == 1 and len(words[0]) > 4:
        return True
    # "greys" and "grays" exist, but "wrotes" does not.
    fewer, more = sorted(frequency(word + ending) / max(frequency(word), 1) for word in words)
    return bool(ending and (edit.tail or not edit.one)) and 0 < more < 5 * fewer


def _prefixes(pairs: Iterable[tuple[str, str]], least: int) -> Iterator[tuple[str, ...]]:
    splits = [_beginnings(*pair) for pair in pairs]
    common = (
        pair for pair, count in Counter(split[:2] for split in splits).items() if count >= min(least + 1, 3)
    )
    yield from (("prefix", *pair) for pair in common if max(map(len, pair)) > 1 or pair[0] == "")
    ends = Counter(split[2] for split in splits if split[0])
    yield from (("suffix", end) for end, count in ends.items() if count > 2 * least + 2)


def _word_pairs(texts: list[str], neighbors: Array) -> tuple[Array, Array, Array]:
    """Return each pair of neighbors once, and how many of the two have the other among their closest."""
    plain = [len(text) < _LONGEST_WORD and not any(map(str.isdigit, text)) for text in texts]
    fit = np.array([*plain, False])
    rows, slots = np.nonzero(fit[:-1, None] & fit[np.minimum(neighbors, len(texts))])
    others = neighbors[rows, slots].astype(np.int64)
    keys = np.minimum(rows, others) << 32 | np.maximum(rows, others)
    closest, keys = np.sort(keys[slots < _CLOSEST]), distinct(keys)
    return keys >> 32, keys & 0xFFFFFFFF, closest.searchsorted(keys, "right") - closest.searchsorted(keys)


def learn_habits(texts: list[str], neighbors: Array, frequency: Callable[[str], int]) -> Habits:
    """Learn a corpus's affixes and respellings from its commonest words and their nearest neighbors."""
    rows, others, closeness = _word_pairs(texts, neighbors)
    starts = _shared_starts(_letters(texts), rows, others, _LONGEST_WORD)
    ends = _shared_starts(_letters([text[::-1] for text in texts]), rows, others, _LONGEST_WORD)
    sizes = np.array(list(map(len, texts)), np.int64)
    longer = np.maximum(sizes[rows], sizes[others])

    def pairs(chosen: Array) -> list[tuple[str, str]]:
        return [(texts[one], texts[other]) for one, other in np.array([rows, others]).T[chosen].tolist()]

    inflected = (starts > 2) & (longer - starts <= _LONGEST_ENDING)
    related = (starts > 1) & (longer > starts) & (inflected | (longer - starts - ends <= 2))
    edits = [Edit.between(*pair) for pair in pairs(related)]
    least, inner = max(1, round(len(edits) ** 0.5 / 16)), _within_words(edits)
    endings = Counter(edit.ending for edit, kept in zip(edits, inflected[related], strict=True) if kept)
    commonest = next((ending[2] for ending, _ in endings.most_common() if not ending[1]), "")
    # A small corpus has too few words for any to be close by chance.
    close = {edit for edit, both in zip(edits, closeness[related] > 1, strict=True) if both or least == 1}
    habits = [
        *_endings(endings, least),
        *_inner_habits(inner),
        *(
            ("respelled", *e[:3])
            for e in close.intersection(inner)
            if _is_respelling(e, commonest, frequency)
        ),
        *_prefixes(pairs((ends > 2) & (longer - ends <= _LONGEST_PREFIX) & (longer > ends)), least),
    ]
    return Habits(frozenset(map("\t".join, habits)))
