"""Kept entries: the senses that a user has named and corrected, in a text file beside the index."""
