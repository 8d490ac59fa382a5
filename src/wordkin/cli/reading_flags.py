"""The flags that say how to read the sources."""

from wordkin.cli.flags import Parser, choice, switch, text, texts


def reading(parser: Parser) -> None:
    from wordkin.reading.options import ENCODING_ERRORS, INPUT_FORMATS, LINE_MODES

    group = parser.add_argument_group("reading")
    choice(group, "--input-format", INPUT_FORMATS, "the format (default: by each file's name)")
    texts(group, "--include", "GLOB", "read only files that match, such as '*.txt'")
    texts(group, "--exclude", "GLOB", "leave out files that match")
    text(group, "--encoding", "NAME", "the encoding of the files (default: utf-8)")
    choice(group, "--encoding-errors", ENCODING_ERRORS, "what to do with other bytes (default: strict)")
    text(group, "--fallback-encoding", "NAME", "the encoding of those files that are not in --encoding")
    texts(group, "--text-field", "NAME", "the field of a record that holds its text")
    text(group, "--id-field", "NAME", "the field of a record that names it (default: id)")
    texts(group, "--keep-field", "NAME", "keep only these metadata fields; * is a wildcard")
    texts(group, "--drop-field", "NAME", "leave out a metadata field; * is a wildcard")
    choice(group, "--lines", LINE_MODES, "what the lines of a text are (default for text files: wrapped)")
    text(group, "--columns", "NAMES", "the columns of vertical text (default: as the file shows them)")
    texts(group, "--tag-map", "FILE", "parts of speech for the corpus's tags; or one rule, as 'VV*=VERB'")
    switch(group, "--untagged", "read tagged TEI as plain text")
    switch(group, "--strip-html", "take HTML tags out of the text")
    switch(group, "--strip-gutenberg", "leave out Project Gutenberg's header and license")
    texts(group, "--drop-lines", "REGEX", "leave out each line in which this is found")
    text(group, "--metadata", "SHEET", "a CSV or Excel file with a row for each document")
    text(group, "--metadata-key", "COLUMN", "the column of that sheet that holds file names or ids")
    text(group, "--name-pattern", "PATTERN", "metadata from file names, such as '{country}_{year}'")
    texts(group, "--field-type", "FIELD=TYPE", "how to read a field's values, such as date=day-first")
    switch(group, "--skip-bad", "count bad records and files, and go on")
