"""Sentences of tokens as columns: the form in which all annotated text reaches the indexer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import orjson
import xxhash

from wordkin.arrays import Array, joined, offsets_of, read_only, scrambled
from wordkin.reading import limits
from wordkin.reading.documents import Attributes, Markup, Passage, Token
from wordkin.reading.files.inputs import BadInputError
from wordkin.reading.formats.passages import Heading
from wordkin.storage.columns import Column, contains_any, stack_columns
from wordkin.storage.strings import Strings, eight_bytes, padded
from wordkin.storage.table_kernels import hash_spans

Tagging = tuple[str, Attributes]
# The low bits of a sum of tags' hashes count the tags that have attributes.
COUNTING_BITS = np.uint64((1 << 24) - 1)


class PlacedTags(NamedTuple):
    """The markup of a table: each tag, and the token before which it stands."""

    tokens: Array
    tags: Column

    @classmethod
    def of(cls, tokens: Sequence[Token]) -> "PlacedTags | None":
        placed = [(number, tag) for number, token in enumerate(tokens) for tag in token.markup]
        return (
            cls(np.array([at for at, _ in placed]), Column.of(tag for _, tag in placed)) if placed else None
        )

    @classmethod
    def join(cls, tables: Sequence["TokenTable"], chosen: Sequence[Any]) -> "PlacedTags | None":
        """Concatenate the markup of the chosen tokens of some tables: all (a slice), or the flagged ones."""
        tokens, tags, shift = [], [], 0
        for table, wanted in zip(tables, chosen, strict=True):
            own, ranks = table.markup, None if isinstance(wanted, slice) else offsets_of(wanted)
            if own:
                kept = wanted if ranks is None else wanted[own.tokens]
                tokens.append(shift + (own.tokens if ranks is None else ranks[own.tokens[kept]]))
                tags.append(own.tags.take(kept) if ranks is not None else own.tags)
            shift += len(table.forms) if ranks is None else ranks.item(-1)
        return cls(joined(tokens), stack_columns(tags)) if any(map(len, tokens)) else None

    def before(self, token: int) -> Markup:
        first, last = self.tokens.searchsorted([token, token + 1])
        return tuple(self.tags.values.take(self.tags.ids[first:last]).tolist())


def _hashes(strings: Strings) -> Array:
    """Hash each string. One more hash follows, for the number -1."""
    borders, hashes = strings.offsets.astype(np.int64), np.ones(len(strings) + 1, np.uint64)
    hash_spans(read_only(eight_bytes(padded(strings.text))), borders[:-1], borders[1:], hashes)
    return hashes


@dataclass(frozen=True, eq=False)
class TokenTable:
    """Sentences by column: an array for each field of `Token`, with strings as numbers."""

    texts: Strings  # the forms, lemmas, surfaces and relations. The same one may stand here twice.
    taggings: Sequence[Tagging]
    forms: Array
    lemmas: Array  # an empty text where there is none
    surfaces: Array  # -1 where there is none
    relations: Array
    tags: Array  # in `taggings`
    heads: Array
    spaced: Array
    paragraphs: Array
    offsets: Array  # of the sentences, and the end of the last
    markup: PlacedTags | None = None

    @classmethod
    def of(cls, sentences: Sequence[Sequence[Token]]) -> "TokenTable":
        tokens = [token for sentence in sentences for token in sentence]
        texts: dict[str, int] = {}
        taggings: dict[Tagging, int] = {}

        def numbered(values: Iterable[Any], numbers: dict[Any, int]) -> Array:
            return np.array(
                [-1 if v is None else numbers.setdefault(v, len(numbers)) for v in values], np.int32
            )

        columns = (
            numbered((token.form for token in tokens), texts),
            numbered((token.lemma or "" for token in tokens), texts),
            numbered((token.surface for token in tokens), texts),
            numbered((token.relation for token in tokens), texts),
            numbered(((token.tag, token.attributes) for token in tokens), taggings),
            np.array([token.head for token in tokens], np.int32),
            np.array([token.space_after for token in tokens], bool),
            np.array([token.opens_paragraph for token in tokens], bool),
        )
        offsets = offsets_of(list(map(len, sentences)))
        return cls(Strings.of(texts), list(taggings), *columns, offsets, PlacedTags.of(tokens))

    @classmethod
    def join(cls, runs: Iterable["Sentences"]) -> "TokenTable":
        """Concatenate runs of sentences into one table, storing each distinct string and tagging once."""
        tables, chosen, lengths = [], [], []
        for table, group in groupby(runs, lambda run: run.table):
            wanted = np.zeros(len(table.offsets) - 1, bool)
            for run in group:
                wanted[run.start : run.stop] = True
            tables.append(table)
            chosen.append(slice(None) if wanted.all() else np.repeat(wanted, np.diff(table.offsets)))
            lengths.append(np.diff(table.offsets)[wanted])
        texts = stack_columns([Column(np.arange(len(table.texts)), table.texts) for table in tables])
        shifts = offsets_of([len(table.texts) for table in tables])
        text_numbers = [np.append(part, np.int32(-1)) for part in np.split(texts.ids, shifts[1:-1])]
        taggings: dict[Tagging, int] = {}
        tag_numbers = [
            np.array([taggings.setdefault(t, len(taggings)) for t in each.taggings]) for each in tables
        ]

        def column(name: str, numbers: list[Array] | None = None, dtype: Any = np.int32) -> Array:
            parts = [getattr(table, name)[tokens] for table, tokens in zip(tables, chosen, strict=True)]
            return joined(list(map(np.take, numbers, parts)) if numbers else parts, dtype)

        return cls(
            texts.values,
            list(taggings),
            column("forms", text_numbers),
            column("lemmas", text_numbers),
            column("surfaces", text_numbers),
            column("relations", text_numbers),
            column("tags", tag_numbers),
            column("heads"),
            column("spaced", dtype=bool),
            column("paragraphs", dtype=bool),
            offsets_of(joined(lengths)),
            PlacedTags.join(tables, chosen),
        )

    def token(self, number: int) -> Token:
        tag, attributes = self.taggings[self.tags[number]]
        return Token(
            self.texts[self.forms[number]],
            self.texts[self.lemmas[number]] or None,
            tag,
            self.heads.item(number),
            self.texts[self.relations[number]],
            self.spaced.item(number),
            self.texts[self.surfaces[number]] if self.surfaces[number] >= 0 else None,
            attributes,
            self.paragraphs.item(number),
            self.markup.before(number) if self.markup else (),
        )

    @cached_property
    def hash_sums(self) -> Array:
        """Return cumulative sums of the sentences' hashes. Stored fingerprints depend on this formula."""
        texts = _hashes(self.texts)
        taggings = np.array([xxhash.xxh3_64_intdigest(orjson.dumps(t)) for t in self.taggings], np.uint64)
        places = np.arange(len(self.forms)) - np.repeat(self.offsets[:-1], np.diff(self.offsets))
        hashes = (places << 34 | (self.heads + 1) << 2 | self.spaced * np.int8(2) | self.paragraphs).view(
            np.uint64
        )
        hashes += taggings.take(self.tags)
        for column in (self.forms, self.lemmas, self.relations, self.surfaces):
            hashes *= np.uint64(0x9E3779B97F4A7C15)
            hashes += texts.take(column)
        sentences = scrambled(np.add.reduceat(scrambled(hashes, 0), self.offsets[:-1]), 1)
        return np.append(np.uint64(0), np.cumsum(sentences))

    @cached_property
    def markup_sums(self) -> Array:
        """As `hash_sums`, for the tags. Each is hashed with its sentence and its place there."""
        assert self.markup
        tokens, tags = self.markup
        sentences = self.offsets.searchsorted(tokens, "right") - 1
        places = scrambled(tokens - self.offsets[sentences], 0) + np.diff(self.hash_sums)[sentences]
        hashes = scrambled(places + _hashes(tags.values)[tags.ids], 1) & ~COUNTING_BITS
        hashes += contains_any(tags.values, b"=")[tags.ids]
        return np.append(np.uint64(0), np.cumsum(hashes))[tokens.searchsorted(self.offsets)]


@dataclass(frozen=True, eq=False)
class Sentences(Sequence[Sequence[Token]]):
    """A range of consecutive sentences in a `TokenTable`."""

    table: TokenTable
    start: int
    stop: int

    def __len__(self) -> int:
        return self.stop - self.start

    def __getitem__(self, index: Any) -> Any:
        number = range(self.start, self.stop)[index]
        return list(map(self.table.token, range(*self.table.offsets[number : number + 2])))

    @property
    def tokens(self) -> int:
        return self.table.offsets.item(self.stop) - self.table.offsets.item(self.start)

    @property
    def fingerprint(self) -> int:
        sums = self.table.hash_sums
        return (sums.item(self.stop) - sums.item(self.start)) % 2**64

    @property
    def markup_hash(self) -> int:
        if not self.table.markup:
            return 0
        sums = self.table.markup_sums
        return (sums.item(self.stop) - sums.item(self.start)) % 2**64


Run = tuple[Heading, Sentences]


def sentences_of(passage: Passage) -> Sentences:
    assert isinstance(passage.sentences, Sentences)
    return passage.sentences


def _batches(items: Iterable[Any], sentences: Any) -> Iterator[tuple[TokenTable, list[Any]]]:
    """Yield batches of items, each with a table of its sentences. `Token` objects are too large to keep."""
    held, size = [], 0
    try:
        for item in items:
            held.append(item)
            size += sum(map(len, sentences(item))) or 1
            if size >= limits.PASSAGE_TOKENS:
                batch, held, size = held, [], 0
                yield TokenTable.of([tokens for item in batch for tokens in sentences(item)]), batch
    except BadInputError:  # --skip-bad keeps a file up to its fault
        yield TokenTable.of([tokens for item in held for tokens in sentences(item)]), held
        raise
    yield TokenTable.of([tokens for item in held for tokens in sentences(item)]), held


def in_tables(passages: Iterable[Passage]) -> Iterator[Passage]:
    """Yield the passages with their lists of tokens packed into `TokenTable`s."""
    for table, batch in _batches(passages, lambda passage: passage.sentences):
        stop = 0
        for passage in batch:
            start, stop = stop, stop + len(passage.sentences)
            yield passage._replace(sentences=Sentences(table, start, stop))


def runs_of(sentences: Iterable[tuple[Heading, list[Token]]]) -> Iterator[Run]:
    for table, batch in _batches(sentences, lambda pair: pair[1:]):
        stop = 0
        for heading, group in groupby(batch, itemgetter(0)):
            start, stop = stop, stop + len(list(group))
            yield heading, Sentences(table, start, stop)


def runs_between(table: TokenTable, headings: Sequence[Heading], starts: Sequence[int]) -> Iterator[Run]:
    """Pair each heading with the sentences from its start to the next one's."""
    for heading, start, stop in zip(headings, starts, [*starts[1:], len(table.offsets) - 1], strict=True):
        if stop > start:
            yield heading, Sentences(table, start, stop)


def sentence_passages(runs: Iterable[Run]) -> Iterator[Passage]:
    last = Heading(None, [])
    for heading, sentences in runs:
        if heading is not last and last.end_tags:
            yield from last.closing()
        continues, last = heading.continues or heading is last, heading
        yield Passage(heading.id, () if continues else heading.metadata, b"", sentences, continues)
    yield from last.closing()
