"""Counts in parts of a corpus: word lists, n-grams, frequencies by a field, and keywords."""
