"""The thesaurus: contexts, weights, the search for neighbors, and their ranking."""
