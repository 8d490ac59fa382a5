"""Metadata: from a sheet or a file's name, and its values as numbers and dates."""
