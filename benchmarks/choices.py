"""How often are K, d and the axes chosen well? Run `python -m benchmarks.choices [first seed]`."""

import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.stats import spearmanr

import manifold_lab as ml
from manifold_lab.checks import Array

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


def choosing_k(seeds: range) -> None:
    """Of the samples that some K unrolls, count those that the suggestion and K = 12 unroll."""
    print("| Sheet | Sites | Copies | Noise | Suggested K | Any K unrolls | Suggested | K = 12 |")
    print("|---" * 8 + "|")
    totals = np.zeros(3, dtype=int)
    for shape, sites, noise, width, (low, high) in [
        ("roll", 400, 0, 21, (1, 1)), ("roll", 600, 0, 21, (1, 1)), ("roll", 1000, 0, 21, (1, 1)),
        ("roll", 1000, 0.5, 21, (1, 1)), ("roll", 1000, 0.2, 10, (1, 1)),
        ("long roll", 1500, 0.1, 40, (1, 1)), ("S", 300, 0.2, 21, (1, 1)),
        ("pleats", 1000, 0.1, 21, (1, 1)), ("open tube", 300, 0.2, 21, (1, 1)),
        ("roll", 600, 0.02, 21, (5, 5)), ("arch", 120, 0.3, 30, (5, 20)),
        ("arch", 50, 0.02, 30, (40, 40)),
    ]:
        counts, suggested = np.zeros(3, dtype=int), []
        for seed in seeds if high == 1 else seeds[:10]:
            X, truth = sheet(shape, sites, noise, width, (low, high), seed=seed)
            suggested.append(ml.suggest_k(X))
            works, burst = unrolls(X, truth, suggested[-1]), (low + high) // 2
            others = range(3, 41) if burst == 1 else range(2 * burst, 11 * burst, burst // 2)
            possible = works or any(unrolls(X, truth, k) for k in others)
            counts += possible, works, unrolls(X, truth, 12)
        copies = low if low == high else f"{low} to {high}"
        _row(f"{shape}, {width} wide", sites, copies, noise, _span(suggested, 0), *counts)
        totals += counts
    _row("All", "", "", "", "", *totals)


def finding_d(seeds: range) -> None:
    """Count the estimates that round to the true dimension."""
    def roll(noise: float, extra: int = 0, *, seed: int) -> Array:
        X = np.pad(ml.swiss_roll(2000, seed=seed).X, [(0, 0), (0, extra)])
        return X + np.random.default_rng([seed, 1]).normal(0, noise, X.shape)

    def copied(sites: int, noise: float, copies: tuple[int, int], *, seed: int) -> Array:
        return sheet("roll", sites, noise, copies=copies, seed=seed)[0]

    def cube(d: int, *, seed: int) -> Array:
        return np.random.default_rng(seed).random((2000, d))

    cases: list[tuple[str, int, Callable[..., Array]]] = [
        *[("Flat torus in 20 dimensions", d, partial(torus, d)) for d in range(1, 7)],
        ("Roll, noise 0.25", 2, partial(roll, 0.25)),
        ("Roll, noise 0.5", 2, partial(roll, 0.5)),
        ("Roll, noise 0.25 in 20 dimensions", 2, partial(roll, 0.25, 17)),
        ("Roll, 1 to 5 exact copies", 2, partial(copied, 700, 0, (1, 5))),
        ("Roll, bursts of 20", 2, partial(copied, 100, 0.02, (20, 20))),
        *[("Cube", d, partial(cube, d)) for d in (3, 5)],
    ]
    print("| Data, about 2,000 points | d | Estimates | Right |\n" + "|---" * 4 + "|")
    for name, d, make in cases:
        estimates = np.array([ml.estimate_dimension(make(seed=seed)) for seed in seeds])
        _row(name, d, _span(list(estimates), 2), (estimates.round() == d).sum())


def choosing_axes(seeds: range) -> None:
    """Mean rank correlation of eigenmaps' axes with the length and the width of a sheet."""
    print("| Sheet | Length | Width: second axis | Chosen axis | Best of ten |")
    print("|---" * 5 + "|")
    for shape, n, width in [
        ("roll", 1000, 21), ("roll", 2000, 21), ("roll", 1000, 12), ("S", 1000, 8),
        ("open tube", 1000, 15),
    ]:
        rows = []
        for seed in seeds:
            X, truth = sheet(shape, n, 0, width, seed=seed)
            Y = ml.laplacian_eigenmaps(X, k=ml.suggest_k(X), d=10).Y
            along, across = np.abs(spearmanr(truth, Y)[0][:2, 2:])
            first, second = ml.independent_axes(Y)
            rows.append([along[first], across[1], across[second], across.max()])
        _row(f"{shape}, {width} wide, {n:,} points", *(f"{r:.2f}" for r in np.mean(rows, axis=0)))


def _span(values: list, decimals: int) -> str:
    return f"{min(values):.{decimals}f} to {max(values):.{decimals}f}"


def _row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    start = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    for table in choosing_k, finding_d, choosing_axes:
        print(f"\n{table.__name__}: 20 samples a row (10 where K is chosen for bursts)\n")
        table(range(start, start + 20))
