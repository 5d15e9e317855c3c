"""How often are K, d and the axes chosen well? python -m benchmarks.choices [TABLE ...]"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.stats import spearmanr

import manifold_lab as ml
from benchmarks.curvature import header, print_tables, row, windows
from manifold_lab.checks import Array

FIRST_SEED = 2000  # the constants were chosen on other seeds
CURVES: dict[str, Callable[[Array], Array]] = {  # cross-sections in the complex plane, u in [0, 1]
    "roll": lambda u: (t := 1.5 * np.pi * (1 + 2 * u)) * np.exp(1j * t),
    "long roll": lambda u: (t := np.pi * (1.5 + 4.5 * u)) * np.exp(1j * t),
    "S": lambda u: 3 * (np.sin(t := 3 * np.pi * (u - 0.5)) + 1j * np.sign(t) * (np.cos(t) - 1)),
    "pleats": lambda u: 24 * u + 9j * np.cos(4 * np.pi * u),
    "arch": lambda u: 10 * np.exp(1.3j * np.pi * u),
    "open tube": lambda u: 10 * np.exp(1.8j * np.pi * u),
}


def sheet(
    shape: str, sites: int, noise: float = 0.0, width: float = 21.0,
    copies: tuple[int, int] = (1, 1), *, seed: int,
) -> tuple[Array, Array]:
    """Points on a bent sheet, and their true coordinates. Each site is measured `copies` times."""
    rng = np.random.default_rng(seed)
    u, h = rng.random((2, sites)).repeat(rng.integers(*copies, sites, endpoint=True), axis=1)
    grid = np.linspace(0, 1, 2000)
    arc = np.interp(u, grid[1:], np.abs(np.diff(CURVES[shape](grid))).cumsum())
    z = CURVES[shape](u)
    X = np.column_stack([z.real, width * h, z.imag])
    return X + noise * rng.normal(size=X.shape), np.column_stack([arc, width * h])


def torus(d: int, n: int = 2000, noise: float = 0.0, *, seed: int) -> Array:
    """A product of d circles, turned at random in 20 dimensions."""
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, 2 * np.pi, (n, d))
    turn = np.linalg.qr(rng.normal(size=(20, 2 * d)))[0]
    return np.hstack([np.cos(angles), np.sin(angles)]) @ turn.T + noise * rng.normal(size=(n, 20))


def unrolls(X: Array, truth: Array, k: int) -> bool:
    """Whether plain Isomap leaves less than 5% of each true coordinate's variance."""
    graph = ml.knn_graph(X, k)
    error = partial(ml.truth_error, truth=truth, fit="similarity")
    if graph.n_pieces > 1 or error(ml.landmark_isomap(graph, landmarks=16).Y) > 0.25:
        return False  # far from it, as the quick version shows
    return error(ml.isomap(graph).Y) < 0.05


def k(trials: int) -> None:
    """Of the samples that some K unrolls, count those that the suggestion and K = 12 unroll."""
    header("Sheet", "Sites", "Copies", "Noise", "Suggested K", "Any K", "Suggested", "K = 12")
    totals = np.zeros(3, dtype=int)
    for shape, sites, noise, width, (low, high) in [
        ("roll", 400, 0, 21, (1, 1)), ("roll", 600, 0, 21, (1, 1)), ("roll", 1000, 0, 21, (1, 1)),
        ("roll", 1000, 0.5, 21, (1, 1)), ("roll", 1000, 0.2, 10, (1, 1)),
        ("long roll", 1500, 0.1, 40, (1, 1)), ("S", 300, 0.2, 21, (1, 1)),
        ("pleats", 1000, 0.1, 21, (1, 1)), ("open tube", 300, 0.2, 21, (1, 1)),
        ("roll", 600, 0.02, 21, (5, 5)), ("arch", 120, 0.3, 30, (5, 20)),
    ]:
        counts, suggested = np.zeros(3, dtype=int), []
        for seed in range(FIRST_SEED, FIRST_SEED + trials):
            X, truth = sheet(shape, sites, noise, width, (low, high), seed=seed)
            suggested.append(ml.suggest_k(X))
            works, burst = unrolls(X, truth, suggested[-1]), (low + high) // 2
            others = range(3, 41) if burst == 1 else range(2 * burst, 11 * burst, burst // 2)
            possible = works or any(unrolls(X, truth, k) for k in others)
            counts += possible, works, unrolls(X, truth, 12)
        copies = low if low == high else f"{low} to {high}"
        row(f"{shape}, {width} wide", sites, copies, noise, _span(suggested, 0), *counts)
        totals += counts
    row("All", "", "", "", "", *totals)


def dimension(trials: int) -> None:
    """Count the estimates that round to the dimension, and the suggestions of the axes needed."""
    def roll(noise: float, extra: int = 0, *, seed: int) -> Array:
        X = np.pad(ml.swiss_roll(2000, seed=seed).X, [(0, 0), (0, extra)])
        return X + np.random.default_rng([seed, 1]).normal(0, noise, X.shape)

    def copied(sites: int, noise: float, copies: tuple[int, int], *, seed: int) -> Array:
        return sheet("S", sites, noise, copies=copies, seed=seed)[0]

    def cube(d: int, *, seed: int) -> Array:
        return np.random.default_rng(seed).random((2000, d))

    def pictures(turn: float, *, seed: int) -> Array:
        return windows("china", 2, (300, 200) if turn else (140, 160), 1000, seed, turn).X

    cases: list[tuple[str, int, int, Callable[..., Array]]] = [
        *[("Flat torus in 20 dimensions", d, 2 * d, partial(torus, d)) for d in (1, 2, 4)],
        ("Roll, noise 0.5", 2, 2, partial(roll, 0.5)),
        ("Roll, noise 0.25 in 20 dimensions", 2, 2, partial(roll, 0.25, 17)),
        ("S, 100 bursts of 20", 2, 2, partial(copied, 100, 0.02, (20, 20))),
        *[("Cube", d, d, partial(cube, d)) for d in (3, 5)],
        ("Windows on a photograph", 2, 2, partial(pictures, 0)),
        ("The same, also turning", 3, 3, partial(pictures, 1.5)),
    ]
    header("Data", "Dimension", "Estimates", "Right", "Axes needed", "`suggest_d`", "Right")
    for name, d, needed, make in cases:
        samples = [make(seed=FIRST_SEED + trial) for trial in range(trials)]
        estimates = [ml.estimate_dimension(X) for X in samples]
        ds = [ml.suggest_d(X[:1000]) for X in samples]
        right = np.sum(np.round(estimates) == d)
        row(name, d, _span(estimates, 2), right, needed, _span(ds, 0), ds.count(needed))


def axes(trials: int) -> None:
    """Mean rank correlation of eigenmaps' axes with the length and the width of a sheet."""
    header("Sheet", "Length", "Width: second axis", "Chosen axis", "Best of ten")
    for shape, n, width in [
        ("roll", 1000, 21), ("roll", 2000, 21), ("roll", 1000, 12), ("S", 1000, 8),
        ("open tube", 1000, 15),
    ]:
        rows = []
        for seed in range(FIRST_SEED, FIRST_SEED + trials):
            X, truth = sheet(shape, n, 0, width, seed=seed)
            Y = ml.laplacian_eigenmaps(X, k=ml.suggest_k(X), d=10).Y
            along, across = np.abs(spearmanr(truth, Y)[0][:2, 2:])
            first, second = ml.independent_axes(Y)
            rows.append([along[first], across[1], across[second], across.max()])
        row(f"{shape}, {width} wide, {n:,} points", *(f"{r:.2f}" for r in np.mean(rows, axis=0)))


def _span(values: list, decimals: int) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):.{decimals}f}" for end in (min, max)))


if __name__ == "__main__":
    print_tables([k, dimension, axes], trials=5)
