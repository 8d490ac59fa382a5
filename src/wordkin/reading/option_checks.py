"""Checks the reading options that only the readers understand, before any source is read."""

from wordkin.errors import UsageError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.boilerplate import line_patterns
from wordkin.reading.fields.name_patterns import split_pattern
from wordkin.reading.formats.annotated.tags import tag_rules
from wordkin.reading.formats.annotated.vertical_columns import check_columns


def checked_reading(options: ReadingOptions) -> ReadingOptions:
    """Return the options with each --tag-map file read into TAG=POS rules."""
    if options.drop_lines:
        line_patterns(options.drop_lines)
    if options.columns is not None:
        check_columns(options.columns)
    if options.name_pattern is not None:
        split_pattern(options.name_pattern)
    if options.metadata_key is not None and options.metadata is None:
        raise UsageError("--metadata-key names a column of a sheet. Give the sheet with --metadata.")
    return options.with_values(tag_map=tag_rules(options.tag_map)) if options.tag_map else options
