"""Finds the passages that an index already holds."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise, starmap
from pathlib import Path

import numpy as np

from wordkin.indexing.documents.log import cell_of, fingerprint_of
from wordkin.indexing.documents.origins import NO_SOURCE, OWN_ID, RECORD, Origins, kind_of
from wordkin.indexing.documents.structures import markup_hash, settled
from wordkin.lookup.documents import Documents
from wordkin.reading.documents import Passage
from wordkin.storage.files import Arrays, StoredFile, write_arrays
from wordkin.storage.table_kernels import intern_strings


class KnownDocuments:
    """Recognizes documents that the index already has, so that `add` need not tokenize them."""

    def __init__(
        self, arrays: Arrays, extra: Arrays, files: Sequence[tuple[str | None, int]], replace: bool
    ) -> None:
        """`extra` is from `prepare`. `files` has the name and the known source of each file of the part."""
        self._documents, self._files, self._replace = Documents(arrays), files, replace
        self._sources, self._shared = extra["sources"], extra["shared"]
        self._cell = lru_cache(1 << 12)(self._documents.cells.strings.__getitem__)
        self._markup_hashes, self._next = self._documents.markup_hashes, 0

    @staticmethod
    def prepare(folder: Path, documents: Documents, origins: Origins) -> StoredFile:
        """Write the workers' look-up arrays: the source of each generated id, and which ids are shared."""
        ids = intern_strings(documents.ids.strings)[0]
        sources = np.where(origins.kinds == OWN_ID, NO_SOURCE, origins.sources)
        return write_arrays(
            folder, "known", {"sources": sources, "shared": np.bincount(ids)[ids] > 1}, scratch=True
        )

    def with_skips(self, passages: Iterable[Passage]) -> Iterator[tuple[Passage, bool]]:
        """Yield each passage, and whether its words need no indexing."""
        # A part may end inside a document.
        for passage, after in pairwise(chain(passages, [Passage(None, (), continues=True)])):
            yield passage, self._is_known(passage, not (passage.continues or after.continues))

    def _find(self, identifier: str) -> int | None:
        """Return a document with this id. Sources mostly come in their old order, which saves the search."""
        ids, number = self._documents.ids, self._next
        if number == len(self._sources) or self._shared.item(number) or ids.strings[number] != identifier:
            if not len(found := ids.equal_to(identifier)):
                return None
            number = int(found[0])
        self._next = number + 1
        return number

    def _is_known(self, passage: Passage, is_whole: bool) -> bool:
        name, source = self._files[int(passage.file)]
        kind = kind_of(passage.id, name)
        if not passage.id or (kind != OWN_ID and source == NO_SOURCE):
            return False
        number = self._find(passage.id)
        if number is None or self._sources.item(number) != (NO_SOURCE if kind == OWN_ID else source):
            return False
        if kind != RECORD and not self._replace:
            return True
        return is_whole and not self._shared.item(number) and self._is_equal(number, passage)

    def _is_equal(self, number: int, passage: Passage) -> bool:
        arrays = self._documents.arrays
        if arrays["fingerprints"].item(number) != fingerprint_of(passage):
            return False
        markup = markup_hash(passage)
        if self._markup_hashes.item(number) != (markup and settled(np.array([markup], np.uint64)).item()):
            return False
        offsets = arrays["cell_offsets"]
        cells = arrays["document_cells"][offsets.item(number) : offsets.item(number + 1)].tolist()
        return sorted(map(self._cell, cells)) == sorted(starmap(cell_of, passage.metadata))
