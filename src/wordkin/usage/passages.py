"""Returns the wider context of one word, with its document's metadata."""

from dataclasses import dataclass

import numpy as np

from wordkin.errors import WordkinError
from wordkin.lookup.index import Index


@dataclass(frozen=True)
class Passage:
    """The text around a word. `before + after` is as the source had it, line ends included."""

    document: str
    metadata: dict[str, str]
    before: str
    after: str  # from the word itself
    word: int  # its number in the document, from 1
    words: int  # in the document


def passage_at(index: Index, position: int, width: int) -> Passage:
    """Return up to `width` words on each side of a position, inside its document."""
    if position >= index.words:
        raise WordkinError(f"The corpus has only {index.words:,} words. Search for the line again.")
    document = index.documents.containing(np.array([position])).item()
    start, stop = index.documents.starts[document : document + 2].tolist()
    low, high = max(start, position - width), min(stop, position + width + 1)
    texts, cut = index.spelled(low, high), 2 * (position - low) + 1
    while cut > 1 and not texts[cut]:  # the later words of a contraction are spelled by its first
        cut -= 2
    return Passage(
        index.documents.id(document),
        index.documents.metadata_at(position),
        "".join(texts[int(low > start) : cut]).lstrip(),
        "".join(texts[cut:]).rstrip(),
        position - start + 1,
        stop - start,
    )
