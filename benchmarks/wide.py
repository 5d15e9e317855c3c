"""Time every feature on small and large inputs, and measure the memory of the large ones.

python -m benchmarks.wide [features] [explorer] [memory]
"""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from io import BytesIO

import numpy as np

import manifold_lab as ml
from manifold_lab.checks import Array

SIZES = [  # points, dimensions, K
    (200, 3, 12), (2000, 3, 5), (2000, 3, 50), (2000, 1000, 12), (10_000, 3, 12), (100_000, 3, 12),
    (10_000, 100, 12), (100_000, 100, 12),
]  # fmt: skip


def milliseconds(work: Callable[[], object]) -> str:
    """The time that the work takes; a dash if it is refused."""
    start = time.perf_counter()
    try:
        work()
    except ValueError:
        return "–"
    ms = 1000 * (time.perf_counter() - start)
    return f"{ms:,.{0 if ms >= 10 else 1}f}"


def sheet(n: int, m: int, seed: int = 1) -> Array:
    """An S-curve, turned into m dimensions."""
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(m, 3)))[0]
    return ml.s_curve(n, seed=seed).X @ turn.T


def features_at(n: int, m: int, k: int) -> dict[str, Callable[[], object]]:
    X, new = sheet(n, m), sheet(1000, m, seed=2)
    graph = ml.knn_graph(X, k)
    fitted = ml.landmark_isomap(graph), ml.diffusion_map(graph)
    return {
        "knn_graph": partial(ml.knn_graph, X, k),
        "radius_graph": partial(ml.radius_graph, X, graph.reach),
        "curvature_graph": partial(ml.curvature_graph, X, k),
        **{
            name: partial(method.function, X, **({"k": k} if method.takes("k") else {}))
            for name, method in ml.METHODS.items()
        },
        "Embedder('lle')": partial(ml.Embedder("lle", k=k).fit, X),
        "transform, landmark Isomap": partial(fitted[0].transform, new),
        "transform, shared": partial(fitted[1].transform, new),
        "neighbors_kept": partial(ml.neighbors_kept, graph, fitted[0].Y),
        "residual_variance": partial(ml.residual_variance, fitted[0]),
        "suggest_k": partial(ml.suggest_k, X),
        "estimate_dimension": partial(ml.estimate_dimension, X),
        "independent_axes": partial(ml.independent_axes, ml.diffusion_map(graph, d=8).Y),
        "plots.points": lambda: ml.plots.points(fitted[0], X[:, 0]).savefig(BytesIO()),
    }


def features() -> None:
    columns = []
    for size in SIZES[:1] + SIZES:  # the first only warms up
        columns.append({name: milliseconds(work) for name, work in features_at(*size).items()})
    print("| ms |", " | ".join(f"{n:,} × {m:,}, K = {k}" for n, m, k in SIZES), "|")
    print("|---|" + "--:|" * len(SIZES))
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns[1:]), "|")


def explorer() -> None:
    print("| Action, N = 1,000 | ms in Python |\n|---|--:|")
    ml.explore(n=200)
    print(f"| open | {milliseconds(ml.explore)} |")
    for name, value in [
        ("k", 13), ("d", 3), ("d", 10), ("edges", True), ("matrices", True), ("curvature", True),
        ("independent_axes", True), ("use_radius", True), ("reg", 0.01), ("seed", 1), ("n", 2000),
        ("data", "punctured_sphere"), ("data", "digits"), ("methods", tuple(ml.METHODS)),
    ]:  # fmt: skip
        control = ml.explore(ml.swiss_roll() if name == "k" else "swiss_roll").controls[name]
        cost = milliseconds(partial(setattr, control, "value", value))
        print(f"| {name} = {'all twelve' if name == 'methods' else value} | {cost} |")
    pointer = ml.explore().canvas.pointer
    for name, value in ("hover", [0.75, 0.75]), ("drag", [[0.2, 0.7, 0], [0.3, 0.7]]):
        print(f"| {name} | {milliseconds(partial(setattr, pointer, 'state', {name: value}))} |")


def memory() -> None:
    """Each in a process of its own. Needs Linux."""
    print("| Work | Seconds | Peak memory, MB |\n|---|--:|--:|")
    large = [
        f"ml.{m}(ml.swiss_roll(100_000))"
        for m in ("lle", "laplacian_eigenmaps", "ltsa", "landmark_isomap")
    ]
    moves = (  # nearly every one to a setting not seen before
        "e = ml.explore()\nfor i in range({}):\n"
        "    e.k.value = 4 + i % 47; e.controls['reg'].index = 4 + i // 47 % 12; "
        "e.d.value = 1 + i // 564"
    )
    works = {work: work for work in ["pass", *large, "ml.isomap(ml.swiss_roll(10_000))"]}
    works |= {f"{count:,} slider moves": moves.format(count) for count in (1000, 2000)}
    for name, work in works.items():
        script = (
            f"import time; start = time.time(); import manifold_lab as ml\n{work}\n"
            "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]\n"
            "print(f'{time.time() - start:.2f} | {int(peak) * 1024 / 1e6:,.0f} |')"
        )
        print(f"| {'import manifold_lab' if work == 'pass' else name} | ", end="", flush=True)
        subprocess.run([sys.executable, "-c", script], check=True, stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    for part in (features, explorer, memory):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
            print(flush=True)
