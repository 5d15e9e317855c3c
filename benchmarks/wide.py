"""Time every feature on small, large and awkward inputs, and measure the memory of large ones.

python -m benchmarks.wide [WORD ...]     only the cells whose table, row and column hold every word
"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import cache, partial

import numpy as np

import manifold_lab as ml
from manifold_lab.checks import Array

from . import inputs
from .inputs import chosen, number, print_table

Work = Callable[[], object]
DATA = {
    "Sheet, 200 × 3": partial(inputs.sheet, n=200),
    "Sheet, 10,000 × 3": partial(inputs.sheet, n=10_000),
    "Sheet, 100,000 × 3": partial(inputs.sheet, n=100_000),
    "Noisy sheet, 2,000 × 1,000": partial(inputs.sheet, n=2000, m=1000, noise=0.02),
    "Outlier, 5,000 × 100": partial(inputs.outlier, n=5000, m=100),
    "Clumps, 3,000 × 30": partial(inputs.clumps, n=3000, m=30),
    "Noise, 3,000 × 50": partial(inputs.noise, n=3000, m=50),
    "USPS, 9,298 × 256": lambda rng: ml.usps().X,
}
METHODS = [name for name in ml.METHODS if name != "tsne"]  # which new_methods.py races
LARGE = [("lle", 100_000), ("laplacian_eigenmaps", 100_000), ("ltsa", 100_000)]
LARGE += [("landmark_isomap", 100_000), ("isomap", 10_000)]


def milliseconds(work: Work) -> float:
    """The least time that the work takes, in up to five runs or half a second."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 500:
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def features_of(X: Array) -> dict[str, Callable[[], Work]]:
    """For each feature, what prepares the work that is to be timed."""
    graph = cache(lambda: ml.knn_graph(X))
    fit = cache(lambda: ml.landmark_isomap(graph()))
    steps = ["knn_graph", "curvature_graph", *METHODS, "suggest_k", "suggest_d"]
    return {name: partial(partial, getattr(ml, name), X) for name in steps} | {
        "estimate_dimension": lambda: partial(ml.estimate_dimension, X),
        "radius_graph": lambda: partial(ml.radius_graph, X, graph().reach),
        "transform": lambda: partial(fit().transform, (X[:1000] * 9 + X[-1]) / 10),
        "neighbors_kept": lambda: partial(ml.neighbors_kept, graph(), fit().Y),
        "distortion": lambda: partial(ml.distortion, graph(), fit().Y),
    }


def features(words: list[str]) -> None:
    cells = {}
    for column, make in DATA.items():
        try:
            X = make(np.random.default_rng(0))
        except ml.DataUnavailable:
            continue
        for name, prepare in features_of(X).items():
            if chosen(words, "features", name, column):
                try:
                    cell = number(milliseconds(prepare()))
                except ml.Refusal:
                    cell = "–"
                cells[f"`{name}`", column] = cell
                print(f"{name}, {column}: {cell}", file=sys.stderr, flush=True)
    print_table("ms", cells)


def growth(words: list[str]) -> None:
    rng, cells = np.random.default_rng(0), {}
    roll, wide = ml.swiss_roll(1000).X, inputs.sheet(rng, 2000, 1000)
    small, large, noise = inputs.sheet(rng, 5000), inputs.sheet(rng, 50_000), inputs.noise
    pairs = {
        "`isomap` on 1,000 points, K = 12 to 48": [partial(ml.isomap, roll, k) for k in (12, 48)],
        "`knn_graph` to `curvature_graph`, on 2,000 × 1,000": [
            partial(build, wide) for build in (ml.knn_graph, ml.curvature_graph)
        ],
        "`laplacian_eigenmaps` on noise, 1,000 × 50 to 10,000 × 50": [
            partial(ml.laplacian_eigenmaps, noise(rng, n, 50)) for n in (1000, 10_000)
        ],
    } | {
        f"`{f.__name__}`, 5,000 to 50,000 points": [partial(f, small), partial(f, large)]
        for f in (ml.lle, ml.laplacian_eigenmaps, ml.ltsa)
    }
    for name, works in pairs.items():
        if chosen(words, "growth", name):
            a, b = map(milliseconds, works)
            row = {"From, ms": number(a), "To, ms": number(b), "Ratio": f"{number(b / a)} ×"}
            cells |= {(name, column): cell for column, cell in row.items()}
    print_table("Change", cells)


def memory(words: list[str]) -> None:
    """Each in a process of its own. Needs Linux."""
    cells = {}
    for work in ["import manifold_lab", *[f"ml.{m}(ml.swiss_roll({n:_}))" for m, n in LARGE]]:
        if chosen(words, "memory", work) and sys.platform == "linux":
            script = (
                f"import time; start = time.time(); import manifold_lab as ml; {work}\n"
                "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]\n"
                "print(f'{time.time() - start:.1f} {int(peak) * 1024 / 1e6:,.0f}')"
            )
            run = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
            row = zip(["Seconds", "Peak memory, MB"], run.stdout.decode().split(), strict=True)
            cells |= {(f"`{work}`", column): cell for column, cell in row}
    print_table("Work", cells)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the hard inputs are meant to be odd
    for table in (features, growth, memory):
        table(sys.argv[1:])
