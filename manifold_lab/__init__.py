"""Manifold learning, step by step: points → graph → matrix → eigenvectors → picture."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .checks import EmbeddingWarning, NeighborhoodError, Refusal
from .curvature.graph import CurvatureGraph, curvature_graph
from .datasets.dataset import Dataset
from .datasets.pictures import DataUnavailable, digits, frey_faces, usps
from .datasets.surfaces import (
    bent_word,
    bridged_clusters,
    folded_plane,
    gaussian_bump,
    moving_disk,
    moving_window,
    punctured_sphere,
    pure_noise,
    s_curve,
    swiss_hole,
    swiss_roll,
    toroidal_helix,
    twin_peaks,
)
from .diagnostics.axes import axis_novelty, independent_axes
from .diagnostics.choose_d import suggest_d
from .diagnostics.choose_k import k_evidence, suggest_k
from .diagnostics.dimension import dimension_evidence, estimate_dimension
from .diagnostics.distortion import distortion
from .diagnostics.scores import neighbors_kept, residual_variance, short_circuits, truth_error
from .exercises import check
from .graph import Graph, knn_graph, radius_graph
from .methods.eigenmaps import affinities, diffusion_map, laplacian, laplacian_eigenmaps, lpp
from .methods.isomap import geodesic_distances, isomap, landmark_isomap, shortest_path
from .methods.kernel_pca import kernel_pca
from .methods.lle import alignment_matrix, lle, reconstruction_weights
from .methods.mds import classical_scaling, gram_matrix, mds
from .methods.modified_lle import modified_lle
from .methods.pca import pca
from .methods.pieces import embed_pieces
from .methods.result import Embedding
from .methods.table import METHODS
from .methods.tangent import hessian_lle, ltsa
from .methods.tsne import tsne
from .methods.unfold import unfold
from .numerics.eigen import bottom_eigenvectors

if TYPE_CHECKING:
    from . import plots
    from .embedder import Embedder
    from .explorer.presets import explore, live

__version__ = "0.2.0"
__all__ = [
    "CurvatureGraph", "DataUnavailable", "Dataset", "Embedder", "Embedding", "EmbeddingWarning",
    "Graph", "METHODS", "NeighborhoodError", "Refusal", "affinities", "alignment_matrix",
    "axis_novelty", "bent_word", "bottom_eigenvectors", "bridged_clusters", "check",
    "classical_scaling", "curvature_graph", "diffusion_map", "digits", "dimension_evidence",
    "distortion", "embed_pieces", "estimate_dimension", "explore", "folded_plane", "frey_faces",
    "gaussian_bump", "geodesic_distances", "gram_matrix", "hessian_lle", "independent_axes",
    "isomap", "k_evidence", "kernel_pca", "knn_graph", "landmark_isomap", "laplacian",
    "laplacian_eigenmaps", "live", "lle", "lpp", "ltsa", "mds", "modified_lle", "moving_disk",
    "moving_window", "neighbors_kept", "pca", "plots", "punctured_sphere", "pure_noise",
    "radius_graph", "reconstruction_weights", "residual_variance", "s_curve", "short_circuits",
    "shortest_path", "suggest_d", "suggest_k", "swiss_hole", "swiss_roll", "toroidal_helix",
    "truth_error", "tsne", "twin_peaks", "unfold", "usps",
]

# These load matplotlib, ipywidgets or scikit-learn, so they wait until they are used.
_LAZY = {"Embedder": ".embedder", "explore": ".explorer.presets", "live": ".explorer.presets"}


def __getattr__(name: str) -> Any:
    if name == "plots":
        return import_module(".plots", __name__)
    if name in _LAZY:
        return getattr(import_module(_LAZY[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
