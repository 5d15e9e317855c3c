"""The largest eigenvalues of a symmetric operator, by scipy's `eigsh`, with its gaps closed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from inspect import signature

import numpy as np
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from ..checks import Array, Refusal

Operator = Callable[[Array], Array]  # multiplies a matrix by a vector, or by each column
RANGE = 1e-4  # an eigenvalue below this share of the largest is blurred by the largest's rounding
TIGHT, LOOSE = 1e-10, 1e-2  # tolerances: for an answer, and for a look at what is left
SHIFT = 1e-2  # added to every eigenvalue, in units of the operator's size
SEEDED = {"rng": 0} if "rng" in signature(eigsh).parameters else {}  # older scipy seeds itself


def is_small(n: int, d: int) -> bool:
    """Whether a full decomposition is as quick as an iteration."""
    return n <= 100 + 10 * d


def largest(
    multiply: Operator,
    known: Array,
    d: int,
    restarts: int = 1000,
    noise: Callable[[Array], Array | float] = lambda v: 0.0,
) -> tuple[Array, Array]:
    """The d largest eigenvalues, falling, and vectors (n × d) orthogonal to `known` (n × c).

    Each run gets at most `restarts` rounds. Both are zero where an eigenvalue is not above
    `noise(v)`, its own rounding error.

    One run of `eigsh` can miss a copy of a repeated eigenvalue, as a square grid has, and blurs
    those far below the first. So we set aside what is sure, and look again at what is left.
    """
    values, V = np.empty(0), np.empty((len(known), 0))
    run = partial(_eigsh, multiply, np.random.default_rng(0), restarts)
    for _ in range(d):  # each round settles at least one
        new, U = run(np.hstack([known, V]), max(1, d - len(values)), TIGHT)
        sure = new > RANGE * abs(new[0])
        values, V = np.append(values, new[sure]), np.hstack([V, U[:, sure]])
        best = np.argsort(-values, kind="stable")[:d]
        values, V, last, gap = values[best], V[:, best], 0.0, 1.0
        if len(values) == d:  # only a missed copy of a value above the last would change anything
            last = values[-1] * (1 + TIGHT)
            if is_small(len(V), d) or values[0] <= last:
                return values, V
            gap = min(10, values[values > last][-1] / values[-1] - 1)
        (top,), u = run(np.hstack([known, V]), 1, LOOSE * gap)
        if top <= max(last, noise(u[:, 0]) if len(values) < d else 0):
            break
    return padded(values, V, d)


def padded(values: Array, V: Array, d: int) -> tuple[Array, Array]:
    """Make up d eigenvalues and eigenvectors with zeros."""
    zeros = np.zeros((len(V), d - len(values)))
    return np.append(values, zeros[0]), np.hstack([V, zeros])


def without(U: Array, V: Array) -> Array:
    """V, less its parts along the orthonormal columns of U."""
    return V - U.dot(U.T.dot(V))


def _eigsh(
    multiply: Operator, rng: np.random.Generator, restarts: int, U: Array, d: int, tol: float
) -> tuple[Array, Array]:
    """One run from a fresh start, among the vectors that are orthogonal to the columns of U."""
    n, U = len(U), np.asfortranarray(U)
    if is_small(n, d + U.shape[1]):
        others = np.linalg.qr(U, mode="complete")[0][:, U.shape[1] :]
        values, V = np.linalg.eigh(others.T @ multiply(others))
        return values[: -d - 1 : -1], others @ V[:, : -d - 1 : -1]
    # eigsh judges each error against its own eigenvalue. Scaled and shifted, none is near zero.
    size = 0.0

    def scaled(v: Array) -> Array:
        nonlocal size
        image = without(U, multiply(without(U, v)))
        size = size or np.abs(image).max() / np.abs(v).max() or 1.0  # set by the first product
        return image / size + SHIFT * v

    M = LinearOperator((n, n), scaled, dtype=float)
    options = {"which": "LA", "v0": rng.random(n) - 0.5, **SEEDED}
    # A small basis is quickest where the eigenvalues lie far apart, and a large one elsewhere.
    tighter = tol if tol > TIGHT else tol / 100  # as close eigenvalues magnify the error
    for ncv, most, goal in (4 * d + 1, 8, tol), (2 * d + 30, restarts, tighter):
        with suppress(ArpackError):
            values, V = eigsh(M, d, ncv=ncv, maxiter=most, tol=goal, **options)
            return (values[::-1] - SHIFT) * size, without(U, V[:, ::-1])
    raise Refusal(
        "The eigenvalues that are asked for lie too close to the next to be told apart. "
        "Try another d, or larger neighbourhoods."
    )
