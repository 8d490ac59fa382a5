"""Example words for the page and the tour."""

from wordkin.similarity.thesaurus import Thesaurus

_STARTER_RANKS = range(100, 1000, 7)  # past the function words, and still common


def starters(thesaurus: Thesaurus, count: int) -> list[str]:
    """Return some common words. The longest are the likeliest to carry meaning, in any language."""
    rows = [row for row in _STARTER_RANKS if row < len(thesaurus)] or range(min(len(thesaurus), count))
    texts = sorted((thesaurus.label(row)[0] for row in rows), key=len, reverse=True)
    return list(dict.fromkeys(text for text in texts if not any(map(str.isdigit, text))))[:count]
