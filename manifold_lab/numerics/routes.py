"""Closed groups of a directed graph."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..checks import Array
from .batches import groups


def closed_groups(W: sparse.sparray) -> list[Array]:
    """The groups of points whose rows of W refer to no point outside the group."""
    count, labels = connected_components(W, connection="strong")
    if count == 1:
        return [np.arange(len(labels))]
    i, j = labels[np.stack(W.tocoo().coords)]
    closed = np.flatnonzero(np.bincount(i[i != j], minlength=count) == 0)
    members = groups(labels)
    return [members[label] for label in closed]
