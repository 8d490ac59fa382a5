"""Formats that hold sentences of tokens, perhaps with lemmas, tags and parses."""
