"""How matches are used: their lines, their counts and their collocates."""
