"""Lexical affinity: the distances between two terms, and the models that are fitted to them."""
