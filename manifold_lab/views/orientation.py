"""Which way the data lies, so that every picture of it can face the same way."""

import numpy as np

from ..checks import Array
from ..datasets.dataset import Dataset
from ..methods.pca import principal_components
from ..numerics.batches import centred_and_scaled
from .cache import remembered
from .results import point_rows

IMPORTANCE = [2, 1, 1]  # of the three directions: left and right matter most
BENDS = [0, 0.3, 0.3]  # how much of the next directions each borrows, to break a tie


@remembered
def reference(data: Dataset) -> Array:
    """Three fixed directions to turn pictures towards: the truth's, or else PCA's.

    Powers of the first are mixed into the others, so that an arch also knows which way is up.
    """
    R = principal_components(data.X, 3).Y if data.truth is None else data.truth[:, :3]
    R = centred_and_scaled(R[:, R.any(axis=0)] if R.any() else R)
    Q, upper = np.linalg.qr(np.column_stack([np.ones(len(R)), R, R[:, :1] ** [2, 3, 4, 5]]))
    Q = np.pad((Q * np.sign(upper.diagonal()))[:, 1:], [(0, 0), (0, 5)])  # tiny data has too few
    return Q[:, :3] * IMPORTANCE + (Q[:, 1:4] + Q[:, 2:5] / 3) * BENDS


@remembered
def order_of(data: Dataset) -> Array:
    """A graph's points, sorted along the surface; by colour first if the truth is not known."""
    keys = [reference(data)[:, 0]]
    if data.truth is None and data.color is not None:
        keys.append(data.color.astype(str) if data.color.dtype == object else data.color)
    return np.lexsort([key[point_rows(data)] for key in keys])


def facing(Y: Array, data: Dataset, rotate: bool) -> Array:
    """The matrix that mirrors Y, and perhaps rotates it, so that it does not flip as K moves."""
    overlap = Y.T @ reference(data)[:, np.arange(Y.shape[1]) % 3]
    if not rotate:
        return np.diag(np.where(overlap.diagonal() < 0, -1, 1))
    U, _, Vt = np.linalg.svd(overlap)
    return U @ Vt
