"""The one list of methods, for the explorer, `Embedder` and the benchmarks alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from inspect import signature

from ..checks import Refusal
from .eigenmaps import diffusion_map, laplacian_eigenmaps, lpp
from .isomap import isomap, landmark_isomap
from .kernel_pca import kernel_pca
from .lle import lle
from .mds import mds
from .modified_lle import modified_lle
from .pca import pca
from .result import Embedding
from .tangent import hessian_lle, ltsa
from .tsne import tsne
from .unfold import unfold


@dataclass(frozen=True, eq=False)
class Method:
    """A method, and what those who run and draw it need to know."""

    function: Callable[..., Embedding]
    title: str
    keeps_distances: bool = False  # judge it up to a similarity, not up to any affine map
    repeats: bool = False  # a later axis is often only a function of the earlier ones
    curvature: bool = False  # given points, it builds the curvature graph, not the plain one
    takes_pieces: bool = False  # its graph need not be connected

    def takes(self, parameter: str) -> bool:
        """Whether the function has a parameter of this name. Graph methods take "k"."""
        return parameter in self.defaults

    @cached_property
    def defaults(self) -> dict[str, object]:
        """The function's parameters, each with its default."""
        return {name: p.default for name, p in signature(self.function).parameters.items()}


METHODS = {
    method.function.__name__: method
    for method in [
        Method(isomap, "Isomap", keeps_distances=True),
        Method(lle, "LLE", repeats=True),
        Method(laplacian_eigenmaps, "Laplacian eigenmaps", repeats=True),
        Method(ltsa, "LTSA"),
        Method(hessian_lle, "Hessian LLE"),
        Method(modified_lle, "Modified LLE"),
        Method(diffusion_map, "Diffusion map", repeats=True),
        Method(lpp, "LPP"),
        Method(landmark_isomap, "Landmark Isomap", keeps_distances=True),
        Method(pca, "PCA", keeps_distances=True),
        Method(mds, "MDS", keeps_distances=True),
        Method(kernel_pca, "Kernel PCA", repeats=True),
        Method(unfold, "Rigid unfolding", keeps_distances=True, curvature=True),
        Method(tsne, "t-SNE", takes_pieces=True),
    ]
}


def find_method(name: str) -> Method:
    """The method of this name."""
    if name not in METHODS:
        raise Refusal(f"method={name!r}: the methods are {', '.join(METHODS)}.")
    return METHODS[name]
