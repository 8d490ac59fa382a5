"""Moved to wordkin.cooccurrence."""

from wordkin.cooccurrence.contexts import grammatical_links
from wordkin.cooccurrence.windows import window_ranges

__all__ = ["grammatical_links", "window_ranges"]
