"""Race each method against scikit-learn and tapkee, and check that the answers agree.

python -m benchmarks.race [WORD ...]     only the rows whose names hold every word
"""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import tapkee
from sklearn import decomposition, manifold

import manifold_lab as ml
from manifold_lab.checks import Array

Run = Callable[[Array, int, int], Array]
EXACT, CLOSE, OTHER = 1e-6, 0.05, np.inf  # the same definition; other patches or edges; other maths


@dataclass(frozen=True)
class Peer:
    name: str
    run: Run
    tolerance: float  # the share of an axis of its answer that ours may leave unexplained


def sklearn(make: Callable[[Array, int, int], object], tolerance: float = EXACT) -> Peer:
    return Peer("scikit-learn", lambda X, k, d: make(X, k, d).fit_transform(X), tolerance)


def sklearn_lle(method: str, tolerance: float = EXACT) -> Peer:
    make = partial(manifold.LocallyLinearEmbedding, method=method)
    return sklearn(lambda X, k, d: make(n_neighbors=k, n_components=d), tolerance)


def cpp(method: str, tolerance: float = CLOSE, **options: float) -> Peer:
    def run(X: Array, k: int, d: int) -> Array:
        extra = {"landmark_ratio": 50 / len(X)} if method == "l-isomap" else options
        return tapkee.embed(X.T, method, num_neighbors=k, target_dimension=d, **extra)

    return Peer("tapkee", run, tolerance)


def kernel_pca(X: Array, k: int, d: int) -> object:
    sigma = np.median(np.linalg.norm(X - X.mean(axis=0), axis=1))
    return decomposition.KernelPCA(d, kernel="rbf", gamma=0.5 / sigma**2)


PEERS = {
    "isomap": [
        sklearn(lambda X, k, d: manifold.Isomap(n_neighbors=k, n_components=d)),
        cpp("isomap"),
    ],
    "lle": [sklearn_lle("standard"), cpp("lle", EXACT)],
    "laplacian_eigenmaps": [  # both peers solve the normalised problem, with their own weights
        sklearn(lambda X, k, d: manifold.SpectralEmbedding(d, n_neighbors=k + 1), 3 * CLOSE),
        cpp("la", 3 * CLOSE, gaussian_kernel_width=1e9),
    ],
    "ltsa": [sklearn_lle("ltsa", CLOSE), cpp("ltsa")],
    "hessian_lle": [sklearn_lle("hessian", CLOSE), cpp("hlle")],
    "modified_lle": [sklearn_lle("modified", 1e-4)],
    "diffusion_map": [cpp("dm", OTHER, gaussian_kernel_width=8.0)],  # its kernel is dense
    "lpp": [cpp("lpp", OTHER, gaussian_kernel_width=1e9)],  # it does not centre
    "landmark_isomap": [cpp("l-isomap")],
    "pca": [sklearn(lambda X, k, d: decomposition.PCA(d)), cpp("pca", EXACT)],
    "mds": [sklearn(lambda X, k, d: manifold.ClassicalMDS(d)), cpp("mds", EXACT)],
    "kernel_pca": [sklearn(kernel_pca)],  # tapkee's Python interface has only the linear kernel
}


def surface(name: str, n: int, seed: int) -> Array:
    return getattr(ml, name)(n, seed=seed).X


def usps(seed: int) -> Array:
    return np.random.default_rng(seed).permutation(ml.usps().X)


def rows() -> Iterator[tuple[str, str, Callable[[int], Array], int, int, int]]:
    """Method, name of the data, its maker, K, d and the number of repeats."""
    for i, method in enumerate(PEERS):
        surfaces = [("swiss_roll", 2000), ("s_curve", 5000)]
        surfaces += [("twin_peaks", 3000)] * (i < 3) + [("s_curve", 1000)] * (i > 5)
        for name, n in sorted(surfaces, key=lambda pair: pair[1]):
            title = f"{getattr(ml, name)(9).name}, {n:,}"
            yield method, title, partial(surface, name, n), 12, 2, 9 if n < 5000 else 3
    for method in ("lle", "laplacian_eigenmaps"):
        for k in (5, 25):
            yield method, f"USPS, K = {k}", usps, k, 10, 1 if method == "lle" else 3


def timed(run: Run, X: Array, k: int, d: int) -> tuple[float, Array]:
    time.sleep(0.2)  # let the previous runner's idle threads stop spinning
    run(ml.s_curve(300).X, 12, 2)  # and wake this one up
    start = time.perf_counter()
    Y = run(X, k, d)
    return time.perf_counter() - start, Y


def race(
    method: str, make: Callable[[int], Array], k: int, d: int, repeats: int
) -> tuple[str, bool]:
    """The rest of a table row, and whether the answers agree."""
    entry, peers = ml.METHODS[method], PEERS[method]
    if make is usps:  # tapkee raises K by itself here, and its LLE runs out of memory
        peers = peers[:1]

    def ours(X: Array, k: int, d: int) -> Array:
        return (entry.function(X, k, d) if entry.takes("k") else entry.function(X, d)).Y

    runs = [ours, *[peer.run for peer in peers]]
    seconds, gaps = [], []
    for seed in np.random.default_rng().integers(10**9, size=repeats):
        X = make(int(seed))
        times, (Y, *others) = zip(*[timed(run, X, k, d) for run in runs], strict=True)
        if method == "laplacian_eigenmaps":  # spare axes, as the peers may order the last otherwise
            Y = ml.laplacian_eigenmaps(X, k, d + 4, normalized=True).Y
        seconds.append(times)
        gaps.append([ml.truth_error(Y, other) for other in others])
    (mine, *theirs), gap = 1000 * np.median(seconds, axis=0), np.median(gaps, axis=0)
    cells = dict.fromkeys(["scikit-learn", "tapkee"], "")
    for peer, ms, error in zip(peers, theirs, gap, strict=True):
        cells[peer.name] = f"{number(ms)} ({'n/a' if peer.tolerance == OTHER else f'{error:.0e}'})"
    agree = all(error <= peer.tolerance for peer, error in zip(peers, gap, strict=True))
    return " | ".join([number(mine), *cells.values(), f"{number(min(theirs) / mine)} ×"]), agree


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def main(words: list[str]) -> int:
    print("| Method | Data | Ours, ms | scikit-learn, ms (gap) | tapkee, ms (gap) | Lead |")
    print("|---|---|--:|--:|--:|--:|")
    disagreements = 0
    for method, name, *work in rows():
        if all(word.lower() in f"{method} {name}".lower() for word in words):
            try:
                row, agree = race(method, *work)
            except ml.DataUnavailable:
                row, agree = "no data | | |", True
            print(
                f"| {ml.METHODS[method].title} | {name} | {row} |" + " DISAGREE" * (not agree),
                flush=True,
            )
            disagreements += not agree
    return disagreements


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
