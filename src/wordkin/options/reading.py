"""The options that say how to read the sources."""

from collections.abc import Iterable

from wordkin.errors import UsageError, check_choice
from wordkin.options.declaration import Option, Options, flag_of
from wordkin.options.shared import PATH, PATHS, repeated

INPUT_FORMATS = (
    "text", "markdown", "jsonl", "json", "csv", "tsv", "parquet", "excel", "conllu", "vertical",
    "tei", "tagged-tei", "html", "word", "opendocument", "pdf", "epub", "subtitles",
)  # fmt: skip
FIELD_TYPES = (
    "text", "number", "decimal-point", "decimal-comma",
    "date", "day-first", "month-first", "year-first", "serial", "unix",
)  # fmt: skip
# These name files, which may have moved by the time of an `add`.
PATH_OPTIONS = ("metadata",)


class ReadingOptions(Options):
    heading = "reading"

    input_format: Option[str | None] = Option(
        None, "the format (default: by each file's name)", choices=INPUT_FORMATS
    )
    include = repeated("read only files that match, such as '*.txt'", "GLOB")
    exclude = repeated("leave out files that match", "GLOB")
    encoding = Option("utf-8", "the encoding of the files", metavar="NAME")
    encoding_errors = Option("strict", "what to do with other bytes", choices=("strict", "replace"))
    fallback_encoding: Option[str | None] = Option(
        None, "the encoding of those files that are not in --encoding", metavar="NAME"
    )
    text_field = repeated("the field of a record that holds its text", "NAME")
    id_field: Option[str | None] = Option(
        None, "the field of a record that names it (default: id)", metavar="NAME"
    )
    keep_field = repeated("keep only these metadata fields; * is a wildcard", "NAME")
    drop_field = repeated("leave out a metadata field; * is a wildcard", "NAME")
    lines: Option[str | None] = Option(
        None,
        "what the lines of a text are (default: wrapped in text files, paragraphs in records)",
        choices=("wrapped", "paragraphs", "sentences", "documents"),
    )
    columns: Option[str | None] = Option(
        None, "the columns of vertical text (default: as the file shows them)", metavar="NAMES"
    )
    tag_map = repeated(
        "parts of speech for the corpus's tags; or one rule, as 'VV*=VERB'", "FILE", accepts=PATHS
    )
    untagged = Option(False, "read tagged TEI as plain text", bool)
    strip_html: Option[bool | None] = Option(
        None, "take out all that looks like an HTML tag (default: only what is plainly HTML)", bool
    )
    strip_gutenberg = Option(True, "leave out Project Gutenberg's header and license", bool)
    fix_mojibake = Option(True, "repair text that was encoded twice", bool)
    drop_lines = repeated("leave out each line in which this is found", "REGEX")
    metadata: Option[str | None] = Option(
        None, "a CSV or Excel file with a row for each document", metavar="SHEET", accepts=PATH
    )
    metadata_key = repeated(
        "the sheet's column of file names or ids; or several columns, to match the documents' fields",
        "COLUMN",
    )
    name_pattern: Option[str | None] = Option(
        None, "metadata from file names, such as '{country}_{year}'", metavar="PATTERN"
    )
    field_type = repeated("how to read a field's values, such as date=day-first", "FIELD=TYPE")
    skip_bad = Option(False, "count bad records and files, and go on", bool)

    def check(self) -> None:
        super().check()
        for name in ReadingOptions.declared:
            value = getattr(self, name)
            if value == "" or (isinstance(value, tuple) and "" in value):
                raise UsageError(f"{flag_of(name)} takes text that is not empty.")
        _check_encoding("--encoding", self.encoding)
        if self.fallback_encoding is not None:
            _check_encoding("--fallback-encoding", self.fallback_encoding)
        declared_types(self.field_type)


def declared_types(declarations: Iterable[str]) -> dict[str, str]:
    """Return the type that --field-type gives to each field."""
    declared: dict[str, str] = {}
    for declaration in declarations:
        field, _, kind = (part.strip() for part in declaration.rpartition("="))
        if not field:
            raise UsageError(f"--field-type takes FIELD=TYPE, as in date=day-first, not {declaration!r}.")
        check_choice("The type in --field-type", kind.lower(), FIELD_TYPES)
        if declared.setdefault(field, kind.lower()) != kind.lower():
            raise UsageError(f"--field-type gives {field} two types: {declared[field]} and {kind}. Keep one.")
    return declared


def _check_encoding(flag: str, encoding: str) -> None:
    try:
        # Unlike codecs.lookup, this also refuses codecs that are not for text, such as hex.
        "a".encode(encoding, "replace")
    except (LookupError, ValueError):
        raise UsageError(
            f"{flag} cannot be {encoding!r}. Give a name such as utf-8, utf-16, cp1252 or latin-1."
        ) from None
