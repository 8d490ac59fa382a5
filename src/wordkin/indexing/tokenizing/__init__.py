"""From text or annotated input to a stream of tokens."""
