"""The front that users hold: a Corpus, and the functions that make one."""
