"""Remember results, within a bound on their memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import RLock
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


class Cache:
    """Keeps the most recently used values, up to `limit` bytes beside the largest of them."""

    def __init__(self, limit: float) -> None:
        self.limit, self.size = limit, 0
        self._lock = RLock()  # JupyterLab runs widgets beside running cells
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value kept under `key`; made now if there is none."""
        with self._lock:
            if key not in self._entries:
                value = make()
                size = 2000 + size_of(value)
                self._entries[key], self.size = (value, size), self.size + size
                while self.size > self.limit + max(size for _, size in self._entries.values()):
                    self.size -= self._entries.popitem(last=False)[1][1]
            self._entries.move_to_end(key)
            return self._entries[key][0]


def size_of(value: Any) -> int:
    """The bytes in the arrays that a value holds."""
    if isinstance(value, np.ndarray | bytes):
        return len(value) if isinstance(value, bytes) else value.nbytes
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return sum(map(size_of, getattr(value, "__dict__", {}).values()))
