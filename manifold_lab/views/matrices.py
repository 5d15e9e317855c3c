"""Views of a method's matrices and their eigenvalues."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib import colormaps
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from ..checks import Array, Refusal, check_dense
from ..methods.eigenmaps import affinities, laplacian
from ..methods.lle import alignment_matrix, reconstruction_weights
from ..methods.mds import classical_scaling
from ..methods.table import METHODS
from ..numerics.batches import unit_of
from .marks import BLUE, FAINT, Bars, Image, Mark, Text, View
from .orientation import order_of
from .results import given_to, shared_graph, shared_result
from .scene import Scene

SPARSE_CELLS = 110  # along the side of a sparse matrix: few enough that a lone entry can be seen
DENSE_CELLS = 250  # about as many as a panel has pixels
FAINTEST = 0.3  # the shade of a sparse matrix's least entry, which must still show
MOST_WRITTEN = 8  # a matrix with no more rows has room for its numbers
SPECTRA = {"B": "isomap", "A": "lle", "L": "laplacian_eigenmaps"}
LEAST_BARS = 8  # enough to see a gap after the d that are in use


def matrix_view(M: Any, order: Any = None, title: str = "", caption: str = "") -> View:
    """A square matrix with its rows and columns in the given order.

    Red is positive and blue negative; a dense matrix with no negative entry runs from dark (0) to
    light, and infinity is grey. In a large sparse matrix each cell shows its largest entry.
    """
    order = np.arange(np.shape(M)[0]) if order is None else np.asarray(order)
    if np.shape(M) != (n := len(order), n):
        raise Refusal(f"The matrix has shape {np.shape(M)}, but must be square: {n} × {n}.")
    if sparse.issparse(M):
        entries, side = sparse.coo_array(M), min(n, SPARSE_CELLS)
        i, j = (np.argsort(order) * side // n)[np.stack(entries.coords)]
        high, low = np.zeros((2, side * side))
        np.maximum.at(high, i * side + j, entries.data)
        np.minimum.at(low, i * side + j, entries.data)
        cells = np.where(high >= -low, high, low).reshape(side, side)
    else:
        some = order[np.linspace(0, n - 1, min(n, DENSE_CELLS)).astype(int)]
        cells = np.asarray(M, dtype=float)[np.ix_(some, some)]
    shade: Any = np.ma.masked_invalid(cells)
    shade /= np.abs(shade).max() or 1
    if sparse.issparse(M):
        shade = np.sign(shade) * (FAINTEST + (1 - FAINTEST) * np.sqrt(np.abs(shade)))
    signed = sparse.issparse(M) or cells.min() < 0
    ramp = colormaps["RdBu_r" if signed else "magma"].with_extremes(bad=FAINT)
    pixels = ramp(0.5 + shade / 2 if signed else shade, bytes=True)
    marks: list[Mark] = [Image(pixels)]
    for (i, j), value in np.ndenumerate(cells) if n <= MOST_WRITTEN else ():
        ink = "#000000" if pixels[i, j, :3].mean() > 130 else "#fefefe"  # the same in any theme
        marks.append(Text(f"{value:.2g}", j + 0.5, n - i - 0.5, ink, 9))
    return View(title, caption, marks=tuple(marks), limits=np.array([[0, 0], [n, n]]))


def geodesics(scene: Scene) -> Array:
    """Isomap's D."""
    shared_graph(scene).check_connected()
    return shared_result(scene, METHODS["isomap"])[0].D


def lle_weights(scene: Scene) -> sparse.csr_array:
    """LLE's W."""
    return reconstruction_weights(shared_graph(scene), **given_to(METHODS["lle"], scene))


def geodesics_view(scene: Scene) -> View:
    """D, with its rows and columns in order along the surface, as those of the others are."""
    graph, order = shared_graph(scene), order_of(scene.data)
    if graph.n_pieces == 1:
        return matrix_view(geodesics(scene), order, caption="dark is near")
    check_dense(len(graph))
    return matrix_view(dijkstra(graph.undirected), order, caption="grey: no path")


def sparse_view(name: str, scene: Scene) -> View:
    """LLE's "W" or "A", or eigenmaps' "affinities" or "L"."""
    if name in ("W", "A"):
        W = lle_weights(scene)
        M = W if name == "W" else alignment_matrix(W)
    else:
        W = affinities(shared_graph(scene), scene["sigma"])
        M = W if name == "affinities" else laplacian(W)
    caption = f"{M.nnz / M.shape[0] ** 2:.1%} filled · blue < 0 < red"
    return matrix_view(M, order_of(scene.data), caption=caption)


def filling_view(scene: Scene) -> View:
    """D while the shortest-path rule fills it in: paths may pass only the first `stops` points."""
    n = len(graph := shared_graph(scene))
    check_dense(n)
    D, stops = graph.undirected.toarray(), min(scene["stops"] or 0, n)
    D[D == 0] = np.inf
    np.fill_diagonal(D, 0)
    for via in range(stops):
        np.minimum(D, D[:, via, None] + D[via], out=D)
    caption = f"{(np.isfinite(D).sum() - n) / (n * n - n):.0%} of pairs have a path · grey: none"
    return matrix_view(D, order_of(scene.data), f"D, through {stops} of {n} points", caption)


def spectrum_view(scene: Scene) -> View:
    """The top eigenvalues of B and the bottom ones of A and L. Those in use are blue."""
    graph = shared_graph(scene)
    wider = replace(scene, d=min(max(scene.d, LEAST_BARS), len(graph) - 1))
    x, marks = np.arange(wider.d), list[Mark]()
    for floor, (letter, name) in zip([2.4, 1.2, 0], SPECTRA.items(), strict=True):
        if letter == "B" and graph.n_pieces == 1:  # D is at hand
            values = classical_scaling((D := geodesics(scene)) / unit_of(D[0]), wider.d)[0]
        else:
            values = shared_result(wider, METHODS[name])[0].eigenvalues
        heights = 0.02 + np.nan_to_num(values / (values.max() or 1), posinf=1)
        boxes = np.column_stack([x, np.full(len(x), floor), x + 0.8, floor + heights])
        marks += [Bars(boxes[: scene.d], BLUE), Bars(boxes[scene.d :], FAINT)]
        marks.append(Text(letter, -0.8, floor + 0.4, size=14))
    limits = np.array([[-1.4, 0], [wider.d, 3.4]])
    return View("", "top of B · bottom of A and L", None, tuple(marks), limits, equal=False)
