"""What the curvature-aware graph gains and costs: python -m benchmarks.curvature [TABLE ...]"""

import argparse
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np
from sklearn.manifold import trustworthiness
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import manifold_lab as ml
from manifold_lab.checks import Array

FIRST_SEED = 1000  # the constants were chosen on seeds below 50, and on other folds and spirals
SIZES = (800, 1000, 1200)
Sheet = Callable[[int, float, int], ml.Dataset]


def bent_sheet(bend: Callable[[Array], Array], n: int, noise: float, seed: int) -> ml.Dataset:
    """An evenly sampled sheet of 90 × 20, whose long side turns by bend(s) per unit of length."""
    rng, s = np.random.default_rng(seed), np.arange(0, 90.01, 0.01)
    profile = 0.01 * np.cumsum(np.exp(0.01j * np.cumsum(bend(s))))
    truth = rng.random((n, 2)) * [90, 20]
    place = np.interp(truth[:, 0], s, profile)
    X = np.column_stack([place.real, truth[:, 1], place.imag]) + noise * rng.normal(size=(n, 3))
    return ml.Dataset(X, truth[:, 0], truth, "Bent sheet")


def involute(s: Array) -> Array:
    """A spiral whose turns are exactly 6 apart."""
    return 1 / np.sqrt(16 + 6 * s / np.pi)


def folds(s: Array) -> Array:
    """Four flat layers, 6 apart, joined by half circles."""
    layer, along = np.divmod(s, 15.5 + 3 * np.pi)
    return (along > 15.5) * (-1) ** layer / 3


SHEETS: dict[str, Sheet] = {
    "roll": ml.swiss_roll,
    "spiral": partial(bent_sheet, involute),
    "folds": partial(bent_sheet, folds),
}


def graphs(X: Array, ks: Sequence[int]) -> Iterator[tuple[int, tuple[ml.Graph, ml.Graph]]]:
    """The plain and the corrected graph at each K."""
    corrected = None
    for k in ks:
        plain = ml.knn_graph(X, k)
        corrected = ml.curvature_graph(plain, like=corrected)
        yield k, (plain, corrected)


def error(method: Callable[..., ml.Embedding], graph: ml.Graph, truth: Array) -> float:
    """The worst true coordinate's unexplained variance. A refusal counts as 1."""
    fit = "similarity" if method is ml.isomap else "affine"
    try:
        return ml.truth_error(method(graph).Y, truth, fit)
    except ml.NeighborhoodError:
        return 1.0


def show(title: str, ks: Sequence[int], rows: dict[str, list[str]]) -> None:
    """Print a Markdown table with a column for each K."""
    print(f"\n{title}\n\n| | " + " | ".join(f"K = {k}" for k in ks) + " |")
    print("|---" * (len(ks) + 1) + "|")
    for name, cells in rows.items():
        print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


def pair(values: Sequence[float] | Array, digits: int = 3) -> str:
    """A figure without the correction, and with it."""
    return " → ".join(f"{value:.{digits}f}" for value in values)


def unrolling(trials: int) -> None:
    """How often each method unrolls each sheet."""
    for method, noises, ks in [
        (ml.isomap, (0, 0.25, 0.5), (8, 12, 16, 24, 48)),
        (ml.ltsa, (0, 0.1), (12, 24, 48)),
        (ml.modified_lle, (0,), (12, 24, 48)),
    ]:
        rows, total = {}, np.zeros(2, dtype=int)
        for (name, sheet), noise in product(SHEETS.items(), noises):
            wins = np.zeros((len(ks), 2), dtype=int)
            for trial in range(trials):
                data = sheet(SIZES[trial % 3], noise, FIRST_SEED + trial)
                wins += [
                    [error(method, graph, data.truth) < 0.05 for graph in both]
                    for _, both in graphs(data.X, ks)
                ]
            rows[f"{name}, noise {noise}"] = [pair(cell, 0) for cell in wins]
            total += wins.sum(axis=0)
        overall = f"{pair(total, 0)} of {trials * len(rows) * len(ks)}"
        show(f"{method.__name__}: unrolled of {trials}; in all {overall}", ks, rows)


def roll(trials: int) -> None:
    """Plain LLE and eigenmaps against K."""
    ks, scores = (8, 12, 24, 48), defaultdict(list)
    for trial in range(trials):
        data = ml.swiss_roll(1000, seed=FIRST_SEED + trial)
        for k, both in graphs(data.X, ks):
            scores["LLE", k].append([error(ml.lle, graph, data.truth) for graph in both])
            gentle = partial(ml.lle, reg=1e-6)
            scores["LLE, reg = 1e-6", k].append([error(gentle, g, data.truth) for g in both])
            scores["Eigenmaps, long side only", k].append(
                [error(ml.laplacian_eigenmaps, graph, data.truth[:, :1]) for graph in both]
            )
    rows = {name: [pair(np.median(scores[name, k], axis=0)) for k in ks] for name, _ in scores}
    show(f"Roll: median unexplained variance over {trials} samples", ks, rows)


def sphere(trials: int) -> None:
    """Trustworthiness and curvature on the punctured sphere, whose grid is the same every time."""
    ks, X, rows = (8, 12, 24, 48), ml.punctured_sphere(1000).X, defaultdict(list)
    for _, both in graphs(X, ks):
        for method in ml.isomap, ml.lle, ml.laplacian_eigenmaps, ml.ltsa:
            scores = [trustworthiness(X, method(graph).Y, n_neighbors=12) for graph in both]
            rows[method.__name__].append(pair(scores))
    show("Punctured sphere: trustworthiness at 12 neighbours", ks, rows)
    rows = defaultdict(list)
    for (name, points), k in product([("unit sphere", X), ("roll", ml.swiss_roll().X)], ks):
        rows[name].append(f"{np.median(ml.curvature_graph(points, k).curvature):.4f}")
    show("Median Gaussian curvature", ks, rows)


def usps(trials: int) -> None:
    """Accuracy of a classifier on the embedded digits."""
    try:
        data = ml.usps()
    except ml.DataUnavailable as reason:
        print(f"\nUSPS is skipped. {reason}")
        return
    ks, rows = (5, 11, 25), defaultdict(list)
    for _, both in graphs(data.X, ks):
        rows["neighbours a point"].append(pair([g.lengths.nnz / len(g) for g in both], 1))
        for method in ml.lle, ml.laplacian_eigenmaps:
            folded = [
                cross_val_score(KNeighborsClassifier(5), method(graph, d=10).Y, data.color, cv=10)
                for graph in both
            ]
            rows[method.__name__].append(pair(np.mean(folded, axis=1)))
    show("USPS: accuracy at d = 10, 5 neighbours, 10 folds", ks, rows)


def speed(trials: int) -> None:
    """The processor time of each step."""
    ks, rows = (12, 48), defaultdict(list)
    for data, k in product([ml.swiss_roll(1000), ml.moving_disk(1000)], ks):
        like = ml.curvature_graph(data.X)
        for name, step in {
            "plain graph": partial(ml.knn_graph, data.X, k),
            "curvature graph": partial(ml.curvature_graph, data.X, k),
            "curvature graph, like=": partial(ml.curvature_graph, data.X, k, like=like),
        }.items():
            times = []
            for _ in range(trials):
                start = time.process_time()
                step()
                times.append(time.process_time() - start)
            rows[f"{data.name}: {name}"].append(f"{1000 * min(times):.0f}")
    show(f"Processor time in ms, N = 1,000, best of {trials}", ks, rows)


def main() -> None:
    """Print the tables that are asked for, or all."""
    tables = {table.__name__: table for table in (unrolling, roll, sphere, usps, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(tables))
    parser.add_argument("--trials", type=int, default=6, help="samples for each cell")
    arguments = parser.parse_args()
    if arguments.trials < 1 or set(arguments.tables) - set(tables):
        parser.error(f"choose tables from {', '.join(tables)}, and at least 1 trial")
    warnings.simplefilter("ignore", ml.EmbeddingWarning)
    print("Each cell: plain graph → curvature-aware graph.")
    for name in arguments.tables or tables:
        tables[name](arguments.trials)


if __name__ == "__main__":
    main()
