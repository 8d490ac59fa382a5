"""`keep --labels`: a table of concordance lines in which the user has filled in a `sense` column."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import NamedTuple

from wordkin.entries.citations import UseFinder
from wordkin.entries.editing import Editor
from wordkin.entries.entry import Citation, checked_name, one_line
from wordkin.errors import UsageError, WordkinError
from wordkin.reading.small_tables import read_named_rows

_COLUMNS = ("left", "match", "right", "sense")
_WHAT = "the columns that `concordance --format csv` writes, and one named sense"
_NO = ("0", "no", "n", "false")

Sheet = str | PathLike[str] | Iterable[Mapping[str, object]]


class Label(NamedTuple):
    place: str  # of its row, for messages
    citation: Citation
    position: int | None
    sense: str
    definition: str
    pinned: bool | None


def _cell(value: object) -> str:
    """Return a value as text. pandas gives NaN for an empty cell, and then 1.0 for a 1."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value)


def _given_rows(rows: Iterable[Mapping[str, object]]) -> list[tuple[str, dict[str, str]]]:
    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    if not all(isinstance(row, Mapping) and row.keys() >= set(_COLUMNS) for row in listed):
        raise UsageError(f"labels takes a path, or dictionaries with {', '.join(_COLUMNS)}.")
    return [
        (f"Row {n}", {key: _cell(value) for key, value in row.items()}) for n, row in enumerate(listed, 1)
    ]


def _label(place: str, row: Mapping[str, str]) -> Label:
    cited = Citation(
        one_line(row.get("document", "")), row.get("left", ""), row.get("match", ""), row.get("right", "")
    )
    position, example = row.get("position", "").strip(), row.get("example", "").strip().lower()
    try:
        sense = checked_name(row["sense"])
    except UsageError as error:
        raise WordkinError(f"{place}: {error}") from None
    return Label(
        place,
        cited,
        int(position) if position.isdecimal() and len(position) < 18 else None,
        sense.removesuffix(".0") if sense.removesuffix(".0").isdecimal() else sense,
        row.get("definition", "").strip(),
        example not in _NO if example else None,
    )


def read_labels(sheet: Sheet) -> list[Label]:
    """Return the rows that have a sense."""
    rows = (
        read_named_rows(sheet, _COLUMNS, _WHAT) if isinstance(sheet, str | PathLike) else _given_rows(sheet)
    )
    labels = [_label(place, row) for place, row in rows if row.get("sense", "").strip()]
    if not labels:
        raise WordkinError(
            "No row of --labels has a sense. Fill in the sense column for some lines, and save."
        )
    return labels


def labels_by_term(labels: Sequence[Label], finders: Sequence[UseFinder]) -> list[dict[int, Label]]:
    """Return, for each term, the label of each of its uses. A row that fits no use is an error."""
    found: list[dict[int, Label]] = [{} for _ in finders]
    for label in labels:
        uses = [finder.find_line(label.citation, label.position) for finder in finders]
        if uses.count(None) == len(uses):
            terms = " or ".join(repr(finder.label) for finder in finders[:3]) + " or the others" * (
                len(finders) > 3
            )
            raise WordkinError(
                f"{label.place} is no line of {terms} in this index, so nothing was kept. "
                "Leave the text of the lines as concordance wrote it, or clear that row's sense."
            )
        for use, own in zip(uses, found, strict=True):
            if use is not None and own.setdefault(use, label).sense.casefold() != label.sense.casefold():
                raise WordkinError(
                    f"{own[use].place} and {label.place} give one line two senses, so nothing was kept."
                )
    return found


def apply_labels(editor: Editor, labels: Mapping[int, Label]) -> None:
    """Give each use its sense. A number means the entry's sense of that number, if it has one."""
    names = editor.names
    by_sense: dict[str, dict[int, Label]] = {}
    for use, label in labels.items():
        numbered = label.sense.isdecimal() and label.sense not in names and 0 < int(label.sense) <= len(names)
        name = names[int(label.sense) - 1] if numbered else label.sense
        name = next((known for known in by_sense if known.casefold() == name.casefold()), name)
        by_sense.setdefault(name, {})[use] = label
    # Senses that are named by numbers come first and in order, so that each name is also its number.
    for name in sorted(by_sense, key=lambda name: (0, int(name)) if name.isdecimal() else (1, 0)):
        editor.add_sense(name)
        for pinned in (None, False, True):
            editor.label(
                [use for use, label in by_sense[name].items() if label.pinned is pinned], name, pinned
            )
        if definitions := [label.definition for label in by_sense[name].values() if label.definition]:
            editor.define(name, definitions[-1])
