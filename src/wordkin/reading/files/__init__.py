"""Finding, opening and decoding the input files."""
