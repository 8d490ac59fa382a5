"""How two terms attract each other: the distances of their pairs, and the models of those."""
