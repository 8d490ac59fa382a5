"""What every result shares: JSON, a table for the terminal, HTML for a notebook, CSV and pandas."""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar, overload

from wordkin.errors import import_extra
from wordkin.structs import struct

Cell = str | int | float | None

# Escape codes and direction overrides in corpus text must not act on a terminal.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NEGATIVE_NUMBER = re.compile(r"-([1-9][0-9]{0,8}|(0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9])")  # shown as written
_ONE_COLUMN_EACH = re.compile("[ -~\xa0-\xac\xae-\u02ff\u2010-\u2027]*")  # Latin letters and punctuation
_RESULTS_SHOWN = 10


class SignedNumber(str):
    """A number that wordkin writes with its sign, as "+1", and that is a number in a spreadsheet too."""


@struct
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@struct
class View:
    """A result laid out for people."""

    title: str
    table: Table | None = None
    notes: Sequence[str] = ()  # lines under the table
    right_aligned: Sequence[str] = ()  # text columns to align as numbers are


class Result:
    """The base of the frozen dataclasses that queries return. Declare them with `repr=False`."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return plain(self)

    def to_pandas(self) -> Any:
        """The rows that `--format csv` prints, as a DataFrame."""
        return _data_frame([self._records()])

    def _view(self) -> View:
        raise NotImplementedError

    def _records(self) -> Table:
        """Data for programs. The columns are the same for every result of one call."""
        return self._view().table or Table((), ())

    def __getstate__(self) -> dict[str, Any]:
        """A read-only view of a mapping cannot be pickled, so it travels as a dict."""
        return {name: dict(v) if isinstance(v, Mapping) else v for name, v in vars(self).items()}

    def __repr__(self) -> str:
        return "\n".join([result_text(self), *map(printable, warnings_of(self))])

    def _repr_html_(self) -> str:
        import html

        view = self._view()
        parts = [f"<p><strong>{html.escape(view.title)}</strong></p>"]
        if view.table and view.table.rows:
            head = "".join(f"<th>{html.escape(column)}</th>" for column in view.table.columns)
            body = "".join(
                "<tr>" + "".join(f'<td dir="auto">{html.escape(_shown(cell))}</td>' for cell in row) + "</tr>"
                for row in view.table.rows
            )
            parts.append(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")
        parts += [f"<p>{html.escape(note)}</p>" for note in (*_notes(self, view), *warnings_of(self))]
        # These classes keep notebooks from typesetting "$x$" in the corpus as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


Item = TypeVar("Item", bound=Result)


class Batch(Sequence[Item]):
    """The results of many queries, in the order asked."""

    def __init__(self, results: Iterable[Item]) -> None:
        self._results = tuple(results)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> "Batch[Item]": ...
    def __getitem__(self, index: int | slice) -> "Item | Batch[Item]":
        return Batch(self._results[index]) if isinstance(index, slice) else self._results[index]

    def __len__(self) -> int:
        return len(self._results)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Batch) and self._results == other._results

    def to_pandas(self) -> Any:
        """The rows of all the results, as one DataFrame."""
        return _data_frame([result._records() for result in self._results])

    def _left_out(self) -> list[str]:
        rest = len(self) - _RESULTS_SHOWN
        return [f"... and {rest:,} more. Loop over them, or call to_pandas()."] if rest > 0 else []

    def __repr__(self) -> str:
        return "\n\n".join([*map(repr, self._results[:_RESULTS_SHOWN]), *self._left_out()]) or "No results."

    def _repr_html_(self) -> str:
        shown = (result._repr_html_() for result in self._results[:_RESULTS_SHOWN])
        return "".join([*shown, *self._left_out()]) or "No results."


def _data_frame(tables: Sequence[Table]) -> Any:
    rows, columns = [row for table in tables for row in table.rows], tables[0].columns if tables else ()
    return import_extra("pandas", "pandas").DataFrame(rows, columns=list(columns))


def warnings_of(result: Result) -> Sequence[str]:
    return getattr(result, "warnings", ())


def _notes(result: Result, view: View) -> list[str]:
    return [note for note in view.notes if note not in warnings_of(result)]


def result_text(result: Result) -> str:
    """A result for the terminal, without its warnings."""
    view = result._view()
    return "\n".join([printable(view.title), *_text_table(view), *map(printable, _notes(result, view))])


def json_line(result: Result, citation: str | None = None) -> str:
    content = result.to_dict() | ({"citation": citation} if citation else {})
    text = json.dumps(content, ensure_ascii=False, allow_nan=False)
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def plain(value: Any) -> Any:
    """A value in JSON's types. Fields that start with an underscore are left out."""
    if dataclasses.is_dataclass(value):
        names = (field.name for field in dataclasses.fields(value))
        return {name: plain(getattr(value, name)) for name in names if not name.startswith("_")}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda match: " " if match[0] in "\t\n\r" else ascii(match[0])[1:-1], text)


def spreadsheet_cell(cell: Cell) -> Cell:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if not isinstance(cell, str) or isinstance(cell, SignedNumber) or _NEGATIVE_NUMBER.fullmatch(cell):
        return cell
    return f"'{cell}" if _FORMULA.match(cell) else cell


def spreadsheet_rows(result: Result) -> Table:
    table = result._records()
    rows = [[spreadsheet_cell(cell) for cell in row] for row in (table.columns, *table.rows)]
    return Table([str(column) for column in rows[0]], rows[1:])


def unit_note(unit: str | None) -> list[str]:
    return [f"Counted by {unit}."] if unit else []


def sense_clause(provenance: Mapping[str, Any]) -> str:
    """To follow the term in a title."""
    sense = provenance["settings"].get("sense")
    return f" in sense {sense}" if sense else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:,.1f}" if abs(cell) >= 100 else f"{cell:.3f}" if abs(cell) >= 0.01 else f"{cell:.2g}"
    return "-" if cell is None else f"{cell:,}" if isinstance(cell, int) else printable(cell)


def _width(text: str) -> int:
    if _ONE_COLUMN_EACH.fullmatch(text):  # loading wcwidth takes a fifth of a query's time
        return len(text)
    from wcwidth import wcswidth

    return max(wcswidth(text), 0)


def _text_table(view: View) -> list[str]:
    if not view.table or not view.table.rows:
        return []
    columns = []
    for name, cells in zip(view.table.columns, zip(*view.table.rows, strict=True), strict=True):
        right = name in view.right_aligned or not any(isinstance(cell, str) for cell in cells)
        texts = [_shown(cell) for cell in (name, *cells)]
        width = max(map(_width, texts))
        pads = (" " * (width - _width(text)) for text in texts)
        columns.append([pad + text if right else text + pad for text, pad in zip(texts, pads, strict=True)])
    return [("  " + "  ".join(row)).rstrip() for row in zip(*columns, strict=True)]
