"""Reads a stored index: its segments, vocabularies, documents and word rules."""
