"""Which words are used alike, and which attract each other, from one index of any corpus.

Only the names in `__all__` are public. They load on first use, to keep start-up short.
"""

import importlib
from typing import TYPE_CHECKING, Any

from wordkin.errors import WordkinError
from wordkin.version import __version__

if TYPE_CHECKING:
    from wordkin.corpus.front import Corpus, build, demo, index, open
    from wordkin.reading.documents import Document
    from wordkin.similarity.search.user_matrix import nearest_neighbors
    from wordkin.web.server import serve

__all__ = [
    "Corpus",
    "Document",
    "WordkinError",
    "__version__",
    "build",
    "demo",
    "index",
    "nearest_neighbors",
    "open",
    "serve",
]

_HOMES = {
    "Document": "reading.documents",
    "nearest_neighbors": "similarity.search.user_matrix",
    "serve": "web.server",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'wordkin' has no attribute {name!r}")
    return getattr(importlib.import_module(f"wordkin.{_HOMES.get(name, 'corpus.front')}"), name)


def __dir__() -> list[str]:
    return __all__
