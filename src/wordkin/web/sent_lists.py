"""The stop lists and frequency lists that a page has sent. A request names one of these, and never a file."""

import hashlib
import threading

from wordkin.errors import UsageError
from wordkin.reading.small_tables import FileInMemory
from wordkin.web.parameters import LIST_OPTIONS, Values

_MOST_KEPT = 16


class SentLists:
    """Holds the lists that were used last, for as long as the server runs."""

    def __init__(self) -> None:
        self._files, self._lock = dict[str, FileInMemory](), threading.Lock()

    def keep(self, file: FileInMemory) -> str:
        """Return the list's token. It depends on the list alone, so sending it again revives an address."""
        token = f"{file.name}@{hashlib.sha256(file.content).hexdigest()[:12]}"
        with self._lock:
            self._files.pop(token, None)
            self._files[token] = file
            if len(self._files) > _MOST_KEPT:
                del self._files[next(iter(self._files))]
        return token

    def _file(self, token: str) -> FileInMemory:
        with self._lock:
            if token not in self._files:
                name = token.rpartition("@")[0] or token
                raise UsageError(f"The server does not hold the list {name!r}. Choose or paste it again.")
            file = self._files[token] = self._files.pop(token)
        return file

    def among(self, values: Values) -> Values:
        """Return the lists that a request's tokens stand for."""
        return {name: self._file(values[name]) for name in LIST_OPTIONS if name in values}
