"""The senses of a term: its uses, grouped by the words around them."""
