"""Writes and parses the tags that mark a document's structures, such as <speech party="Green">."""

import html
import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, expand_ranges, offsets_of
from wordkin.reading.formats.field_values import is_kept
from wordkin.reading.html_elements import unescape
from wordkin.storage.columns import Column, contains_any, map_rows, may_be_space, may_end_in_space
from wordkin.storage.strings import Strings, padded
from wordkin.storage.table_kernels import copy_spans

# In tags that stand one to a line: a tag's name, or an attribute with its value.
_ITEM = re.compile(r"""\n</?[^\s/>]++|[ \t][\w.:-]++[ \t]*+=[ \t]*+(?:"[^"\n]*+"|'[^'\n]*+'|[^\s"']++)""")


def start_tag(kind: str, fields: Iterable[tuple[str, str]]) -> str:
    attributes = (f' {name}="{html.escape(" ".join(value.split()))}"' for name, value in fields)
    return f"<{kind}{''.join(attributes)}>"


def pointer_targets(value: str) -> list[str]:
    """Return the ids in a list of pointers such as "#ann #bob", or else the value as it is."""
    pointers = value.split()
    return (
        [each.rpartition("#")[2] for each in pointers] if all("#" in each for each in pointers) else [value]
    )


def _cells(item: str) -> list[str]:
    """Return an attribute's cells: its name, a zero byte and a value. A `who` may name several speakers."""
    name, _, value = item.partition("=")
    name, value = name.strip().removeprefix("xml:"), value.lstrip()
    value = unescape(value[1:-1] if value[0] in "\"'" else value).strip()
    if name == "who":
        return [f"who\0{speaker}" for speaker in pointer_targets(value) if speaker]
    return [f"{name}\0{value}"] if value else []


def _cell_table(items: Strings, is_name: Array) -> tuple[Array, Array, Strings]:
    """Return where each item's cells start and stop in a table, and that table.

    An id makes every tag differ, so attributes that need no decoding are cut out all at once.
    """
    text, starts, stops = padded(items.text), items.offsets[:-1], items.offsets[1:]
    signs = np.append(np.flatnonzero(items.text == ord("=")), len(items.text))
    signs = signs[signs.searchsorted(starts)]
    plain = ~is_name & (text[signs - 1] > ord(" ")) & (text[signs + 1] == ord('"')) & (stops - signs > 3)
    plain &= ~contains_any(items, b"&#") & (text[starts + len(" xml")] != ord(":"))
    plain &= ~may_be_space(text, signs + 2) & ~may_end_in_space(text, signs + 2, stops - 1)
    text[signs[plain]] = 0
    spans = np.column_stack([starts + 1, signs + 1, signs + 2, stops - 1])[plain].reshape(-1, 2)
    halves = copy_spans(text, *spans.T.copy())
    others = np.flatnonzero(~plain & ~is_name)
    decoded = list(map(_cells, items.take(others).tolist()))
    counts, firsts = plain.astype(np.int64), np.cumsum(plain) - plain
    counts[others] = list(map(len, decoded))
    firsts[others] = len(spans) // 2 + offsets_of(counts[others])[:-1]
    tables = Strings(halves.text, halves.offsets[::2]), Strings.of(chain.from_iterable(decoded))
    return firsts, firsts + counts, Strings.concatenate(tables)


class ParsedTags(NamedTuple):
    """Some tags, by column."""

    names: Column  # in lower case; those of end tags start with a slash
    cell_counts: Array
    cells: Column  # of all the tags, end to end

    @classmethod
    def of(cls, tags: Column) -> "ParsedTags":
        """Parse tags. Each distinct one is scanned once, and each distinct attribute decoded once."""
        text = "\n".join(["", *tags.values.tolist(), ""]).replace(">\n", "\n")
        items = Column.of(_ITEM.findall(text))
        is_name = items.values.text[items.values.offsets[:-1]] == ord("\n")
        firsts = np.flatnonzero(is_name[items.ids])
        names = items.take(firsts)
        lows, highs, cells = _cell_table(items.values, is_name)
        listed = expand_ranges(lows[items.ids], highs[items.ids])
        offsets = offsets_of((highs - lows)[items.ids])[np.append(firsts, len(items.ids))]
        starts, stops = offsets[tags.ids], offsets[tags.ids + 1]
        return cls(
            Column.of(name[2:].lower() for name in names.values.tolist()).at(names.ids[tags.ids]),
            stops - starts,
            Column(listed[expand_ranges(starts, stops)], cells),
        )

    def kept(self, keep: tuple[str, ...], drop: tuple[str, ...]) -> "ParsedTags":
        """Apply --keep-field and --drop-field, which may name an attribute alone or as in "p.type"."""
        if not keep and not drop:
            return self

        def verdict(tag: int, cell: int) -> str:
            attribute = self.cells.values[cell].partition("\0")[0]
            names = attribute, f"{self.names.values[tag]}.{attribute}"
            wanted = any(is_kept(name, keep, ()) for name in names)
            return "kept" * (wanted and all(is_kept(name, (), drop) for name in names))

        verdicts = map_rows(verdict, np.repeat(self.names.ids, self.cell_counts), self.cells.ids)
        kept = (np.diff(verdicts.values.offsets) > 0)[verdicts.ids]
        return ParsedTags(
            self.names, np.diff(offsets_of(kept)[offsets_of(self.cell_counts)]), self.cells.take(kept)
        )
