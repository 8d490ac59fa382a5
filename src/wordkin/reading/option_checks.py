"""Checks the reading options that only the readers understand, before any source is read."""

from collections.abc import Iterable
from pathlib import Path

from wordkin.errors import UsageError
from wordkin.options.reading import ReadingOptions
from wordkin.reading.boilerplate import line_patterns
from wordkin.reading.fields.name_patterns import split_pattern
from wordkin.reading.formats.annotated.tags import UNIVERSAL_TAGS
from wordkin.reading.formats.annotated.vertical_columns import check_columns
from wordkin.reading.small_tables import read_rows


def checked_reading(options: ReadingOptions) -> ReadingOptions:
    """Return the options with each --tag-map file read into TAG=POS rules."""
    if options.drop_lines:
        line_patterns(options.drop_lines)
    if options.columns is not None:
        check_columns(options.columns)
    if options.name_pattern is not None:
        split_pattern(options.name_pattern)
    if options.metadata_key and options.metadata is None:
        raise UsageError("--metadata-key names a column of a sheet. Give the sheet with --metadata.")
    return options.with_values(tag_map=_tag_rules(options.tag_map)) if options.tag_map else options


def _tag_rules(given: Iterable[str]) -> tuple[str, ...]:
    """Return the rules of --tag-map as TAG=POS. An item that is no rule is a file of two columns."""
    rules = []
    for item in given:
        tag, _, name = item.rpartition("=")
        if tag and not Path(item).suffix.strip(".").isalpha():
            rules.append(_rule("--tag-map", tag, name))
            continue
        rows = read_rows(item, 2, "a tag of the corpus, and its part of speech")
        first, second = rows[0][:2]
        is_heading = first == "TAG" or (first.isalpha() and not first.isupper())
        if len(rows) > 1 and is_heading and second.upper() not in UNIVERSAL_TAGS:
            del rows[0]
        rules += [_rule(row.place, row[0], row[1]) for row in rows]
    return tuple(rules)


def _rule(place: str, tag: str, name: str) -> str:
    if name.strip().upper() not in UNIVERSAL_TAGS:
        raise UsageError(
            f"{place} has {name!r} as a part of speech. Choose from: {', '.join(UNIVERSAL_TAGS)}."
        )
    return f"{tag.strip()}={name.strip().upper()}"
