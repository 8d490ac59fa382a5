"""Reads the queries and the relevance judgments (qrels) of a test collection."""

import re
from collections.abc import Iterator

from wordkin.errors import WordkinError
from wordkin.reading.small_tables import Row, Source, read_rows

_QUERY_ROW = "a query's id, a tab, and its text"
_JUDGMENT_ROW = "a query's id, 0, a document's id, and a grade"
_HEADINGS = {
    "id": re.compile(r"_?id|qid|(query|topic)[ _-]?(id|no|number)|topic|number|no", re.I),
    "text": re.compile(r"text|query([ _-]?text)?|question|title", re.I),
}
_ID_AND_TEXT = re.compile(r'"?([^\s,;|"]+)"?\s*[\s,;|]\s*(.*)')
_GRADE = re.compile(r"-?\d+([.,]\d+)?")


def _query_cells(row: Row) -> list[str]:
    """Return a row's cells. In a plain text file, the id ends at the first space, comma or semicolon."""
    found = _ID_AND_TEXT.fullmatch(row[0]) if len(row) == 1 else None
    return list(filter(None, found.groups())) if found else row


def read_queries(source: Source) -> dict[str, str]:
    """Return each query's text by its id. Under a header, the two may be any columns."""
    rows = read_rows(source, 1, _QUERY_ROW)
    head = [cell.strip('"') for cell in _query_cells(rows[0])]
    named = [[at for at, cell in enumerate(head) if name.fullmatch(cell)] for name in _HEADINGS.values()]
    columns, width = ([found[0] for found in named], len(head)) if all(named) else ([0, 1], 2)
    queries: dict[str, str] = {}
    for row in rows[all(named) :]:
        cells = _query_cells(row)
        # Empty cells are gone, so only leading columns can be told in a row that is too short.
        if not (len(cells) == width or (max(columns) == 1 and 2 <= len(cells) < width)) or row[0][0] == "{":
            raise WordkinError(f"{row.place} is no query. Each row needs: {_QUERY_ROW}.")
        query, text = (cells[column] for column in columns)
        if queries.setdefault(query, text) != text:
            raise WordkinError(f"{row.place} repeats the id {query!r}. Give each query its own.")
    if not queries:
        raise WordkinError(f"{rows[0].place} is a header, and no query follows it.")
    return queries


def _judgment_cells(row: Row) -> list[str]:
    """Return a row's cells. TREC's files part them by any white space."""
    if len(row) > 2:
        return row
    line = " ".join(row)
    parted = [cell.strip(' "') for cell in re.split("[,;|]", line)]
    return parted if len(parted) > 2 and " " not in parted[0] else line.split()


def _judgments(source: Source) -> Iterator[tuple[Row, str, str, float]]:
    rows = read_rows(source, 1, _JUDGMENT_ROW)
    table = list(map(_judgment_cells, rows))
    if len(table) > 1 and all(cells[1:-1] in (["0"], ["Q0"]) for cells in table):
        raise WordkinError(f"{rows[0].place}: the grade is missing. Each row needs: {_JUDGMENT_ROW}.")
    for row, cells in zip(rows, table, strict=True):
        if len(cells) > 2 and _GRADE.fullmatch(cells[-1]):
            document = cells[1] if len(cells) == 3 else " ".join(cells[2:-1])
            yield row, cells[0], document, float(cells[-1].replace(",", "."))
        elif row is not rows[0] or any(map(str.isdigit, cells)):  # else a header
            raise WordkinError(f"{row.place} is no judgment. Each row needs: {_JUDGMENT_ROW}.")


def read_judgments(source: Source) -> dict[str, dict[str, float]]:
    """Return the grades of the relevant documents, by query and document. The column of 0 may be missing."""
    grades: dict[str, dict[str, float]] = {}
    for row, query, document, grade in _judgments(source):
        if grades.setdefault(query, {}).setdefault(document, grade) != grade:
            raise WordkinError(f"{row.place} grades {document!r} for query {query!r} anew. Keep one grade.")
    return {
        query: relevant
        for query, judged in grades.items()
        if (relevant := {document: grade for document, grade in judged.items() if grade > 0})
    }
