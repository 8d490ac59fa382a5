"""Writing, rewriting and merging segments and vocabularies."""
