"""The options that say how to read the sources."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, fields

from wordkin.errors import UsageError, check_choice
from wordkin.reading.boilerplate import line_patterns
from wordkin.reading.formats import FORMATS
from wordkin.reading.name_patterns import split_pattern
from wordkin.reading.tokens import tag_rules
from wordkin.reading.vertical_columns import check_columns

INPUT_FORMATS = tuple(FORMATS)
LINE_MODES = ("wrapped", "paragraphs", "sentences", "documents")
ENCODING_ERRORS = ("strict", "replace")
FIELD_TYPES = (
    "text", "number", "decimal-point", "decimal-comma",
    "date", "day-first", "month-first", "year-first", "serial", "unix",
)  # fmt: skip
# These name files, which may have moved by the time of an `add`.
PATH_OPTIONS = ("metadata",)


@dataclass(frozen=True)
class ReadingOptions:
    input_format: str | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    encoding: str = "utf-8"
    encoding_errors: str = "strict"
    text_field: tuple[str, ...] = ()
    id_field: str | None = None
    lines: str | None = None  # None: "wrapped" for text files, "paragraphs" for a record's text
    columns: str | None = None
    strip_html: bool = False
    metadata: str | None = None
    metadata_key: str | None = None
    name_pattern: str | None = None
    skip_bad: bool = False
    field_type: tuple[str, ...] = ()  # each as FIELD=TYPE
    keep_field: tuple[str, ...] = ()
    drop_field: tuple[str, ...] = ()
    fallback_encoding: str | None = None
    strip_gutenberg: bool = False
    drop_lines: tuple[str, ...] = ()
    tag_map: tuple[str, ...] = ()  # each as TAG=POS; a file that is given is read into these
    untagged: bool = False

    def __post_init__(self) -> None:
        for name in (field.name for field in fields(self) if field.default == ()):
            object.__setattr__(self, name, _strings(name, getattr(self, name)))
        object.__setattr__(self, "tag_map", tag_rules(self.tag_map))
        sheet: object = self.metadata
        if isinstance(sheet, os.PathLike):
            object.__setattr__(self, "metadata", os.fspath(sheet))
        for name in ("id_field", "columns", "metadata", "metadata_key", "name_pattern"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, str) and value):
                raise UsageError(f"{_flag(name)} takes a string that is not empty, not {value!r}.")
        if self.input_format is not None:
            check_choice("--input-format", self.input_format, INPUT_FORMATS)
        if self.lines is not None:
            check_choice("--lines", self.lines, LINE_MODES)
        check_choice("--encoding-errors", self.encoding_errors, ENCODING_ERRORS)
        _check_encoding("--encoding", self.encoding)
        if self.fallback_encoding is not None:
            _check_encoding("--fallback-encoding", self.fallback_encoding)
        if self.drop_lines:
            line_patterns(self.drop_lines)
        declared_types(self.field_type)
        if self.columns is not None:
            check_columns(self.columns)
        if self.name_pattern is not None:
            split_pattern(self.name_pattern)
        if self.metadata_key is not None and self.metadata is None:
            raise UsageError("--metadata-key names a column of a sheet. Give the sheet with --metadata.")


def declared_types(declarations: Iterable[str]) -> dict[str, str]:
    """The type that --field-type gives to each field."""
    declared = {}
    for declaration in declarations:
        field, _, kind = (part.strip() for part in declaration.rpartition("="))
        if not field:
            raise UsageError(f"--field-type takes FIELD=TYPE, as in date=day-first, not {declaration!r}.")
        check_choice("The type in --field-type", kind.lower(), FIELD_TYPES)
        declared[field] = kind.lower()
    return declared


def _strings(name: str, value: object) -> tuple[str, ...]:
    if value is None:
        return ()
    items = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    items = tuple(os.fspath(item) if isinstance(item, os.PathLike) else item for item in items)
    if not all(isinstance(item, str) and item for item in items):
        raise UsageError(f"{_flag(name)} takes one or more strings that are not empty, not {value!r}.")
    return tuple(map(str, items))


def _check_encoding(flag: str, encoding: str) -> None:
    try:
        # Unlike codecs.lookup, this also refuses codecs that are not for text, such as hex.
        "a".encode(encoding, "replace")
    except (LookupError, TypeError, ValueError):
        raise UsageError(
            f"{flag} cannot be {encoding!r}. Give a name such as utf-8, utf-16, cp1252 or latin-1."
        ) from None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
