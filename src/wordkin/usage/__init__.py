"""Shows how a term is used: concordances, examples and collocates."""
