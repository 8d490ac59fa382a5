"""The readers: `prose` gives text, `records` gives rows with fields, and `annotated` gives tokens.

A format's module has `read(source: Input) -> Iterator[Passage]`, and a line in `file_types.FORMATS`.
"""

import importlib
from types import ModuleType

from wordkin.reading.file_types import FORMATS


def reader_of(name: str) -> ModuleType:
    """Import a format's module. Most are never needed, and some load large libraries."""
    return importlib.import_module(f"{__name__}.{FORMATS[name].module}")
