"""Which words are used alike: contexts, weights, measures and neighbor search."""
