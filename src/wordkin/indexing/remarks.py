"""The reasons of those notes that only tell what was done as asked. Any other note is a warning to `add`."""

ALREADY_INDEXED = "documents skipped as already indexed"
RESUMED = "parts resumed from an interrupted build"
REPEATS_KEPT = "repeated paragraphs kept (--drop-repeated keeps one of each)"
REPEATS_DROPPED = "repeated paragraphs dropped"
WORDS_JOINED = "words joined across a line end"
REMARKS = (ALREADY_INDEXED, RESUMED, REPEATS_KEPT, REPEATS_DROPPED, WORDS_JOINED)
