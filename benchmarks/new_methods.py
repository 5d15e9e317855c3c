"""The tables of docs/unfold.md and docs/tsne.md.

python -m benchmarks.new_methods [unfold | speed | tsne | large]     all but `large`, unless given
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import manifold_lab as ml
from manifold_lab.checks import Array

OUTLINES: dict[str, Callable[[Array], Array]] = {  # parts of the square with corners ±1 ± i
    "C": lambda z: (abs(abs(z) - 0.8) < 0.2) & (abs(np.angle(z)) > 0.3),
    "Comb": lambda z: (z.imag < -0.6) | ((z.real + 1) % 0.56 < 0.32),
    "Spiral": lambda z: (abs(z) < 1) & ((1.7 * abs(z) - np.angle(z) / 2 / np.pi) % 1 < 0.55),
    "Nine holes": lambda z: np.hypot(*(np.array([z.real, z.imag]) + 1) % (2 / 3) - 1 / 3) > 0.2,
}


def cut_out(outline: str, n: int = 1500, seed: int = 0) -> ml.Dataset:
    """A flat sheet with one of the OUTLINES, bent into an S."""
    u, v = np.random.default_rng(seed).uniform(-1, 1, (2, 5 * n))
    u, v = np.array([u, v])[:, OUTLINES[outline](u + 1j * v)][:, :n]
    X = np.column_stack([np.sin(3 * u) / 3, v, np.sign(u) * (np.cos(3 * u) - 1) / 3])
    return ml.Dataset(X, u, np.column_stack([u, v]), outline)


def timed(run: Callable[[], object], repeats: int = 1) -> tuple[float, object]:
    """The least time of a few runs, and the answer."""
    times = []
    for _ in range(repeats):
        start, answer = time.perf_counter(), run()
        times.append(time.perf_counter() - start)
    return min(times), answer


def unfold() -> None:
    """Error after the best similarity, and neighbours kept, over seeds 0 to 2 and three K."""
    makers = {
        "Swiss roll": ml.swiss_roll, "Roll with a hole": ml.swiss_hole,
        **{name: partial(cut_out, name) for name in OUTLINES},
        "Swiss roll, noise 0.5": partial(ml.swiss_roll, noise=0.5),
        "Roll with a hole, noise 0.5": partial(ml.swiss_hole, noise=0.5),
        "Moving window": ml.moving_window, "Twin peaks": ml.twin_peaks,
        "Toroidal helix": ml.toroidal_helix,
    }
    print("| Data | Error: Isomap | `unfold` | its worst | Kept: Isomap | `unfold` | its worst "
          "| Strain |\n|---" + "|--:" * 7 + "|")
    for name, make in makers.items():
        runs = [scores(make(seed=seed), k) for seed in range(3) for k in (12, 24, 48)]
        middle, most, least = np.median(runs, axis=0), np.max(runs, axis=0), np.min(runs, axis=0)
        cells = [f"{x:.2%}" for x in (*middle[:2], most[1])]
        cells += [f"{x:.1%}" for x in (*middle[2:4], least[3])] + [f"{middle[4]:.3f}"]
        print(f"| {name} | {' | '.join(cells).replace('nan%', '')} |", flush=True)


def scores(data: ml.Dataset, k: int) -> list[float]:
    result = ml.unfold(data, k)
    both = result.isomap.Y, result.Y
    errors = [np.nan if data.truth is None else ml.truth_error(Y, data.truth, "similarity")
              for Y in both]
    return [*errors, *(ml.neighbors_kept(data, Y) for Y in both), np.median(result.strain)]


def speed() -> None:
    """`unfold` on a graph that is given, and on 100,000 points from the start."""
    for noise in 0, 0.5:
        for k in 12, 24, 48:
            graph = ml.curvature_graph(ml.swiss_hole(noise=noise), k)
            seconds, _ = timed(partial(ml.unfold, graph), 5)
            print(f"N = 1,000, noise {noise}, K = {k}: {1000 * seconds:.0f} ms")
    seconds, _ = timed(partial(ml.unfold, ml.swiss_hole(100_000)))
    unit = 1 if sys.platform == "darwin" else 1024  # bytes
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"N = 100,000: {seconds:.1f} s, {peak / 1e9:.1f} GB at the peak")


def tsne(large: bool = False) -> None:
    """All at their defaults, with every core allowed. The neighbour search is in the time."""
    import openTSNE
    from sklearn.manifold import TSNE

    runs = [
        lambda X: ml.tsne(X).Y,
        lambda X: np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=0).fit(X)),
        TSNE(n_jobs=-1, random_state=0).fit_transform,
    ]
    usps = ml.usps().X
    cases = [("USPS", usps[:n]) for n in ((5000, 9298) if large else (1000, 2000))]
    if not large:
        cases += [("Digits", ml.digits().X), ("Faces", ml.frey_faces().X),
                  ("Swiss roll", ml.swiss_roll().X)]
    for run in runs:  # some compile, or import, on first use
        run(usps[:200])
    print("| Data | N | `tsne`, s | openTSNE | scikit-learn | Lead | Kept, in that order |")
    print("|---" + "|--:" * 6 + "|")
    for name, X in cases:
        times, pictures = zip(*(timed(partial(run, X)) for run in runs), strict=True)
        kept = ", ".join(f"{ml.neighbors_kept(X, Y):.3f}" for Y in pictures)
        print(f"| {name} | {len(X):,} | {' | '.join(f'{t:.2f}' for t in times)} | "
              f"{min(times[1:]) / times[0]:.1f} × | {kept} |", flush=True)


if __name__ == "__main__":
    tables = {"speed": speed, "unfold": unfold, "tsne": tsne, "large": partial(tsne, large=True)}
    for table in sys.argv[1:] or ["speed", "unfold", "tsne"]:
        tables[table]()
        print()
