"""Watches for metadata that is as long as a text, such as a page's HTML beside its words."""

import shlex
from collections import Counter

from wordkin.reading.notes import Notes
from wordkin.workers.budget import ShortageError, format_size

BULKY_BYTES = 2_000
MEMORY_PER_LOG_BYTE = 4


class BulkyFields:
    def __init__(self, spare_memory: int) -> None:
        self._room = spare_memory // MEMORY_PER_LOG_BYTE
        self._sizes, self._counts = Counter[str](), Counter[str]()

    def add(self, field: str, size: int) -> None:
        """Refuse as soon as the long values alone could not be merged."""
        self._sizes[field] += size
        self._counts[field] += 1
        if self._sizes.total() > self._room:
            field, size = self._sizes.most_common(1)[0]
            raise ShortageError(
                f"The metadata field {field!r} holds {format_size(size)} in its first "
                f"{self._counts[field]:,} long values, which is more than --memory has room for. "
                f"Leave it out with {_flag(field)}, or raise --memory to {MEMORY_PER_LOG_BYTE + 1} times the "
                "size of all the metadata."
            )

    def report(self, notes: Notes) -> None:
        for field, count in self._counts.items():
            notes.add(f"bulky values kept in the field {field!r} ({_flag(field)} leaves it out)", count=count)


def _flag(field: str) -> str:
    return f"--drop-field {shlex.quote(field)}"
