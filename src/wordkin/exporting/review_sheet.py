"""The text of a review file. A change touches one row, so notes, comments and order are kept."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from wordkin.errors import WordkinError
from wordkin.reading.formats.records.table_layout import first_row, head_rows

ACCEPT, REJECT = "accept", "reject"
COLUMNS = ("term", "neighbor", "decision")
Pair = tuple[str, str]

_HEADINGS = (
    {"term", "word", "headword"},
    {"neighbor", "neighbour", "synonym"},
    {"decision", "verdict", "status"},
)
_DECISIONS = {
    **dict.fromkeys((ACCEPT, "accepted", "a", "yes", "y", "true", "1"), ACCEPT),
    **dict.fromkeys((REJECT, "rejected", "r", "no", "n", "false", "0"), REJECT),
}
_SEPARATORS = "\t;,|"
_HEAD_LINES = 100
_BOM = "\ufeff"
_COMMENT = re.compile(r'[\s\ufeff]*"?#')
_LINE_END = re.compile(r"\r\n|\r|\n")
# A term that would read as a formula or a comment gets an apostrophe, as does one that looks so marked.
_NEEDS_MARK = re.compile(r"'*[=+\-@＝＋－＠#]")


def _marked(term: str) -> str:
    return f"'{term}" if _NEEDS_MARK.match(term) else term


def _unmarked(cell: str) -> str:
    return cell.removeprefix("'") if _NEEDS_MARK.match(cell) else cell


def _tidy(cell: str) -> str:
    return cell.strip().strip("\ufeff\u200b\x1a")


@dataclass(frozen=True)
class _Layout:
    separator: str
    columns: tuple[int, ...]  # where each of COLUMNS is
    body: int  # the first line after the header, or 0 where there is none


def _named_columns(cells: list[str]) -> tuple[int, ...] | None:
    names = [_tidy(cell).lower() for cell in cells]
    columns = [next((n for n, name in enumerate(names) if name in known), -1) for known in _HEADINGS]
    return None if -1 in columns else tuple(columns)


def _ends_in_decision(cells: list[str]) -> bool:
    return len(cells) > 2 and _tidy(cells[2]).lower() in _DECISIONS


def _layout(lines: list[str]) -> _Layout:
    """Find the separator and the columns: by the header, or else by a row that ends in a decision."""
    head = [(n, line) for n, line in enumerate(lines) if line.strip() and not _COMMENT.match(line)]
    rows = head_rows([line for _, line in head[:_HEAD_LINES]], _SEPARATORS)
    row = first_row(rows, lambda cells: bool(_named_columns(cells)) or _ends_in_decision(cells))
    if row and (columns := _named_columns(row.cells)):
        return _Layout(row.separator, columns, head[row.end - 1][0] + 1)
    return _Layout(row.separator if row else "\t", (0, 1, 2), 0)


@dataclass(frozen=True)
class _Row:
    lines: slice
    cells: list[str]
    decision: str | None


class ReviewText:
    def __init__(self, text: str, label: str, normalize: Callable[[str], str]) -> None:
        self._label, self._normalize = label, normalize
        self._start = _BOM if text.startswith(_BOM) else ""
        text = text.removeprefix(_BOM)
        text = text if text.strip() else "\t".join(COLUMNS) + "\n"
        self._line_end = found[0] if (found := _LINE_END.search(text)) else "\n"
        text += "" if text.endswith(("\n", "\r")) else self._line_end
        self._lines = io.StringIO(text, newline="").readlines()
        self._layout = _layout(self._lines)
        self._rows: dict[Pair, list[_Row]] = {}
        self.decisions: dict[Pair, str] = {}
        for lines, cells in self._records():
            if any(map(_tidy, cells)):
                self._add(lines, cells)

    def _error(self, line: int, problem: str) -> WordkinError:
        return WordkinError(f"{self._label}, line {line + 1}: {problem}")

    def _records(self) -> Iterator[tuple[slice, list[str]]]:
        start = body = self._layout.body
        lines = ("\n" if _COMMENT.match(line) else line for line in self._lines[body:])
        reader = csv.reader(lines, delimiter=self._layout.separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield slice(start, body + reader.line_num), cells
                start = body + reader.line_num
        except csv.Error:
            raise self._error(start, "a quoted cell is not closed, or text follows its quote.") from None

    def _add(self, lines: slice, cells: list[str]) -> None:
        term, neighbor, verdict = (_tidy(cells[n]) if n < len(cells) else "" for n in self._layout.columns)
        decision = _DECISIONS.get(verdict.lower())
        if decision is None and _named_columns(cells) == self._layout.columns:
            return  # the header again, where two files were joined
        pair = self._normalize(_unmarked(term)), self._normalize(_unmarked(neighbor))
        if not all(pair) or not (verdict or self._layout.body):
            raise self._error(
                lines.start,
                "a row needs a term, a neighbor and accept or reject, with tabs between. "
                'Mend it, or start it with "#" to make it a comment.',
            )
        if verdict and not decision:
            raise self._error(lines.start, f"the decision is {verdict[:40]!r}. Write accept or reject.")
        rows = self._rows.setdefault(pair, [])
        if decision and self.decisions.setdefault(pair, decision) != decision:
            other = next(row.lines.start + 1 for row in rows if row.decision)
            raise self._error(
                lines.start,
                f"{pair[0]!r} and {pair[1]!r} are decided the other way on line {other}. Keep one.",
            )
        rows.append(_Row(lines, cells, decision))

    def _line(self, cells: list[str], changes: dict[int, str]) -> str:
        cells = cells + [""] * (max(self._layout.columns) + 1 - len(cells))
        line = io.StringIO()
        writer = csv.writer(line, delimiter=self._layout.separator, lineterminator=self._line_end)
        writer.writerow(changes.get(column, cell) for column, cell in enumerate(cells))
        return line.getvalue()

    def text_with(self, changes: Mapping[Pair, str | None]) -> str:
        """Return the whole file with some decisions changed. Withdrawing one keeps a row that has a note."""
        lines, columns = self._lines.copy(), self._layout.columns
        for pair, decision in changes.items():
            for row in self._rows.get(pair, []):
                others = (cell for n, cell in enumerate(row.cells) if n not in columns)
                kept = decision or (self._layout.body and any(others))
                lines[row.lines] = [""] * len(lines[row.lines])  # so that the other rows keep their places
                lines[row.lines.start] = self._line(row.cells, {columns[2]: decision or ""}) if kept else ""
            if decision and pair not in self._rows:
                cells = dict(zip(columns, (*map(_marked, pair), decision), strict=True))
                lines.append(self._line([], cells))
        return self._start + "".join(lines)
