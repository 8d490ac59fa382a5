"""Finds the matches of a query in a scope: words, phrases, wildcards, CQL patterns and --where."""
