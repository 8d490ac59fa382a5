"""Counts which words occur together: in windows, as pairs and as n-grams. Only builds import numba."""
