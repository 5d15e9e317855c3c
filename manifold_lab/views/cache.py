"""Remember results, within a bound on their memory."""

import warnings
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import wraps
from threading import RLock
from typing import Any, TypeVar
from weakref import ref

import numpy as np

from ..checks import EmbeddingWarning
from ..datasets.dataset import Dataset

T = TypeVar("T")
LOCK = RLock()  # JupyterLab runs widgets beside running cells
OVERHEAD = 2000  # bytes that an entry takes beside its arrays, roughly


class Cache:
    """Keeps the most recently used values, up to `limit` bytes beside the largest of them."""

    def __init__(self, limit: float) -> None:
        self.limit, self.size = limit, 0
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value under `key`, made now if there is none. Arrays in it become read-only.

        Graphs and results cannot be, as scipy sorts them in place: users get copies of those.
        """
        key = _weak(key)
        with LOCK:
            if key not in self._entries:
                value = make()
                for part in value if isinstance(value, tuple) else [value]:
                    if isinstance(part, np.ndarray):
                        part.flags.writeable = False
                size = OVERHEAD + size_of(value)
                self._entries[key], self.size = (value, size), self.size + size
                while self.size > self.limit and self.size > self.limit + self._largest():
                    self.size -= self._entries.popitem(last=False)[1][1]
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def _largest(self) -> int:
        return max(size for _, size in self._entries.values())


# Two caches, so that large matrices cannot push out the small pictures that were made from them.
RESULTS, SUMMARIES = Cache(20e6), Cache(100e6)


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keep the function's value for each set of arguments among the SUMMARIES."""
    return wraps(function)(lambda *args: SUMMARIES.get((function, args), lambda: function(*args)))


def _weak(key: Any) -> Hashable:
    """The key, in a form that does not keep its data in memory."""
    if isinstance(key, tuple):
        return tuple(map(_weak, key))
    return ref(key) if isinstance(key, Dataset) else key


def size_of(value: Any) -> int:
    """The bytes in the arrays that a value holds."""
    if isinstance(value, np.ndarray | bytes):
        return len(value) if isinstance(value, bytes) else value.nbytes
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return sum(map(size_of, getattr(value, "__dict__", {}).values()))


def with_warnings(function: Callable[..., T], *arguments: Any) -> tuple[T, tuple[str, ...]]:
    """The function's value, and the text of the warnings that it gave, to be kept with it."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", EmbeddingWarning)
        warnings.simplefilter("ignore", FutureWarning)  # a library's plans are not about the data
        return function(*arguments), tuple(str(warning.message) for warning in caught)
