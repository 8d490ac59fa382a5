"""Each query's options, declared once. Flags, web parameters, checks and provenance follow from these."""
