"""The data that the benchmarks share: smooth sheets, and the kinds that are hard on speed."""

import numpy as np

import manifold_lab as ml
from manifold_lab.checks import Array

Rng = np.random.Generator


def sheet(rng: Rng, n: int, m: int = 3, noise: float = 0.0) -> Array:
    """An S-curve, turned into m dimensions. Noise in every column gives it full rank."""
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(m, 3)))[0]
    X = ml.s_curve(n, seed=int(rng.integers(10**9))).X @ turn.T
    return X + noise * X.std() * rng.normal(size=X.shape)


def outlier(rng: Rng, n: int, m: int) -> Array:
    """A noisy sheet, in which one cell holds a code for a missing value."""
    X = sheet(rng, n, m, noise=0.02)
    X[0, 0] = 99999
    return X


def two_levels(rng: Rng, n: int, m: int) -> Array:
    """A noisy sheet, with a column of 0s and 1,000s: two clumps, far apart."""
    return np.column_stack([sheet(rng, n, m - 1, noise=0.02), 1000 * rng.integers(0, 2, n)])


def noise(rng: Rng, n: int, m: int) -> Array:
    """Gaussian noise: no dimension to spare, and eigenvalues that lie close together."""
    return rng.normal(size=(n, m))


def clumps(rng: Rng, n: int, m: int) -> Array:
    """Ten Gaussian clumps that just touch."""
    centres = noise(rng, 10, m) * 4 / np.sqrt(m)
    return centres[rng.integers(0, 10, n)] + noise(rng, n, m)


def pictures(rng: Rng, data: ml.Dataset) -> Array:
    """Real pictures in a fresh order. Faint noise breaks the ties, which peers settle by chance."""
    return rng.permutation(data.X) + 1e-4 * data.X.std() * noise(rng, *data.X.shape)


def chosen(words: list[str], *names: str) -> bool:
    """Whether the names, between them, hold every word."""
    return all(word.lower() in " ".join(names).lower() for word in words)


def number(value: float) -> str:
    """Two or three digits, as a table needs."""
    return f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def print_table(corner: str, cells: dict[tuple[str, str], str]) -> None:
    """Print cells, keyed by row and column, as Markdown."""
    if not cells:
        return
    rows, columns = (list(dict.fromkeys(key[side] for key in cells)) for side in (0, 1))
    print(f"| {corner} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in rows:
        print(f"| {row} | {' | '.join(cells.get((row, column), '') for column in columns)} |")
    print(flush=True)
