"""Draw matrices, and data whose rows are pictures."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike
from scipy import sparse

from ..checks import Array
from ..datasets.dataset import Dataset
from .cloud import Cloud, inches
from .style import FAINT, INK

CELLS = 110  # along the side of a drawn sparse matrix: few enough that a lone entry can be seen


def draw_matrix(ax: Axes, M: Any, order: ArrayLike | None = None) -> None:
    """Draw a square matrix with its rows and columns in the given order.

    Red is positive and blue negative; a dense matrix with no negative entry runs from dark (0) to
    light, and infinity is grey. In a large sparse matrix each cell shows its largest entry.
    """
    n = M.shape[0]
    order = np.arange(n) if order is None else np.asarray(order)
    if sparse.issparse(M):
        entries, side = sparse.coo_array(M), min(n, CELLS)
        i, j = (np.argsort(order) * side // n)[np.stack(entries.coords)]
        high, low = np.zeros((2, side * side))
        np.maximum.at(high, i * side + j, entries.data)
        np.minimum.at(low, i * side + j, entries.data)
        image = np.where(high >= -low, high, low).reshape(side, side)
    else:
        some = order[np.linspace(0, n - 1, min(n, 250)).astype(int)]
        image = np.asarray(M, dtype=float)[np.ix_(some, some)]
    top = np.abs(image[np.isfinite(image)]).max() or 1
    if sparse.issparse(M):  # the faintest entry still shows
        shade = np.sign(image) * (0.3 + 0.7 * np.sqrt(np.abs(image) / top))
        rgba = colormaps["RdBu_r"](0.5 + shade / 2, bytes=True)
    elif image.min() < 0:
        rgba = colormaps["RdBu_r"](0.5 + image / top / 2, bytes=True)
    else:
        shade = np.ma.masked_invalid(image / top)
        rgba = colormaps["magma"].with_extremes(bad=FAINT)(shade, bytes=True)
    ax.imshow(rgba, interpolation="nearest", aspect="equal", extent=(0, n, n, 0))
    ax.set(xlim=(0, n), ylim=(n, 0))
    ax.set_axis_off()
    if n <= 8:
        for (i, j), value in np.ndenumerate(image):
            ink = INK if rgba[i, j, :3].mean() > 130 else "white"
            ax.text(j + 0.5, i + 0.5, f"{value:.2g}", ha="center", va="center", color=ink, size=9)


def grey_pictures(data: Dataset, rows: ArrayLike) -> Array:
    """The rows as pictures (count, height, width), from 0 (black) to 1. Ink is dark on white."""
    if data.image_shape is None:
        raise ValueError(f"The rows of {data.name} are not pictures: it has no image_shape.")
    some = data.X[:: len(data) // 50 + 1]
    low, span = some.min(), np.ptp(some) or 1
    grey = ((data.X[np.asarray(rows)] - low) / span).clip(0, 1).reshape(-1, *data.image_shape)
    return 1 - grey if some.mean() < low + span / 2 else grey


def draw_thumbnails(cloud: Cloud, data: Dataset, colors: Array) -> None:
    """Lay a grid over the cloud, and show in each cell the picture nearest to its centre."""
    ax = cloud.ax
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    height, width = grey_pictures(data, [0]).shape[1:]
    zoom = max(1, 24 // height)
    cell = np.array([width, height]) * zoom + 4
    grid = np.ceil(inches(ax) / np.clip(inches(ax)[1] / 13, 0.2, 0.4) * cell[1] / cell).astype(int)
    place = (cloud.xy - [left, top]) / [right - left, bottom - top] * grid
    rows = np.argsort(np.linalg.norm(place % 1 - 0.5, axis=1))
    rows = rows[((place[rows] >= 0) & (place[rows] < grid)).all(axis=1)]
    cells, first = np.unique(place[rows].astype(int), axis=0, return_index=True)
    sheet = np.zeros((grid[1], cell[1], grid[0], cell[0], 4))
    grey = grey_pictures(data, rows[first]).repeat(zoom, axis=1).repeat(zoom, axis=2)
    sheet[cells[:, 1], :, cells[:, 0]] = colors[rows[first], None, None]  # a frame in its colour
    sheet[cells[:, 1], 2:-2, cells[:, 0], 2:-2, :3] = grey[..., None]
    image = AxesImage(ax, interpolation="bilinear", extent=(left, right, bottom, top), zorder=4)
    image.set_data((255 * sheet).astype(np.uint8).reshape(*(grid * cell)[::-1], 4))
    ax.add_image(image)
