"""The explorer: a local page over a JSON API."""
