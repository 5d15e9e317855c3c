"""Race each method against scikit-learn and tapkee, and check that the answers agree.

python -m benchmarks.race [WORD ...]     only the races whose names hold every word

Each race is logged to stderr; the tables go to stdout. It fails if any one answer disagrees.
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import tapkee
from scipy.spatial.distance import pdist, squareform
from sklearn import decomposition, manifold, neighbors

import manifold_lab as ml
from manifold_lab.checks import Array

from . import inputs
from .inputs import chosen, number, print_table

K, D = 12, 2
SECONDS, REPEATS = 0.7, 7  # a race is repeated on fresh samples, until either is used up
# The largest gaps allowed: for the same definition; for our keeping ties; for other patches.
SAME, TIES, CLOSE = 1e-6, 1e-3, 0.15
Run = Callable[[Array], Any]

SHEETS = {
    "Swiss roll, 1,000": lambda rng: ml.swiss_roll(1000, seed=int(rng.integers(10**9))).X,
    "S-curve, 5,000": partial(inputs.sheet, n=5000),
}
DATA = SHEETS | {
    "Digits, 1,797 × 64": lambda rng: inputs.pictures(rng, ml.digits()),
    "Faces, 1,965 × 560": lambda rng: inputs.pictures(rng, ml.frey_faces()),
    "Clumps, 1,500 × 30": partial(inputs.clumps, n=1500, m=30),
    "Outlier, 1,500 × 100": partial(inputs.outlier, n=1500, m=100),
    "Noise, 1,500 × 50": partial(inputs.noise, n=1500, m=50),
}
LARGE = {  # for a few methods each, as the peers take long
    "USPS, 9,298 × 256": lambda rng: inputs.pictures(rng, ml.usps()),
    "Outlier, 5,000 × 100": partial(inputs.outlier, n=5000, m=100),
    "Two levels, 5,000 × 100": partial(inputs.two_levels, n=5000, m=100),
    "Noise, 300 × 50,000": partial(inputs.noise, n=300, m=50_000),
}


@dataclass(frozen=True)
class Peer:
    name: str
    run: Run
    gap: float | None = SAME  # None if its maths is other than ours. CLOSE holds only on sheets
    like: Run | None = None  # our answer by its conventions, if those are not our defaults


def sklearn(make: Callable[..., Any], gap: float = SAME, like: Run | None = None) -> Peer:
    return Peer("scikit-learn", lambda X: make(n_components=D).fit_transform(X), gap, like)


def sklearn_lle(method: str, gap: float = SAME) -> Peer:
    return sklearn(partial(manifold.LocallyLinearEmbedding, n_neighbors=K, method=method), gap)


def cpp(method: str, gap: float | None = CLOSE, like: Run | None = None, **options: float) -> Peer:
    def run(X: Array) -> Array:
        extra = {"landmark_ratio": 50 / len(X)} if method == "l-isomap" else options
        return tapkee.embed(X.T, method, num_neighbors=K, target_dimension=D, **extra)

    return Peer("tapkee", run, gap, like)


def halved_eigenmaps(X: Array) -> Array:
    """Normalised, with half the weight on an edge that only one of its ends chose."""
    W = ml.knn_graph(X, K).lengths.sign()
    L = ml.laplacian(W + W.T)
    return ml.bottom_eigenvectors(L, D, degrees=L.diagonal())[1]


def spare_eigenmaps(X: Array) -> Array:
    """Normalised, with spare axes, as other weights may put the last ones in another order."""
    return ml.laplacian_eigenmaps(X, K, D + 4, normalized=True).Y


def their_kernel_pca(X: Array) -> Array:
    sigma = np.median(np.linalg.norm(X - X.mean(axis=0), axis=1))
    return decomposition.KernelPCA(D, kernel="rbf", gamma=0.5 / sigma**2).fit_transform(X)


def their_mds(distances: Array) -> Array:
    """As scikit-learn's Isomap does it. Its ClassicalMDS decomposes in full, which is slower."""
    return decomposition.KernelPCA(D, kernel="precomputed").fit_transform(-0.5 * distances**2)


PEERS = {
    "knn_graph": [Peer("scikit-learn", partial(neighbors.kneighbors_graph, n_neighbors=K))],
    "isomap": [sklearn(partial(manifold.Isomap, n_neighbors=K)), cpp("isomap")],
    "lle": [sklearn_lle("standard"), cpp("lle", SAME)],
    "laplacian_eigenmaps": [
        sklearn(partial(manifold.SpectralEmbedding, n_neighbors=K + 1), like=halved_eigenmaps),
        cpp("la", like=spare_eigenmaps, gaussian_kernel_width=1e12),
    ],
    "ltsa": [sklearn_lle("ltsa", CLOSE), cpp("ltsa")],
    "hessian_lle": [sklearn_lle("hessian", CLOSE), cpp("hlle")],
    "modified_lle": [sklearn_lle("modified", 1e-4)],
    "diffusion_map": [cpp("dm", None, gaussian_kernel_width=8.0)],  # its kernel is dense
    "lpp": [cpp("lpp", None, gaussian_kernel_width=1e12)],  # it does not centre
    "landmark_isomap": [cpp("l-isomap")],
    "pca": [sklearn(decomposition.PCA, CLOSE), cpp("pca", SAME)],  # the first may approximate
    "mds": [Peer("scikit-learn", their_mds)],
    "kernel_pca": [Peer("scikit-learn", their_kernel_pca)],  # tapkee's has only the linear kernel
}
TITLES = {name: method.title for name, method in ml.METHODS.items()}
TITLES |= {"knn_graph": "Neighbours", "mds": "MDS of distances"}


def peers_for(method: str, data: str) -> list[Peer]:
    """Off the sheets tapkee doubles K by itself, again and again, and so solves another problem."""
    return [p for p in PEERS[method] if p.name != "tapkee" or data in SHEETS or method == "pca"]


def races() -> Iterator[tuple[str, str]]:
    yield from ((method, data) for method in PEERS for data in DATA if peers_for(method, data))
    yield from (("knn_graph", data) for data in LARGE)
    yield from ((method, "USPS, 9,298 × 256") for method in ("laplacian_eigenmaps", "lle", "pca"))


def ours(method: str, X: Array) -> Any:
    if method == "knn_graph":
        return ml.knn_graph(X, K).lengths.sign()
    return (ml.mds(distances=X) if method == "mds" else getattr(ml, method)(X)).Y


def sample(method: str, X: Array) -> Array:
    return squareform(pdist(X)) if method == "mds" else X


def timed(run: Run, X: Array, small: Array) -> tuple[float, Any]:
    time.sleep(0.1)  # let the previous runner's idle threads stop spinning
    run(small)  # and wake this one up
    start = time.perf_counter()
    answer = run(X)
    return time.perf_counter() - start, answer


def gap(mine: Any, theirs: Any) -> float:
    """The share of an axis of theirs that ours leave unexplained; or of edges that differ."""
    if isinstance(mine, np.ndarray):
        return ml.truth_error(mine, theirs)
    return abs(mine - theirs).sum() / mine.nnz


def race(method: str, data: str) -> tuple[float, float, bool]:
    """Our median time in ms, the lead over the faster peer, and whether every answer agreed."""
    peers, small = peers_for(method, data), sample(method, ml.s_curve(150).X)
    runs = [partial(ours, method), *[peer.run for peer in peers]]
    seconds, gaps = [], []
    while len(seconds) < REPEATS and np.sum(np.add(seconds, 0.03)) < SECONDS:
        X = sample(method, (DATA | LARGE)[data](np.random.default_rng(len(seconds))))
        times, (mine, *theirs) = zip(*[timed(run, X, small) for run in runs], strict=True)
        seconds.append(times)
        pairs = zip(peers, theirs, strict=True)
        gaps.append([gap(p.like(X) if p.like else mine, Y) if p.gap else 0 for p, Y in pairs])
    ms, agree = 1000 * np.median(seconds, axis=0), True
    log = f"{TITLES[method]}, {data}: {number(ms[0])} ms"
    for peer, taken, worst in zip(peers, ms[1:], np.max(gaps, axis=0), strict=True):
        log += f"; {peer.name} {number(taken)}"
        if peer.gap and (peer.gap < CLOSE or data in SHEETS):
            allowed = max(peer.gap, TIES if "Outlier" in data else 0)  # its long edges can tie
            log += f" (gap {worst:.0e}{'' if worst <= allowed else ', DISAGREES'})"
            agree &= bool(worst <= allowed)
    print(f"{log}; lead {number(ms[1:].min() / ms[0])} ×", file=sys.stderr, flush=True)
    return ms[0], ms[1:].min() / ms[0], agree


def main(words: list[str]) -> int:
    warnings.simplefilter("ignore")  # the hard inputs are meant to be odd
    results = {}
    for method, data in races():
        if chosen(words, method, TITLES[method], data):
            try:
                results[TITLES[method], data] = race(method, data)
            except (ml.DataUnavailable, ml.NeighborhoodError) as error:
                print(f"{TITLES[method]}, {data}: {error}", file=sys.stderr)
            except ValueError as error:
                if "ARPACK" not in str(error):  # which only scikit-learn would say
                    raise
                print(f"{TITLES[method]}, {data}: scikit-learn fails", file=sys.stderr)
    if not results:
        sys.exit(f"No race was run for {words}.")
    cells = {key: f"{number(ms)} ({number(lead)} ×)" for key, (ms, lead, _) in results.items()}
    for group in DATA, LARGE:
        print_table("ms (lead)", {key: cell for key, cell in cells.items() if key[1] in group})
    least = min(results, key=lambda key: results[key][1])
    print(f"The least lead is {number(results[least][1])} ×: {', '.join(least)}.")
    wrong = [", ".join(key) for key, (*_, agree) in results.items() if not agree]
    print(f"The answers disagree: {'; '.join(wrong)}." if wrong else "Every answer agrees.")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
