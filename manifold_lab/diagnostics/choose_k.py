"""Choosing K: try a ladder of values, and judge each picture against the data itself."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..checks import Array
from ..graph import Graph, knn_graph
from ..methods.isomap import landmark_isomap
from ..numerics.neighbors import TIE
from .scores import neighbors_kept


@dataclass(frozen=True, eq=False)
class KEvidence:
    k: Array
    pieces: Array
    suspect_edges: Array
    score: Array
    suggestion: int


def suggest_k(X: ArrayLike) -> int:
    return k_evidence(X).suggestion


def k_evidence(X: ArrayLike) -> KEvidence:
    ks = np.array([4, 5, 6, 7, 8, 10, 12, 15])
    graphs = [knn_graph(X, k) for k in ks]
    score = np.array([neighbors_kept(X, landmark_isomap(g, landmarks=16).Y) if g.n_pieces == 1 else 0 for g in graphs])
    return KEvidence(ks, np.array([g.n_pieces for g in graphs]), 0 * ks, score, int(ks[score.argmax()]))
