"""Isomap: keep the distances along the surface."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra

from ..checks import Array, check_d, check_int
from ..graph import Graph, connected_graph
from ..metrics import GIVEN
from ..numerics.batches import slices
from ..numerics.neighbors import TIE
from ..numerics.paths import all_shortest_paths
from ..progress import progress
from .mds import classical_scaling, gram_matrix
from .pca import mean_of, principal_components
from .placing import triangulate
from .result import GraphEmbedding
from .units import norms

MOST_LANDMARKS = 5000  # each costs a search of the whole graph; so many are never needed
AMPLIFIED = 10  # an axis so many times as long as the landmarks make it holds only their errors


@dataclass(frozen=True, eq=False, repr=False)
class IsomapResult(GraphEmbedding):
    """Holds the geodesic distances D from each point (rows) to the landmarks (columns).

    In exact Isomap every point is a landmark, and D is N × N.
    """

    D: Array
    landmarks: Array | None = None
    in_input_units = True

    @property
    def B(self) -> Array:
        """The Gram matrix of the landmarks' distances, made on demand."""
        return gram_matrix(self.D if self.landmarks is None else self.D[self.landmarks])

    def _place(self, X_new: Array, neighbors: Array, lengths: Array, Y: Array) -> Array:
        """Reach each landmark through the best neighbour, and triangulate."""
        rows = slice(None) if self.landmarks is None else self.landmarks
        anchors, D_anchors, Y_new = Y[rows], self.D[rows], np.empty((len(X_new), Y.shape[1]))
        for part in slices(len(X_new), 4 * len(anchors), "Placing points"):  # 4 arrays at once
            D_new = np.full((len(X_new[part]), len(anchors)), np.inf)
            for j, length in zip(neighbors[part].T, lengths[part].T, strict=True):
                np.minimum(D_new, self.D[j] + length[:, None], out=D_new)
            Y_new[part] = triangulate(D_new, anchors, D_anchors)
        return Y_new


def isomap(X: ArrayLike | Graph, k: int | None = None, d: int = 2) -> IsomapResult:
    """Embed X so that straight distances in Y match distances along the surface.

    Parameters
    ----------
    X : (N, m) points, or a Graph of them.
    k : neighbours of each point; 12 unless given. Leave it out with a Graph.
    d : dimensions of the embedding.

    Returns
    -------
    Y (N × d), `eigenvalues`, `graph`, the geodesic distances D and their Gram matrix B.

    Tenenbaum, de Silva and Langford (2000), Science 290, 2319-2323.
    """
    graph = connected_graph(X, k, dense=True)  # 1. who is near whom
    d = check_d(d, len(graph))
    D = geodesic_distances(graph)              # 2. shortest paths through the graph
    eigenvalues, Y = classical_scaling(D, d)   # 3. top eigenvectors of B = −½ H D² H, times √λ
    return IsomapResult.from_graph(graph, Y, eigenvalues, D=D)


def geodesic_distances(graph: Graph) -> Array:
    """D (N × N): the length of the shortest path through the graph between each pair of points.

    D_ij = min over i's neighbours s of length(i, s) + D_sj, with D_jj = 0. This is what scipy's
    ``dijkstra(graph.undirected)`` gives, only sooner.
    """
    return all_shortest_paths(connected_graph(graph, None, dense=True).undirected)


def shortest_path(graph: Graph, i: int, j: int) -> Array:
    """The points along the shortest path from point i to point j, both included."""
    graph = connected_graph(graph, None)
    path, j = [check_int("i", i, 0, len(graph) - 1)], check_int("j", j, 0, len(graph) - 1)
    towards_j = dijkstra(graph.undirected, indices=j, return_predecessors=True)[1]
    while path[-1] != j:
        path.append(towards_j[path[-1]])
    return np.array(path)


def landmark_isomap(
    X: ArrayLike | Graph, k: int | None = None, d: int = 2, *, landmarks: int = 50
) -> IsomapResult:
    """Isomap from the paths to a few landmarks, for data too large for an N × N matrix.

    X, k and d are as in `isomap`. Returns Y, `eigenvalues`, `graph`, the indices of the
    `landmarks`, and D (N × landmarks).

    de Silva and Tenenbaum (2003), Advances in Neural Information Processing Systems 15.
    """
    graph = connected_graph(X, k)                 # 1. who is near whom
    d = check_d(d, len(graph))
    count = check_int("landmarks", landmarks, d + 1, MOST_LANDMARKS, f" for d = {d}")
    chosen, D = _landmarks(graph, count)          # 2. shortest paths to the landmarks
    _, anchors = classical_scaling(D[chosen], d)  # 3. place the landmarks by MDS
    Y = triangulate(D, anchors, D[chosen])        # 4. place the rest by their distances
    Y[chosen] = anchors
    Y[:, np.ptp(Y, axis=0) > AMPLIFIED * np.ptp(anchors, axis=0)] = 0
    turned = principal_components(Y, d)           # 5. centre, and turn to the principal axes
    eigenvalues = turned.eigenvalues * (len(graph) - 1)
    return IsomapResult.from_graph(graph, turned.Y, eigenvalues, D=D, landmarks=chosen)


def _landmarks(graph: Graph, count: int) -> tuple[Array, Array]:
    """Spread landmarks out: the point farthest from the mean, then each from those before it."""
    points = graph.points  # given distances, the farthest from the mean has the longest row
    gap = norms(points if graph.metric == GIVEN else points - mean_of(points))
    chosen, rows = [], []
    for step in progress(range(min(count, len(graph))), "Landmarks"):
        tied = np.flatnonzero(gap >= gap.max() * (1 - TIE))  # of these, the one that sorts first
        chosen.append(tied[np.lexsort(points[tied].T)[0]] if len(tied) > 1 else tied[0])
        rows.append(dijkstra(graph.undirected, indices=chosen[-1]))
        gap = np.minimum(gap, rows[-1]) if step else rows[-1]
    return np.array(chosen), np.column_stack(rows)
