"""Results go to standard output, and warnings to standard error."""

import csv
import sys
from collections.abc import Iterable

from wordkin.results import Result, json_line, printable, result_text, spreadsheet_rows, warnings_of

FORMATS = ("table", "json", "csv")


def warn(message: str) -> None:
    for line in message.split("\n"):
        print(printable(line), file=sys.stderr)


def _write_csv(result: Result, first: bool) -> None:
    table = spreadsheet_rows(result)
    rows = [table.columns, *table.rows] if first else table.rows
    if sys.stdout.isatty():
        rows = [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    csv.writer(sys.stdout).writerows(rows)


def show(results: Iterable[Result], output: str = "table") -> None:
    warned = set()
    for number, result in enumerate(results):
        if output == "csv":
            _write_csv(result, first=not number)
        elif output == "json":
            print(json_line(result))
        else:
            print("\n" * bool(number) + result_text(result))
        for warning in warnings_of(result):
            if warning not in warned:
                warned.add(warning)
                sys.stdout.flush()
                warn(f"Warning: {warning}")
