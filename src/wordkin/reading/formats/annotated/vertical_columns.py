"""The columns of vertical text: as --columns or the file names them, or as its first rows show them."""

import re
from collections.abc import Sequence

from wordkin.errors import UsageError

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


def column_positions(columns: str) -> dict[str, int]:
    """Where each named column lies."""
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
    """A slip in a known name would otherwise make a new attribute."""
    from difflib import get_close_matches

    names = column_positions(columns).keys()
    for name in names - {*KNOWN_COLUMNS, "feats"}:
        if close := get_close_matches(name, [known for known in KNOWN_COLUMNS if known not in names], 1, 0.8):
            raise UsageError(f"--columns has {name!r}. Write {close[0]}, or a name less like it.")


def declared_columns(line: str) -> str | None:
    """From the comment that opens a VRT file. A name that ends in a slash is that of a set of values."""
    found = _DECLARATION.fullmatch(line.strip())
    names = [re.sub(r"\W", "_", name.rstrip("/"), flags=re.A) for name in found[1].split()] if found else []
    try:
        column_positions(",".join(names))
    except UsageError:
        return None
    return ",".join(names)


def apparent_columns(rows: Sequence[Sequence[str]]) -> str:
    """The columns that some rows seem to have, judging by which looks like the lemma of the word."""
    numbered = len(rows) > 2 and all(len(row) > 1 and row[0].isdecimal() for row in rows)
    rows = [[cell.strip() for cell in row[numbered:]] for row in rows if row[numbered].isalpha()]
    start, width = ["_"] * numbered + ["word"], max(map(len, rows), default=3)
    likeness = {at: sum(_is_like(row[0], row[at]) for row in rows if at < len(row)) for at in range(1, width)}
    alike = [at for at, count in likeness.items() if count * 2 > len(rows)]
    if not alike:
        third = [row[2] for row in rows if len(row) > 2 and any(map(str.isalnum, row[2]))]
        unlike = len(third) >= _ROWS_NEEDED and set(third) != {"<unknown>"}
        return ",".join([*start, "tag"] if unlike else [*start, "tag", "lemma"])
    best = 2 if 2 in alike else alike[0]
    suffixed = sum(bool(LEMPOS.fullmatch(row[best])) for row in rows if best < len(row))
    lemma = "lempos" if suffixed * 2 > len(rows) else "lemma"
    return ",".join([*start, lemma, "tag"] if best == 1 else [*start, "tag", *["_"] * (best - 2), lemma])


def _is_like(word: str, cell: str) -> bool:
    stem = (found[1] if (found := LEMPOS.fullmatch(cell)) else cell).strip("|").lower()
    inflected = len(stem) > 1 and word.lower().startswith(stem[:3]) and not cell.isupper()
    return inflected or stem == word.lower()
