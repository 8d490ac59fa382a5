"""Turns the tags that readers found into the table of structures: the parts of documents that have fields."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import xxhash

from wordkin.arrays import Array, distinct, expand_ranges, joined, narrowed, offsets_of
from wordkin.errors import WordkinError
from wordkin.lookup.documents import CELL_SEPARATOR, DOCUMENT, Documents
from wordkin.reading.documents import Passage
from wordkin.reading.formats.annotated.token_table import COUNTING_BITS, sentences_of
from wordkin.reading.formats.structure_tags import ParsedTags
from wordkin.reading.limits import MAX_STRUCTURE_DEPTH
from wordkin.storage.columns import Column, stack_columns
from wordkin.storage.strings import Strings, padded


def markup_hash(passage: Passage) -> int:
    """Hash a passage's tags with their places. `add` compares the sum over a document, once `settled`."""
    if passage.markup:
        tags = "".join(passage.markup)
        return xxhash.xxh3_64_intdigest(tags.encode() + passage.text) & ~int(COUNTING_BITS) | ("=" in tags)
    return sentences_of(passage).markup_hash if passage.sentences else 0


def settled(sums: Array) -> Array:
    """Return sums of `markup_hash`, or 0 where no tag had an attribute: a bare <p> marks no structure."""
    return sums * (sums & COUNTING_BITS > 0)


def tag_log(tags: ParsedTags, offsets: Array) -> dict[str, Array]:
    """Return the arrays of a scratch file. `offsets` counts the words of its passage before each tag."""
    return {
        "tag.offsets": narrowed(offsets),
        "tag.cell_counts": narrowed(tags.cell_counts),
        "tag.names": tags.names.ids,
        "tag.cells": narrowed(tags.cells.ids),
        **tags.names.values.arrays("tag.names"),
        **tags.cells.values.arrays("tag.cells"),
    }


def fields_of_cells(cells: Strings) -> Column:
    starts, separators = cells.offsets[:-1], np.flatnonzero(cells.text == ord(CELL_SEPARATOR))
    return Column.of_spans(padded(cells.text), starts, separators[separators.searchsorted(starts)], 1 << 8)


def _stops(groups: Array, rows: Array, closes: Array, positions: Array, limits: Array) -> Array:
    """Return where each start tag's structure stops. `groups` has a number for each kind in each document.

    That is at its own end tag. Without one, it is at the group's next start tag, or else at its `limit`.
    """
    stops, order = limits.copy(), np.lexsort((rows, groups))
    opening = order[~closes[order]]
    followed = groups[opening[:-1]] == groups[opening[1:]]
    stops[opening[:-1][followed]] = positions[opening[1:][followed]]
    # A start tag and its end tag have the same depth, and no tag between them has.
    depths = np.cumsum(np.where(closes[order], -1, 1)) + closes[order]
    by_depth = np.argsort(depths, kind="stable")
    first, second = order[by_depth[:-1]], order[by_depth[1:]]
    paired = ~closes[first] & closes[second] & (groups[first] == groups[second])
    paired &= np.diff(depths[by_depth]) == 0
    stops[first[paired]] = positions[second[paired]]
    return stops


@dataclass(frozen=True)
class Structures:
    """Structures by ascending start. Each has words and cells, and lies in one document."""

    starts: Array
    stops: Array
    kinds: Column
    cell_counts: Array
    cells: Column

    @classmethod
    def stored(cls, documents: Documents) -> "Structures | None":
        if not documents.kinds:
            return None
        starts, stops, offsets, cells, _ = documents.structures()
        kinds = Column(documents.arrays["structure.kinds"], Strings.of(documents.kinds))
        return cls(starts, stops, kinds, np.diff(offsets), Column(cells, documents.cells.strings))

    @classmethod
    def logged(
        cls, logs: Sequence[Mapping[str, Array]], rows: Array, row_starts: Array, openers: Array
    ) -> "Structures | None":
        """Pair the tags in `tag_log`s, given each one's passage, their starts, and which open a document."""

        def column(name: str) -> Column:
            return stack_columns([Column(log[name], Strings.load(log, name)) for log in logs])

        counts = joined([log["tag.cell_counts"] for log in logs])
        if not counts.any():
            return None
        names, positions = (
            column("tag.names"),
            row_starts[rows] + joined([log["tag.offsets"] for log in logs]),
        )
        texts = names.values.tolist()
        kinds = Column.of(name.lstrip("/") for name in texts).at(names.ids)
        closes = np.array([name.startswith("/") for name in texts])[names.ids]
        following = openers.searchsorted(rows, "right")
        limits = row_starts[np.append(openers, -1)[following]]
        stops = _stops(following * len(kinds.values) + kinds.ids, rows, closes, positions, limits)
        every = cls(positions, stops, kinds, counts, column("tag.cells"))
        return every._take(np.flatnonzero(~closes & (counts > 0) & (stops > positions)))

    @classmethod
    def join(cls, given: Iterable["Structures | None"]) -> "Structures | None":
        tables = list(filter(None, given))
        if len(tables) < 2:
            return next(iter(tables), None)
        return cls(
            joined([table.starts for table in tables]),
            joined([table.stops for table in tables]),
            stack_columns([table.kinds for table in tables]),
            joined([table.cell_counts for table in tables]),
            stack_columns([table.cells for table in tables]),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def _take(self, chosen: Array, shifts: Array | int = 0) -> "Structures":
        offsets = offsets_of(self.cell_counts)
        return Structures(
            self.starts[chosen] + shifts,
            self.stops[chosen] + shifts,
            self.kinds.at(chosen),
            self.cell_counts[chosen],
            self.cells.at(expand_ranges(offsets[chosen], offsets[chosen + 1])),
        )

    def rearranged(self, starts: Array, stops: Array) -> "Structures":
        """Return the structures of some documents, at their positions once those are laid end to end."""
        firsts, lasts = self.starts.searchsorted(starts), self.starts.searchsorted(stops)
        shifts = offsets_of(stops - starts)[:-1] - starts
        return self._take(expand_ranges(firsts, lasts), np.repeat(shifts, lasts - firsts))

    def refuse_deep_nesting(self, borders: Array, ids: Strings) -> None:
        """A query lists every structure around each range, so that their number must be bounded."""
        depths = np.arange(1, len(self) + 1) - np.sort(self.stops).searchsorted(self.starts, "right")
        if depths.max() > MAX_STRUCTURE_DEPTH:
            name = ids[int(borders.searchsorted(self.starts[depths.argmax()], "right")) - 1] or "a document"
            raise WordkinError(
                f"Tags with attributes are nested deeper than the limit of {MAX_STRUCTURE_DEPTH} in {name}. "
                "Fix it, or leave their fields out with --drop-field."
            )

    def arrays(self, document_cells: Strings) -> tuple[dict[str, Array], Strings]:
        """Return the stored arrays, and the table of cells: the documents' own, and then any others."""
        kinds, own = self.kinds.in_order(), self.cells.in_order()
        cells = Column.of_strings(Strings.concatenate([document_cells, own.values]))
        listed, fields = cells.ids[len(document_cells) :][own.ids], fields_of_cells(cells.values)
        names, tags = fields.values.tolist(), kinds.values.tolist()
        pairs = distinct(fields.ids[listed].astype(np.int64) << 32 | np.repeat(kinds.ids, self.cell_counts))
        attributes = [(names[pair >> 32], tags[pair & 0xFFFFFFFF]) for pair in pairs.tolist()]
        attributes += [(names[field], DOCUMENT) for field in distinct(fields.ids[: len(document_cells)])]
        arrays = {
            "structure.starts": narrowed(self.starts),
            "structure.stops": narrowed(self.stops),
            "structure.kinds": kinds.ids.astype(np.min_scalar_type(len(tags))),
            "structure.cell_offsets": narrowed(offsets_of(self.cell_counts)),
            "structure.cells": listed.view(np.uint32),
            **kinds.values.arrays("kinds"),
            **Strings.of(map(CELL_SEPARATOR.join, sorted(attributes))).arrays("attributes"),
        }
        return arrays, cells.values
