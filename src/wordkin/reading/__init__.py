"""Files in, passages out. `planning` cuts the sources into parts, and `parts` reads one part."""
