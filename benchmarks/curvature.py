"""What the curvature-aware graph gains and costs: python -m benchmarks.curvature [TABLE ...]"""

import argparse
import time
import timeit
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates
from sklearn.datasets import load_sample_image
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import manifold_lab as ml
from manifold_lab.checks import Array

FIRST_SEED = 1000  # the constants were chosen on seeds below 50, and on other folds and spirals
SIZES = (800, 1000, 1200)
KS = (8, 12, 16, 24, 48)
SMALL_KS = (5, 6, 7, 8, 10, 12)  # the best plain K is sought among these too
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


def windows(
    photograph: str, blur: float, corner: Sequence[float], n: int, seed: int, turn: float = 0.0
) -> ml.Dataset:
    """Windows on a region of 100 × 60 pixels; or of 30 × 20, if they also turn by up to `turn`."""
    image = gaussian_filter(load_sample_image(f"{photograph}.jpg").mean(axis=2), blur)
    truth = np.random.default_rng(seed).random((n, 3)) * ([30, 20, turn] if turn else [100, 60, 0])
    x, y, angle = truth.T[..., None]
    side = 2 * np.arange(20) - 19
    z = (side + 1j * side[:, None]).ravel() * np.exp(1j * angle) + x + 1j * y
    X = map_coordinates(image, [z.imag + corner[1], z.real + corner[0]], order=1)
    return ml.Dataset(X, truth[:, 0], truth if turn else truth[:, :2], "Windows")


def graphs(X: Array, ks: Sequence[int]) -> Iterator[tuple[ml.Graph, ml.Graph]]:
    """The plain and the corrected graph at each K."""
    corrected = None
    for k in ks:
        plain = ml.knn_graph(X, k)
        corrected = ml.curvature_graph(plain, like=corrected)
        yield plain, corrected


def error(method: Callable[..., ml.Embedding], graph: ml.Graph, truth: Array) -> float:
    """The worst true coordinate's unexplained variance. A refusal counts as 1."""
    fit = "similarity" if method is ml.isomap else "affine"
    try:
        return ml.truth_error(method(graph, d=truth.shape[1]).Y, truth, fit)
    except ml.NeighborhoodError:
        return 1.0


def errors(method: Callable[..., ml.Embedding], data: ml.Dataset) -> tuple[Array, Array]:
    """The errors (K, 2) of both graphs at KS, and those of the plain one at SMALL_KS."""
    both = [[error(method, g, data.truth) for g in pair] for pair in graphs(data.X, KS)]
    small = [error(method, ml.knn_graph(data.X, k), data.truth) for k in SMALL_KS]
    return np.array(both), np.array(small)


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    """Start a Markdown table."""
    row(*cells)
    print("|---" * len(cells) + "|")


def arrows(pairs: Array, digits: int) -> list[str]:
    """Each figure without the correction, and with it."""
    return [" → ".join(f"{value:.{digits}f}" for value in pair) for pair in pairs]


def sheets(trials: int) -> None:
    """Samples unrolled, of `trials` for each of three sheets."""
    header("Method", "Noise", "Best plain K", *(f"K = {k}" for k in KS))
    for method, noise in [
        (ml.isomap, 0), (ml.isomap, 0.25), (ml.isomap, 0.5), (ml.lle, 0), (ml.ltsa, 0.1),
        (ml.modified_lle, 0),
    ]:
        found = [
            errors(method, sheet(SIZES[trial % 3], noise, FIRST_SEED + trial))
            for sheet, trial in product(SHEETS.values(), range(trials))
        ]
        both, small = (np.sum(np.less(part, 0.05), axis=0) for part in zip(*found, strict=True))
        best = f"{small.max()} at K = {SMALL_KS[small.argmax()]}"
        row(f"`{method.__name__}`", noise, best, *arrows(both, 0))


def pictures(trials: int) -> None:
    """Isomap's median error after an affine map, on 2 × `trials` samples a row."""
    rng, seeds = np.random.default_rng(FIRST_SEED), range(FIRST_SEED, FIRST_SEED + 2 * trials)

    def anywhere(photograph: str, turn: float, seed: int) -> ml.Dataset:
        blur, corner = rng.uniform(1.5, 4), rng.uniform([70, 70], [460, 290])
        return windows(photograph, blur, corner, int(rng.integers(700, 1400)), seed, turn)

    header("Pictures", "Best plain K", *(f"K = {k}" for k in KS), "Within 2 ×", "Worst loss")
    for name, make in {
        "`moving_window`": partial(ml.moving_window, 1000, 0),
        "Temple, anywhere": partial(anywhere, "china", 0),
        "Flower, anywhere": partial(anywhere, "flower", 0),
        "Temple, also turning": partial(anywhere, "china", 1.5),
    }.items():
        found = [errors(partial(ml.isomap), make(seed)) for seed in seeds]  # so the fit is affine
        both, small = map(np.array, zip(*found, strict=True))
        best = np.minimum(both[..., 0].min(axis=1), small.min(axis=1))
        plain, corrected = both[:, : KS.index(24) + 1].T
        within = f"{np.sum(corrected.max(axis=0) <= 2 * best)} of {len(seeds)}"
        loss = f"{np.max(corrected - plain):.2f}"
        row(name, f"{np.median(best):.2f}", *arrows(np.median(both, axis=0), 2), within, loss)


def usps(trials: int) -> None:
    """Accuracy on the first 3,000 digits: d = 10, a 5-neighbour classifier, 10 folds."""
    try:
        data = ml.usps()
    except ml.DataUnavailable as reason:
        print(f"Skipped. {reason}")
        return
    ks = (5, 11, 25)
    header("", *(f"K = {k}" for k in ks))
    pairs = list(graphs(data.X[:3000], ks))
    score = partial(cross_val_score, KNeighborsClassifier(5), y=data.color[:3000], cv=10)
    for method in ml.lle, ml.laplacian_eigenmaps:
        found = [[score(method(graph, d=10).Y).mean() for graph in pair] for pair in pairs]
        row(f"`{method.__name__}`", *arrows(np.array(found), 3))


def speed(trials: int) -> None:
    """The least processor time of `trials`, in ms, at K = 12."""
    rng = np.random.default_rng(FIRST_SEED)
    noise, turn = rng.normal(size=(2000, 1000)), np.linalg.qr(rng.normal(size=(1000, 3)))[0]
    header("Data", "Plain graph", "Curvature graph", "With `like=`")
    for name, X in {
        "Roll, 1,000 × 3": ml.swiss_roll().X,
        "`moving_window`, 1,000 × 400": ml.moving_window().X,
        "Noisy roll, 2,000 × 1,000": ml.swiss_roll(2000).X @ turn.T + 0.01 * noise,
        "Noise, 2,000 × 1,000": noise,
    }.items():
        again = partial(ml.curvature_graph, like=ml.curvature_graph(X))
        steps = ml.knn_graph, ml.curvature_graph, again
        timers = [timeit.Timer(partial(step, X), timer=time.process_time) for step in steps]
        row(name, *(f"{1000 * min(timer.repeat(trials, 1)):.0f}" for timer in timers))


def print_tables(printers: list[Callable[[int], None]], trials: int) -> None:
    """Print the tables that the command line asks for, or all."""
    tables = {table.__name__: table for table in printers}
    parser = argparse.ArgumentParser(description="Print the tables of the docs.")
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(tables))
    parser.add_argument("--trials", type=int, default=trials, help="samples of each kind")
    arguments = parser.parse_args()
    if arguments.trials < 1 or set(arguments.tables) - set(tables):
        parser.error(f"choose tables from {', '.join(tables)}, and at least 1 trial")
    warnings.simplefilter("ignore", ml.EmbeddingWarning)
    print(f"trials = {arguments.trials}. An arrow reads: plain graph → curvature graph.")
    for name in arguments.tables or tables:
        print(f"\n{tables[name].__doc__}\n")
        tables[name](arguments.trials)


if __name__ == "__main__":
    print_tables([sheets, pictures, usps, speed], trials=4)
