"""Chooses the documents that `remove` takes out. In any doubt, it takes none."""

from collections.abc import Iterable

import numpy as np

from wordkin.arrays import Array
from wordkin.errors import UsageError, WordkinError
from wordkin.lookup.index import Index
from wordkin.matching.scope import Scope
from wordkin.matching.where import select
from wordkin.results import counted

_IDS_NAMED = 5


class UnknownDocumentError(WordkinError):
    """An id that no document has."""


def _named(index: Index, ids: list[str]) -> Array:
    documents = index.documents
    chosen, unknown = np.zeros(len(documents), bool), []
    for name in ids:
        numbers = documents.ids.equal_to(name).tolist() if name else []
        # A document without an id goes by its number, as in concordances.
        digits = name.removeprefix("document:")
        if not numbers and digits.isdecimal() and len(digits) < 20 and 0 < int(digits) <= len(documents):
            numbers = [int(digits) - 1] if documents.id(int(digits) - 1) == name else []
        chosen[numbers] = True
        unknown += [] if numbers else [name]
    if unknown:
        listed = ", ".join(map(repr, unknown[:_IDS_NAMED])) + (", ..." if len(unknown) > _IDS_NAMED else "")
        raise UnknownDocumentError(
            f"No document has the id {listed}, so nothing was removed. An id is the source that concordance "
            f"shows for a line, such as {documents.id(0)!r}."
        )
    return chosen


def documents_to_remove(index: Index, ids: list[str], where: tuple[str, ...]) -> Array:
    """Flag the documents that have one of the ids, if any are given, and meet the conditions."""
    chosen = _named(index, ids) if ids else np.ones(len(index.documents), bool)
    if selection := select(index, where):
        if selection.doubts:
            raise WordkinError(
                f"Nothing was removed, as --where leaves a doubt. {' '.join(selection.doubts)}"
            )
        words = Scope(index, selection).document_words * chosen
        if len(partial := np.flatnonzero((words > 0) & (words < index.documents.lengths))):
            raise WordkinError(
                f"Nothing was removed, as {', '.join(where)} chooses only parts of "
                f"{counted(len(partial), 'document')}, such as {index.documents.id(partial[0])!r}. "
                "Only whole documents can be removed. Edit the source, and give it to add --replace."
            )
        chosen = words > 0
    if not chosen.any():
        raise WordkinError(f"None of those documents has {', '.join(where)}, so nothing was removed.")
    if chosen.all():
        raise WordkinError(
            f"That would remove all of the {counted(len(chosen), 'document')}, and an index cannot be empty. "
            "Delete its folder instead."
        )
    return chosen


def id_list(ids: object) -> list[str]:
    items = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]
    for item in items:
        if isinstance(item, bool) or not isinstance(item, str | int | np.integer):
            raise UsageError(f"An id is text or a whole number, not {item!r}.")
    return list(map(str, items))
