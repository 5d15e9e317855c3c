"""Surfaces with known shapes. Each breaks some method.

Every function takes the number of points `n`, the standard deviation `noise` of Gaussian noise in
every direction, and the `seed` of the sample.
"""

from dataclasses import replace

import numpy as np

from ..checks import Array, check_float, check_int
from .dataset import Dataset

LETTERS = [  # the word in `bent_word`
    "#...#.#...#.####...###..#.....#....",
    "#...#.##..#.#...#.#...#.#.....#....",
    "#...#.##..#.#...#.#...#.#.....#....",
    "#...#.#.#.#.####..#...#.#.....#....",
    "#...#.#..##.#.#...#...#.#.....#....",
    "#...#.#..##.#..#..#...#.#.....#....",
    ".###..#...#.#...#..###..#####.#####",
]


def swiss_roll(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A sheet of about 89 × 21, rolled up so that its layers are 2π apart."""
    rng = _generator(n, seed)
    t, h = 1.5 * np.pi * (1 + 2 * rng.random(n)), 21 * rng.random(n)
    return _roll("Swiss roll", t, h, noise, rng)


def swiss_hole(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """The roll with a hole. Shortest paths go round it, which bends Isomap's picture."""
    rng = _generator(n, seed)
    t, h = 1.5 * np.pi * (1 + 2 * rng.random(2 * n + 50)), 21 * rng.random(2 * n + 50)
    keep = np.flatnonzero(~((9 < t) & (t < 12) & (9 < h) & (h < 14)))[:n]
    return _roll("Roll with a hole", t[keep], h[keep], noise, rng)


def punctured_sphere(
    n: int = 1000, noise: float = 0.0, seed: int = 0, *, uniform: bool = False
) -> Dataset:
    """A unit sphere with its top cut off. No flat map keeps its distances, so it has no truth.

    As in Wittman's MANI demo, a square grid is projected on the sphere, which crowds the points
    near the rim. With `uniform`, the same surface is sampled evenly, at random.
    """
    rng = _generator(n, seed)
    if uniform:
        rim = 2 * 81 / (81 + 4 * np.pi)  # the height that the grid reaches
        z, angle = rim * rng.random(n), 2 * np.pi * rng.random(n)
        radius = np.sqrt(z * (2 - z))
        X = [radius * np.cos(angle), radius * np.sin(angle), z]
        return _dataset("Punctured sphere, uniform", X, ("height", z), None, noise, rng)
    half = int(np.sqrt(n)) + 1
    grid = np.mgrid[-half : half + 1, -half : half + 1].reshape(2, -1)
    u, v = grid[:, np.argsort((grid**2).sum(axis=0), kind="stable")[:n]] * 9 / np.sqrt(n)
    alpha = 4 / (4 + u**2 + v**2)
    z = 2 * (1 - alpha)
    return _dataset("Punctured sphere", [alpha * u, alpha * v, z], ("height", z), None, noise, rng)


def s_curve(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A sheet of 3π × 2 bent into an S: the easiest surface that no projection unrolls."""
    rng = _generator(n, seed)
    return _bend("S-curve", rng.random(n), rng.random(n), noise, rng)


def bent_word(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """The word UNROLL, printed on a sheet that is bent into an S: mirroring and stretching show.

    Two points in three are ink. The rest are paper, whose `color` is NaN, and is drawn grey.
    """
    rng = _generator(n, seed)
    ink = np.pad(np.array([list(row) for row in LETTERS]) == "#", 1)
    inked = np.arange(n) % 3 > 0
    cells = np.empty((n, 2))
    for rows, where in (inked, ink), (~inked, ~ink):
        cells[rows] = np.resize(rng.permutation(np.argwhere(where)), (rows.sum(), 2))
    down, across = ((cells + rng.random((n, 2))) / ink.shape).T
    word = _bend("Bent word", across, 1 - down, noise, rng)
    return replace(word, color=np.where(inked, word.color, np.nan))


def twin_peaks(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """Two hills and two valleys: curved, so every flat map distorts it."""
    rng = _generator(n, seed)
    u, v = rng.uniform(-1, 1, (2, n))
    z = np.sin(np.pi * u) * np.tanh(3 * v)
    return _dataset("Twin peaks", [u, v, z], ("height", z), None, noise, rng)


def toroidal_helix(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A closed curve that winds 8 times round a ring. It has one dimension, but needs d = 2."""
    rng = _generator(n, seed)
    t = 2 * np.pi * (np.arange(n) + rng.random(n)) / n
    ring = 2 + np.cos(8 * t)
    X = [ring * np.cos(t), ring * np.sin(t), np.sin(8 * t)]
    return _dataset("Toroidal helix", X, ("angle", t), None, noise, rng)


def folded_plane(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A sheet folded by 45°. It has no tangent plane along the crease."""
    rng = _generator(n, seed)
    s, h = rng.uniform(-2, 2, n), rng.uniform(-1, 1, n)
    angle = np.pi / 4 * (s > 0)
    X = [s * np.cos(angle), h, s * np.sin(angle)]
    return _dataset("Folded plane", X, ("length", s), [s, h], noise, rng)


def gaussian_bump(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """A bell, sampled densely at its top and thinly at its skirt."""
    rng = _generator(n, seed)
    u, v = rng.normal(size=(2, n))
    z = 3 * np.exp(-(u**2 + v**2) / 2)
    return _dataset("Gaussian bump", [u, v, z], ("height", z), None, noise, rng)


def bridged_clusters(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """Three solid clusters joined by thin lines: no manifold, as its dimension varies."""
    rng = _generator(n, seed)
    centres = np.array([[0.0, 0, 0], [6, 1, 4], [9, 6, 0]])
    bridge = n // 6
    along: Array = np.concatenate([np.linspace(0, 2, bridge), np.arange(n - bridge) % 3])
    X = np.array([np.interp(along, [0, 1, 2], coordinate) for coordinate in centres.T])
    X[:, bridge:] += rng.normal(0, 0.7, (3, n - bridge))
    return _dataset("Bridged clusters", X, ("place", along), None, noise, rng)


def moving_disk(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """Pictures, 20 × 20, of a disk at different places: a surface in 400 dimensions."""
    rng = _generator(n, seed)
    x, y = rng.uniform(4.5, 14.5, (2, n))
    row, column = np.mgrid[:20, :20].reshape(2, -1, 1)
    pixels = 1 / (1 + np.exp(2 * (np.hypot(column - x, 19 - row - y) - 3.5)))
    return _dataset("Moving disk", pixels, ("across", x), [x, y], noise, rng, (20, 20))


def moving_window(n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """Views, 20 × 20, of a photograph through a window at different places: a rough surface.

    Like real pictures, it has no tangent planes at the scale of a neighbourhood. The truth is the
    window's place, in pixels. The photograph is scikit-learn's china.jpg, by danielbuechele
    (CC BY 2.0), here made grey and blurred.
    """
    from scipy.ndimage import gaussian_filter, map_coordinates
    from sklearn.datasets import load_sample_image

    rng = _generator(n, seed)
    photograph = gaussian_filter(load_sample_image("china.jpg").mean(axis=2) / 255, sigma=2)
    x, y = rng.uniform(0, [100, 60], (n, 2)).T
    row, column = 2 * np.mgrid[:20, :20].reshape(2, -1, 1)
    pixels = map_coordinates(photograph, [140 + y + row, 120 + x + column], order=1)
    return _dataset("Moving window", pixels, ("across", x), [x, -y], noise, rng, (20, 20))


def pure_noise(
    n: int = 1000, noise: float = 0.0, seed: int = 0, *, dimensions: int = 10
) -> Dataset:
    """A Gaussian cloud, as a control: whatever shape a method finds here, it has made up."""
    rng = _generator(n, seed)
    X = rng.normal(size=(check_int("dimensions", dimensions, 1), n))
    return _dataset("Pure noise", X, ("first axis", X[0]), None, noise, rng)


def _generator(n: int, seed: int) -> np.random.Generator:
    check_int("n", n, 2)
    return np.random.default_rng(check_int("seed", seed, 0))


def _roll(name: str, t: Array, h: Array, noise: float, rng: np.random.Generator) -> Dataset:
    arc = (t * np.sqrt(1 + t**2) + np.arcsinh(t)) / 2
    return _dataset(name, [t * np.cos(t), h, t * np.sin(t)], ("angle", t), [arc, h], noise, rng)


def _bend(name: str, u: Array, v: Array, noise: float, rng: np.random.Generator) -> Dataset:
    t, h = 3 * np.pi * (u - 0.5), 2 * v
    X = [np.sin(t), h, np.sign(t) * (np.cos(t) - 1)]
    return _dataset(name, X, ("length", t), [t, h], noise, rng)


def _dataset(
    name: str,
    columns: list[Array] | Array,
    color: tuple[str, Array],
    truth: list[Array] | None,
    noise: float,
    rng: np.random.Generator,
    image_shape: tuple[int, int] | None = None,
) -> Dataset:
    X = np.column_stack(list(columns))
    X = X + check_float("noise", noise, 0) * rng.normal(size=X.shape)
    coordinates = None if truth is None else np.column_stack(truth)
    return Dataset(X, color[1], coordinates, name, image_shape, color_name=color[0])
