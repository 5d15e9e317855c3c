"""The largest eigenvalues of a symmetric operator, by scipy's `eigsh`, with its gaps closed."""

from collections.abc import Callable
from functools import partial
from inspect import signature

import numpy as np
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

from ..checks import Array, Refusal

Operator = Callable[[Array], Array]  # multiplies a matrix by a vector, or by each column
RANGE = 1e-4  # an eigenvalue below this share of the largest is blurred by the largest's rounding
TIGHT, LOOSE = 1e-12, 1e-2  # tolerances: for an answer, and for a look at what is left
SEEDED = {"rng": 0} if "rng" in signature(eigsh).parameters else {}  # older scipy seeds itself


def is_small(n: int, d: int) -> bool:
    """Whether a full decomposition is as quick as an iteration."""
    return n <= 100 + 10 * d


def largest(
    multiply: Operator,
    known: Array,
    d: int,
    *,
    noise: Callable[[Array], float] = lambda v: 0.0,
    spare: int = 8,
    restarts: int = 1000,
) -> tuple[Array, Array]:
    """The d largest eigenvalues, falling, and vectors (n × d) orthogonal to `known` (n × c).

    Both are zero where an eigenvalue is not above `noise(v)`, its own rounding error.
    One run of `eigsh` can miss a copy of a repeated eigenvalue, as a square grid has, and blurs
    those far below the first. So we set aside what is sure, and look again at what is left.
    """
    n = len(known)
    values, V = np.empty(0), np.empty((n, 0))
    run = partial(_eigsh, multiply, np.random.default_rng(0), spare, restarts)
    while True:
        new, U = run(np.c_[known, V], max(1, d - len(values)), TIGHT)
        sure = new > RANGE * abs(new[0])
        values, V = np.r_[values, new[sure]], np.c_[V, U[:, sure]]
        best = np.argsort(-values, kind="stable")[:d]
        values, V = values[best], V[:, best]
        last, tolerance = 0.0, LOOSE
        if len(values) == d:  # only a missed copy of a value above the last would change anything
            last = values[-1] * (1 + 100 * TIGHT)
            if is_small(n, d) or values[0] <= last:
                return values, V
            tolerance *= min(1, values[values > last][-1] / values[-1] - 1)
        (top,), u = run(np.c_[known, V], 1, tolerance)
        if not sure.any() or top <= last or top <= noise(u[:, 0]):
            return np.pad(values, (0, d - len(values))), np.pad(V, [(0, 0), (0, d - len(values))])


def without(U: Array, V: Array) -> Array:
    """V, less its parts along the orthonormal columns of U."""
    return V - U.dot(U.T.dot(V))


def _eigsh(
    multiply: Operator,
    rng: np.random.Generator,
    spare: int,
    restarts: int,
    known: Array,
    d: int,
    tol: float,
) -> tuple[Array, Array]:
    """One run, among the vectors that are orthogonal to `known`."""
    n, known = len(known), np.asfortranarray(known)

    def rest(V: Array) -> Array:
        return without(known, multiply(without(known, V)))

    if is_small(n, d + known.shape[1]):
        values, V = np.linalg.eigh(rest(np.eye(n)))
        return values[: -d - 1 : -1], V[:, : -d - 1 : -1]
    # eigsh judges each error against its own eigenvalue. Scaled and shifted, none is near zero.
    start = rng.normal(size=n)
    size = np.abs(rest(start)).max() or 1.0
    M = LinearOperator((n, n), lambda v: rest(v) / size + v / 100, dtype=float)
    try:
        values, V = eigsh(
            M, d, which="LA", v0=start, ncv=2 * d + spare, tol=tol, maxiter=restarts, **SEEDED
        )
    except ArpackError:
        raise Refusal(
            "The eigenvalues that are asked for lie too close to the next to be told apart. "
            "Try another d, or larger neighbourhoods."
        ) from None
    return (values[::-1] - 1 / 100) * size, without(known, V[:, ::-1])
