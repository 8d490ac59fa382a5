"""Reviewed word pairs, and the files that other programs load them from."""
