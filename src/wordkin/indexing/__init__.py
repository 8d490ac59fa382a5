"""Writes an index: from passages to segments, vocabularies and the table of documents."""
