"""Write src/wordkin/options/keywords.py, the declared options as types for editors. Run: make keywords"""

import importlib
import pkgutil
from pathlib import Path

import wordkin
from wordkin import options
from wordkin.options.declaration import Options
from wordkin.options.signatures import type_of

TARGET = Path(options.__file__).with_name("keywords.py")
HEAD = '''"""The keywords of each function, for editors and type checkers.

`make keywords` writes this file from the declared options. Edit those instead.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from wordkin.corpus.front import Corpus
'''


def name_of(group: type[Options]) -> str:
    return group.__name__.removesuffix("Options")


def commands() -> list[type[Options]]:
    """Return the option classes that are named for a function of wordkin or a method of Corpus."""
    for module in pkgutil.iter_modules(options.__path__):
        if module.name != TARGET.stem:
            importlib.import_module(f"{options.__name__}.{module.name}")
    found, pending = set(), [Options]
    while pending:
        found |= set(below := pending.pop().__subclasses__())
        pending += below
    public = {*dir(wordkin.Corpus), "build", "index", "serve"}
    return sorted((group for group in found if name_of(group).lower() in public), key=name_of)


def source() -> str:
    blocks: dict[type[Options], str] = {}

    def add(group: type[Options]) -> None:
        bases = [base for base in group.__bases__ if issubclass(base, Options) and base.declared]
        for base in bases:
            add(base)
        own = [name for name in group.declared if not any(name in base.declared for base in bases)]
        lines = [f"    {name}: {type_of(group.declared[name])}" for name in own] or ["    pass"]
        parents = ", ".join(map(name_of, bases)) or "TypedDict"
        body = "\n".join(lines)
        blocks.setdefault(group, f"class {name_of(group)}({parents}, total=False):\n{body}\n")

    for group in commands():
        add(group)
    return "\n\n".join([HEAD, *blocks.values()])


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
