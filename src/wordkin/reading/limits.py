"""The documented limits on input, set well above real use, and the readers' block sizes."""

MAX_RECORD_BYTES = 128 << 20  # one JSON record, table row, or line of a format read by lines
MAX_JSON_DEPTH = 100
MAX_XML_DEPTH = 250
MAX_STRUCTURE_DEPTH = 250  # parts of a document that have fields, around one word
MAX_HTML_DEPTH = 2_000  # tags that are never closed pile up
MAX_METADATA_VALUES = 10_000  # per document; also the columns of a table
MAX_SENTENCE_TOKENS = 10_000  # in CoNLL-U and vertical text
MAX_MARKDOWN_DEPTH = 50
MAX_UNPACKED_BYTES = 512 << 20  # an office file, an EPUB or a PDF
MAX_WHOLE_BYTES = 64 << 20  # a subtitle file; the text and markup of a Word or OpenDocument file
MAX_PDF_MEMORY = 512 << 20  # what PDFium may take to read a file, beyond its size

BLOCK_BYTES = 1 << 20
PASSAGE_BYTES = 1 << 20
PASSAGE_TOKENS = 20_000
TABLE_BYTES = 2 << 20  # of CoNLL-U or vertical text, scanned at once
# Fixed, because a cut ends a sentence: results must not change with the size of a part.
TEXT_RANGE_BYTES = 32 << 20
LEAST_BUNDLE_BYTES = 1 << 16  # fewer records are read sooner one by one
MOST_BUNDLE_BYTES = 8 << 20
