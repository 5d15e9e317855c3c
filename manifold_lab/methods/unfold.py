"""Rigid unfolding: flatten each patch, then lay the patches down, turned but never stretched.

With z_ij the edge from i to j in i's flat patch, and R_i a rotation, the cost is
Σ |(y_j − y_i) − z_ij R_i|². Given Y, each best R_i is an SVD; given R, Y solves L Y = Gᵀ R.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from scipy.sparse.linalg import SuperLU

from ..checks import Array, check_d
from ..curvature.graph import curvature_graph
from ..diagnostics.scores import neighbors_kept, residual_variance
from ..graph import DEFAULT_K, Graph, connected_graph
from ..numerics.batches import equal_rows, principal_coordinates
from ..numerics.eigen import signs
from ..numerics.factor import factorize
from ..numerics.rotations import nearest_rotations
from .eigenmaps import laplacian
from .isomap import IsomapResult, landmark_isomap
from .lle import MixtureEmbedding
from .pca import principal_components

STEPS = 40      # enough to take the noise out of a start, though not a fold
SETTLED = 1e-4  # of a patch's radius: a step that moves the points less is the last
EXACT = 0.99    # a map that keeps this share of the neighbours needs no rival
BETTER = 0.002  # a smaller gain in that share is chance
SNUG = 0.05     # patches of less strain may overrule the geodesics; others may have buckled,
ASTRAY = 0.02   # and may add only this much to Isomap's residual variance


@dataclass(frozen=True, eq=False, repr=False)
class UnfoldResult(MixtureEmbedding):
    """Holds the flat edges Z (edges × d), each patch's rotation R (N, d, d) and its `strain` (N,).

    `isomap` is the picture to beat. If it was not beaten, `rigid` is False, and Y is its Y.
    """

    isomap: IsomapResult
    rigid: bool
    Z: Array
    R: Array
    strain: Array
    in_input_units = True


def unfold(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> UnfoldResult:
    """Lay X flat so that each patch keeps its shape and size: exact on a sheet of any outline.

    X, k and d are as in `isomap`. Given points, it builds their curvature graph. Returns Y,
    `graph`, the intermediates of `UnfoldResult`, and the variances of Y as `eigenvalues`.

    After Liu, Zhang, Xu, Gotsman and Gortler (2008), Computer Graphics Forum 27, 1495-1504.
    """
    graph = connected_graph(X, k)                      # 1. who is near whom, along the surface
    graph.check_coordinates("unfold")
    d = check_d(d, *graph.points.shape)
    graph = graph if isinstance(X, Graph) else curvature_graph(graph)
    patches = Patches(graph, d)                        # 2. flatten each patch
    isomap = landmark_isomap(graph, d=d)               # 3. the picture to beat
    best = best_rigid_map(patches, isomap)             # 4. turn the patches, and place the points
    turned = principal_components(isomap.distinct_Y if best is None else best, d)
    Y, unit = turned.Y * signs(turned.Y, graph.points), graph.reach
    steps = patches.Z * unit, patches.turn(Y / unit), patches.strain(Y / unit)
    return UnfoldResult(Y[graph.index], turned.eigenvalues, graph, isomap, best is not None, *steps)


def best_rigid_map(patches: "Patches", isomap: IsomapResult) -> Array | None:
    """Relax from two starts, and return the Y that keeps most neighbours; None if Isomap does.

    The least strain would be a poor judge: it cannot see a map that lies across itself.
    """
    graph, d = isomap.graph, patches.d
    if getattr(graph, "dimension", None) == 1 or patches.flatness < d / (d + 1):
        return None  # a curve has no shape to keep, and patches fuller than a ball have no plane
    near, unit = graph.at(DEFAULT_K), graph.reach
    best, kept, unexplained = None, neighbors_kept(near, isomap.Y), residual_variance(isomap)[-1]
    for R in patches.hinged(), patches.turn(isomap.distinct_Y / unit):
        Y = patches.relax(R)
        rival = replace(isomap, Y=unit * Y[graph.index])
        fits = np.median(patches.strain(Y)) < SNUG
        if fits or residual_variance(rival)[-1] < unexplained + ASTRAY:
            if (score := neighbors_kept(near, rival.Y)) > kept + BETTER:
                best, kept = unit * Y, score
        if kept >= EXACT:
            break
    return best


class Patches:
    """A graph's patches, each laid flat by PCA, in units of the graph's reach."""

    def __init__(self, graph: Graph, d: int) -> None:
        self.edges, self.d = graph.lengths / graph.reach, d
        self.axes, self.Z = np.zeros((*graph.points.shape, d)), np.zeros((self.edges.nnz, d))
        total = 0.0
        for centres, neighbors, offsets in graph.patches():
            axes = principal_coordinates(offsets.mT, d)[1]
            places = self.edges.indptr[centres, None] + np.arange(neighbors.shape[1])
            self.axes[centres, :, : axes.shape[2]] = axes
            self.Z[places] = offsets @ self.axes[centres]
            total += np.square(offsets).sum()
        shadows = np.maximum(np.linalg.norm(self.Z, axis=1), 1e-9)
        self.flatness = np.square(shadows).sum() / total
        self.Z *= (self.edges.data / shadows)[:, None]  # each edge keeps its whole length
        # Row (a, i) of G Y is Σ_j z_ija (y_j − y_i).
        self.G = sparse.vstack([-laplacian(self._on_edges(z)) for z in self.Z.T], format="csr")
        self.G_transposed = self.G.T

    def turn(self, Y: Array) -> Array:
        """The best R (N, d, d) for this Y: R_i is the rotation nearest Σ_j z_ijᵀ (y_j − y_i)."""
        return nearest_rotations((self.G @ Y).reshape(self.d, -1, self.d).swapaxes(0, 1))

    def place(self, R: Array) -> Array:
        """The best Y (N × d) for these rotations: the solution of L Y = Gᵀ R."""
        return self._factors.solve(self.G_transposed @ R.swapaxes(0, 1).reshape(-1, self.d))

    def relax(self, R: Array) -> Array:
        """Y, after placing and turning in turn. Looking ahead, as Nesterov does, saves steps."""
        before = Y = self.place(R)
        for step in range(STEPS):
            before, Y = Y, self.place(self.turn(Y + step / (step + 3) * (Y - before)))
            if (Y - before).std(axis=0).max() < SETTLED:
                break
        return Y

    def hinged(self) -> Array:
        """R, from hinging each patch to a neighbour that tilts little, as in the net of a box."""
        tilts = np.empty(self.edges.nnz)
        for i, places in equal_rows(self.edges, self.axes[0].size):
            cosines = self.axes[i, None].mT @ self.axes.take(self.edges.indices[places], axis=0)
            tilts[places] = 1 + self.d - np.square(cosines).sum(axis=(2, 3))  # 0 would be no edge
        tree = minimum_spanning_tree(self._on_edges(tilts))
        parents = np.maximum(breadth_first_order(tree, 0, directed=False)[1], 0)
        R = nearest_rotations(self.axes.mT @ self.axes[parents])
        while parents.any():  # R_i turns patch i to its parent; then to its grandparent, and so on
            R, parents = R @ R[parents], parents[parents]
        return R

    def strain(self, Y: Array) -> Array:
        """By what share of their length (N,) each patch's edges miss, in root mean square."""
        i, j = self.edges.tocoo().coords
        turned = np.einsum("ea,eab->eb", self.Z, self.turn(Y).take(i, axis=0))
        misses = Y.take(j, axis=0) - Y.take(i, axis=0) - turned
        missed, whole = (np.bincount(i, (v**2).sum(axis=1), len(Y)) for v in (misses, self.Z))
        return np.sqrt(missed / np.where(whole > 0, whole, 1))

    @cached_property
    def _factors(self) -> SuperLU:
        L = laplacian(self.edges.sign() + self.edges.sign().T)
        L[0, 0] += 1  # pins y_0 to the origin: L alone leaves a shift free
        return factorize(L)

    def _on_edges(self, values: Array) -> sparse.csr_array:
        return sparse.csr_array((values, self.edges.indices, self.edges.indptr), self.edges.shape)
