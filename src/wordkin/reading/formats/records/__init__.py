"""Formats that hold records: a text with an id and metadata in each row or object."""
