"""Which terms stand near each other: pair distances and their models, collocates, concordance lines."""
