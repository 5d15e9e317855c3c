"""What is known of each row, for pointing at it: its label, values, picture and neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from ..checks import Array, Refusal
from ..datasets.colors import MISSING
from ..datasets.dataset import Dataset
from .cache import remembered
from .colors import colored_by
from .results import point_rows, shared_graph
from .scene import Scene

MOST_COLUMNS = 5  # beside the colour: as many as can be read at a glance
MOST_NEIGHBORS = 50  # the top of the K slider; a wide radius can hold every point


@remembered
def labels_of(data: Dataset) -> tuple[str, ...]:
    """What the user's table calls each row."""
    return tuple(map(str, range(len(data)) if data.index is None else data.index))


@remembered
def details_of(data: Dataset, color_by: Any) -> dict[str, tuple[str, ...]]:
    """Each row's class or value, and a few of its columns, as text. Text columns come first."""
    painted = colored_by(data, color_by)
    columns = {} if painted.color is None else {painted.color_name or "colour": painted.color}
    if data.table is not None and not data.image_shape:
        by_kind = sorted(data.table.items(), key=lambda item: item[1].dtype.kind in "iuf")
        columns |= {str(name): column for name, column in by_kind[:MOST_COLUMNS]}
    elif not data.image_shape:
        columns |= {f"column {j}": x for j, x in enumerate(data.X.T[:MOST_COLUMNS])}
    return {name: tuple(map(_as_text, pd.Series(column))) for name, column in columns.items()}


@remembered
def pictures_of(data: Dataset) -> Array | None:
    """The rows as pictures (rows, *image_shape), from 0 (black) to 255. Ink is dark on white."""
    if data.image_shape is None:
        return None
    some = data.X[:: len(data) // 50 + 1]
    low, span = some.min(), np.ptp(some) or 1
    grey = ((data.X - low) * (255 / span)).clip(0, 255).astype(np.uint8)
    ink = len(data.image_shape) == 2 and some.mean() < low + span / 2
    return (255 - grey if ink else grey).reshape(-1, *data.image_shape)


def neighbors_of(scene: Scene) -> Array:
    """The rows that are each row's neighbours, nearest first, filled up with −1."""
    try:
        graph = shared_graph(scene)
    except Refusal:
        return np.empty((len(scene.data), 0), dtype=int)
    counts = np.diff(graph.lengths.indptr)
    filled = np.arange(counts.max()) < counts[:, None]  # a row for each point, as long as the most
    lengths, rows = np.full(filled.shape, np.inf), np.full(filled.shape, -1)
    lengths[filled] = graph.lengths.data
    rows[filled] = point_rows(scene.data)[graph.lengths.indices]
    nearest = np.argsort(lengths, axis=1, kind="stable")[:, :MOST_NEIGHBORS]
    return np.take_along_axis(rows, nearest, axis=1)[graph.index]


def _as_text(value: Any) -> str:
    if pd.isna(value) is True:
        return MISSING
    return f"{value:.6g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")
