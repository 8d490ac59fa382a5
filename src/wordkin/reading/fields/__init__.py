"""Document metadata: reads it from a sheet or a file's name, and parses its numbers and dates."""
