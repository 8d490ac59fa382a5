"""Results go to standard output, and warnings to standard error."""

import csv
import sys
from collections.abc import Callable, Iterable

from wordkin.results import Result, Table, json_line, printable, result_text, spreadsheet_rows, warnings_of

FORMATS = ("table", "json", "csv", "excel")


def warn(message: str) -> None:
    for line in message.split("\n"):
        print(printable(line), file=sys.stderr)


def _write_csv(result: Result, first: bool, citation: str | None) -> None:
    table = spreadsheet_rows(result)
    if citation:
        table = Table([*table.columns, "citation"], [[*row, citation] for row in table.rows])
    rows = [table.columns, *table.rows] if first else table.rows
    if sys.stdout.isatty():
        rows = [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    csv.writer(sys.stdout).writerows(rows)


def show(
    results: Iterable[Result], output: str = "table", cite: Callable[[Result], str] | None = None
) -> None:
    warned = set()
    for number, result in enumerate(results):
        citation = cite(result) if cite else None
        if output in ("csv", "excel"):
            sys.stdout.write("\ufeff" * (output == "excel" and not number))
            _write_csv(result, not number, citation)
        elif output == "json":
            print(json_line(result, citation))
        else:
            print(
                "\n" * bool(number) + result_text(result) + (f"\n{printable(citation)}" if citation else "")
            )
        for warning in warnings_of(result):
            if warning not in warned:
                warned.add(warning)
                sys.stdout.flush()
                warn(f"Warning: {warning}")
