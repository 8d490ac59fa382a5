"""Multiword terms: finding them, locating them and listing them. NumPy only."""
