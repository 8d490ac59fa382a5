"""How the use of words differs between two parts of a corpus, and whether chance explains it."""
