"""The notes that only say what was done as asked. `add` treats any other note as a warning."""

ALREADY_INDEXED = "documents skipped as already indexed"
RECORDS_KEPT = "records without an id kept, though their file no longer has them"
RESUMED = "parts resumed from an interrupted build"
REPEATS_KEPT = "repeated paragraphs kept (--drop-repeated keeps one of each)"
REPEATS_DROPPED = "repeated paragraphs dropped"
WORDS_JOINED = "words joined across a line end"
REMARKS = (ALREADY_INDEXED, RECORDS_KEPT, RESUMED, REPEATS_KEPT, REPEATS_DROPPED, WORDS_JOINED)
