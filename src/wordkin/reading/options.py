"""The options that say how to read the sources."""

from dataclasses import dataclass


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
