"""A scope's text, grouped by the values of one or several fields."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np

from wordkin.arrays import Array, distinct, expand_ranges
from wordkin.errors import WordkinError
from wordkin.lookup.fields import Field, fields_of
from wordkin.lookup.ranges import Ranges
from wordkin.matching.scope import Scope
from wordkin.results import counted
from wordkin.structs import struct

MAX_GROUPS = 1_000_000
_MOST_MEMBERSHIPS = 20_000_000  # beyond one for each range, where several fields have several values


def condition(field: str, value: str) -> str:
    """The --where for one value of a field."""
    return f"{field}={value}" if value.isalnum() else f'{field}="{value}"'


@struct
class Groups:
    """The groups that hold any text, in the order of the fields' values.

    A range of text is in as many groups as it has values, or combinations of values.
    """

    scope: Scope
    fields: tuple[Field, ...]
    values: list[tuple[str, ...]]  # of each group, one for each field
    axis: int | None  # which field is the first that holds numbers or dates. --bin groups that one
    starts: Array | None  # each group's number or year on that axis
    bin: int | None
    ranges: Ranges  # the documents, cut wherever the scope or a field's value may change
    places: Array  # with `members`, each pair of a chosen range and its group
    members: Array
    warnings: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.values)

    @property
    def keys(self) -> list[str]:
        return [", ".join(values) for values in self.values]

    def total(self, by_range: Array) -> Array:
        return np.bincount(self.members, by_range[self.places], len(self)).astype(np.int64)

    @cached_property
    def _shares(self) -> tuple[Array, Array]:
        """The group of each share, and the share of each place."""
        documents = self.scope.index.documents.containing(self.ranges.starts[self.places])
        pairs, shares = np.unique(documents << 32 | self.members, return_inverse=True)
        return pairs & 0xFFFFFFFF, shares

    def by_share(self, by_range: Array) -> tuple[Array, Array]:
        """Return the group and the total of each share: all that one document gives to one group."""
        if self.ranges is self.scope.index.documents:
            return self.members, by_range[self.places]
        return self._shares[0], np.bincount(self._shares[1], by_range[self.places])

    def documents(self, by_range: Array) -> Array:
        """Count the documents whose share of each group has a total above 0."""
        members, totals = self.by_share(by_range)
        return np.bincount(members[totals > 0], minlength=len(self))

    @cached_property
    def words(self) -> Array:
        return self.total(self.ranges.lengths)

    @cached_property
    def sizes(self) -> Array:
        """The number of documents in each group."""
        return self.documents(self.ranges.lengths)

    def conditions(self, group: int) -> tuple[str, ...]:
        """The --where that chooses just one group."""
        conditions = list(self.scope.conditions)
        for place, (field, value) in enumerate(zip(self.fields, self.values[group], strict=True)):
            if self.bin and self.starts is not None and place == self.axis:
                low = int(self.starts[group])
                conditions += [f"{field.name}>={low}", f"{field.name}<{low + self.bin}"]
            else:
                conditions.append(condition(field.name, value))
        return tuple(conditions)


def _binned(field: Field, size: int) -> tuple[Array, list[str], Array]:
    """The bin of each of a field's values, and each bin's name and start."""
    if field.type == "text":
        raise WordkinError(
            f"--bin groups numbers and dates, but {field.name} is text, as in {field.values[0][:60]!r}."
        )
    floors = np.floor(field.numbers / size) * size
    starts = distinct(floors[~np.isnan(floors)])
    keys = [f"{start:.0f}" + f"-{start + size - 1:.0f}" * (size > 1) for start in starts.tolist()]
    return np.where(np.isnan(floors), -1, starts.searchsorted(floors)), keys, starts


def _by_value(field: Field) -> tuple[Array, list[str], Array | None]:
    """As `_binned`. Values that --where takes as equal are one group, as 1,000 and 1000 are."""
    groups, firsts, texts = [0] * len(field.values), dict[object, tuple[int, int]](), field.values
    same = field.keys
    for value in field.order.tolist():
        groups[value] = firsts.setdefault(same[value], (len(firsts), value))[0]
    examples = [value for _, value in firsts.values()]
    if field.type == "text":
        return np.array(groups, np.int64), [texts[value] for value in examples], None
    return (
        np.array(groups, np.int64),
        [field.dates[value] or texts[value] for value in examples],
        field.numbers[examples],
    )


def _by_field(scope: Scope, ranges: Ranges, field: Field, bin: int | None) -> Groups:
    if not bin and len(field.cells) > MAX_GROUPS:
        raise WordkinError(
            f"{field.name} has more than the limit of {MAX_GROUPS:,} values. Use --bin, or another field."
        )
    groups, keys, starts = _binned(field, bin) if bin else _by_value(field)
    places, values = field.assignments(ranges)
    kept = scope.ranges.spread(scope.chosen, ranges)[places] & (groups[values] >= 0)
    pairs = distinct(places[kept].astype(np.int64) << 32 | groups[values][kept])
    used, members = np.unique(pairs & 0xFFFFFFFF, return_inverse=True)
    places, warnings = pairs >> 32, list(field.warnings)
    placed, whole = distinct(places), ranges is scope.index.documents
    noun = "document" if whole else "word"
    if not len(placed):
        raise WordkinError(f"None of the chosen {noun}s has a value for {field.name}.")
    if lacking := scope.size.documents - len(placed) if whole else scope.words - ranges.lengths[placed].sum():
        warnings.append(f"Left out of the groups, as they have no {field.name}: {counted(lacking, noun)}.")
    if len(places) > len(placed):
        warnings.append(
            f"Some {noun}s have several values of {field.name}, and count in each of their groups."
        )
    named: list[tuple[str, ...]] = [(keys[group],) for group in used.tolist()]
    axis, starts = (None, None) if starts is None else (0, starts[used])
    return Groups(scope, (field,), named, axis, starts, bin, ranges, places, members, tuple(warnings))


def _crossed(first: Groups, second: Groups) -> Groups:
    """The groups of `first`, each split by the one field of `second`."""
    fields = (*first.fields, *second.fields)
    names = " and ".join(field.name for field in fields)
    too_many = WordkinError(f"{names} have too many combinations of values. Use --bin or --where.")
    lows, highs = (second.places.searchsorted(first.places, side) for side in ("left", "right"))
    if not (memberships := int((highs - lows).sum())):
        raise WordkinError(f"None of the chosen documents has both {names}.")
    if memberships > len(first.places) + _MOST_MEMBERSHIPS:
        raise too_many
    pairs = np.repeat(first.members, highs - lows) * len(second) + second.members[expand_ranges(lows, highs)]
    used, members = np.unique(pairs, return_inverse=True)
    if len(used) > MAX_GROUPS:
        raise too_many
    outer, inner = np.divmod(used, len(second))
    axis, starts = first.axis, None if first.starts is None else first.starts[outer]
    if starts is None and second.starts is not None:
        axis, starts = len(first.fields), second.starts[inner]
    return Groups(
        first.scope,
        fields,
        [first.values[a] + second.values[b] for a, b in zip(outer.tolist(), inner.tolist(), strict=True)],
        axis,
        starts,
        first.bin or second.bin,
        first.ranges,
        np.repeat(first.places, highs - lows),
        members,
        first.warnings + second.warnings,
    )


def grouped(scope: Scope, names: str | Sequence[str], bin: int | None = None) -> Groups:
    """Group a scope's text by some fields. `bin` goes with the first that holds numbers or dates."""
    asked = map(fields_of(scope.index).named, [names] if isinstance(names, str) else names)
    fields = list({field.name: field for field in asked}.values())
    binned = next((field for field in fields if field.type != "text"), fields[0])
    ranges = reduce(Ranges.cut_at, (field.ranges.starts for field in fields), scope.ranges)
    each = (_by_field(scope, ranges, field, bin if field is binned else None) for field in fields)
    return reduce(_crossed, each)
