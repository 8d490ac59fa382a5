"""Finds the columns of vertical text: from --columns, from the file's declaration, or from its first rows."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from wordkin.errors import UsageError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.files.decoding import text_lines
from wordkin.reading.files.inputs import BadInputError, InputFile
from wordkin.reading.files.opening import open_input
from wordkin.reading.notes import Notes

DEFAULT_COLUMNS = "word,tag,lemma"
# Any other name is kept for patterns.
KNOWN_COLUMNS = ("word", "tag", "pos", "lemma", "lempos", "head", "relation")
LEMPOS = re.compile(r"(.+)-([a-z])")

_ALIASES = {
    "form": "word",
    "upos": "pos",
    "xpos": "tag",
    "deprel": "relation",
    "dephead": "head",
    **dict.fromkeys(("", "-", "lc"), "_"),
}
_DECLARATION = re.compile(r"<!--\s*+#vrt\s++positional-attributes:(.*)-->")
_ROWS_NEEDED = 10
_LINES_SAMPLED = 2_000


def columns_of(file: InputFile, options: ReadingOptions) -> str:
    """Open a file at its start, and return its columns as for --columns."""
    whole = replace(file, start=0, end=None, first_line=1)
    with suppress(BadInputError), open_input(whole, options, Notes()) as source:
        return infer_columns(text_lines(source), options)
    return options.columns or DEFAULT_COLUMNS


def infer_columns(numbered_lines: Iterable[tuple[int, str]], options: ReadingOptions) -> str:
    """Infer a file's columns from its first lines. A "lemma" that holds dog-n is a lempos."""
    lines = [line.rstrip("\n") for _, line in islice(numbered_lines, _LINES_SAMPLED)]
    rows = [line.split("\t") for line in lines if line.strip() and not line.startswith("<")]
    columns = (
        options.columns or next(filter(None, map(_declared_columns, lines)), None) or _apparent_columns(rows)
    )
    positions, names = column_positions(columns), columns.split(",")
    if "lemma" in positions and _holds_lempos(rows, positions["word"], positions["lemma"]):
        names[positions["lemma"]] = "_" if "lempos" in positions else "lempos"
    return ",".join(names)


def column_positions(columns: str) -> dict[str, int]:
    """Return the index of each named column."""
    positions: dict[str, int] = {}
    for position, given in enumerate(columns.lower().split(",")):
        name = _ALIASES.get(given.strip(), given.strip())
        if not re.fullmatch(r"[a-z_][a-z0-9_]*", name):
            raise UsageError(f"A name in --columns cannot be {given!r}. Use letters, digits and _.")
        if name in positions:
            raise UsageError(f"--columns names {name!r} twice. Write _ for a column to leave out.")
        if name != "_":
            positions[name] = position
    if "word" not in positions:
        raise UsageError(f"--columns must name the word column, as in {DEFAULT_COLUMNS}.")
    return positions


def check_columns(columns: str) -> None:
    """Refuse a misspelled name, which would otherwise make a new attribute."""
    from difflib import get_close_matches

    names = column_positions(columns).keys()
    for name in names - {*KNOWN_COLUMNS, "feats"}:
        if close := get_close_matches(name, [known for known in KNOWN_COLUMNS if known not in names], 1, 0.8):
            raise UsageError(f"--columns has {name!r}. Write {close[0]}, or a name less like it.")


def _declared_columns(line: str) -> str | None:
    """Return the columns that a VRT file's opening comment names, if the line is one."""
    found = _DECLARATION.fullmatch(line.strip())
    names = [re.sub(r"\W", "_", name.rstrip("/"), flags=re.A) for name in found[1].split()] if found else []
    try:
        column_positions(",".join(names))
    except UsageError:
        return None
    return ",".join(names)


def _apparent_columns(rows: Sequence[Sequence[str]]) -> str:
    """The columns that some rows seem to have, judging by which looks like the lemma of the word."""
    numbered = len(rows) > 2 and all(len(row) > 1 and row[0].isdecimal() for row in rows)
    rows = [[cell.strip() for cell in row[numbered:]] for row in rows if row[numbered][:1].isalpha()]
    start, others = ["_"] * numbered + ["word"], range(1, max(map(len, rows), default=3))
    alike = [
        at for at in others if 2 * sum(_is_like(row[0], row[at]) for row in rows if at < len(row)) > len(rows)
    ]
    if suffixed := [at for at in others if _holds_lempos(rows, 0, at)]:
        # Beside a lempos, a column that only repeats the word in lower case is no lemma.
        alike = [at for at in alike if any(row[at : at + 1] != [row[0].lower()] for row in rows)] + suffixed
    if not alike:
        third = [row[2] for row in rows if len(row) > 2 and any(map(str.isalnum, row[2]))]
        unlike = len(third) >= _ROWS_NEEDED and set(third) != {"<unknown>"}
        return ",".join([*start, "tag"] if unlike else [*start, "tag", "lemma"])
    if alike[:2] == [1, 2]:  # a normalized spelling before the lemma, as in ParlaMint
        return ",".join([*start, "_", "lemma", "tag"])
    best = 2 if 2 in alike else alike[0]
    return ",".join([*start, "lemma", "tag"] if best == 1 else [*start, "tag", *["_"] * (best - 2), "lemma"])


def _holds_lempos(rows: Sequence[Sequence[str]], word: int, column: int) -> bool:
    """Whether most of a column's cells have an ending such as -n, which their words lack."""
    pairs = [(row[word].strip(), row[column].strip()) for row in rows if max(word, column) < len(row)]
    suffixed = sum(
        bool(LEMPOS.fullmatch(cell)) and not form.lower().endswith(cell[-2:]) for form, cell in pairs
    )
    return 2 * suffixed > len(pairs)


def _is_like(word: str, cell: str) -> bool:
    stem = (found[1] if (found := LEMPOS.fullmatch(cell)) else cell).strip("|").lower()
    inflected = len(stem) > 1 and word.lower().startswith(stem[:3]) and not cell.isupper()
    return inflected or stem == word.lower()
