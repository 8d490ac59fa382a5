"""The one cache of results. Each opened commit has its own, so no entry outlives what it describes."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")


class QueryCache:
    """Keeps the results of each kind that were used last. Threads may share it."""

    def __init__(self) -> None:
        self._kinds: defaultdict[Hashable, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)
        self._lock = threading.Lock()

    def get(self, kind: Hashable, key: Hashable, compute: Callable[[], Value], keep: int) -> Value:
        """Return the result for `key`, computing it if need be. At most `keep` of its `kind` are held."""
        with self._lock:
            results = self._kinds[kind]
            if key in results:
                results.move_to_end(key)
                return results[key]
        result = compute()  # outside the lock, so that a slow query holds up no other
        with self._lock:
            result = results.setdefault(key, result)
            if len(results) > keep:
                results.popitem(last=False)
        return result

    def peek(self, kind: Hashable, key: Hashable) -> Any:
        """Return a result if it is held, or None."""
        with self._lock:
            return self._kinds[kind].get(key)

    def clear(self) -> None:
        self._kinds = defaultdict(OrderedDict)  # takes no lock, since the garbage collector may call it
