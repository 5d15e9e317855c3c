"""A progress bar that appears only once a loop has proved slow."""

import time
from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")
PATIENCE = 2.0  # seconds


def progress(items: Collection[T], label: str) -> Iterator[T]:
    """Yield the items, with a bar if they take longer than PATIENCE."""
    start, rest = time.monotonic(), iter(items)
    for done, item in enumerate(rest, 1):
        yield item
        if time.monotonic() - start > PATIENCE and done < len(items):
            from tqdm import tqdm

            yield from tqdm(rest, label, total=len(items), initial=done, leave=False)
