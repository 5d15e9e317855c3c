"""The methods as a scikit-learn transformer."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .checks import Array, as_array
from .curvature.graph import curvature_graph
from .graph import DEFAULT_K, radius_graph
from .methods.table import find_method


class Embedder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Any method, for `Pipeline` and `GridSearchCV`: ``Embedder("isomap", k=12, d=2)``.

    Parameters
    ----------
    method : a name in `METHODS`.
    k, d : as in the method. PCA, MDS and kernel PCA use no graph, and ignore `k`.
    radius : use a radius graph in place of the K nearest.
    curvature : use the curvature-aware graph.
    reg, sigma, normalized, alpha, t, kernel, degree, landmarks : the method's own, if not None.

    Attributes
    ----------
    result_ : the method's result, with all its intermediates.
    embedding_ : its Y.
    """

    def __init__(
        self,
        method: str = "isomap",
        k: int | None = None,
        d: int = 2,
        *,
        radius: float | None = None,
        curvature: bool = False,
        reg: float | None = None,
        sigma: float | None = None,
        normalized: bool | None = None,
        alpha: float | None = None,
        t: int | None = None,
        kernel: str | None = None,
        degree: int | None = None,
        landmarks: int | None = None,
    ) -> None:
        self.method, self.k, self.d, self.radius, self.curvature = method, k, d, radius, curvature
        self.reg, self.sigma, self.normalized, self.alpha, self.t = reg, sigma, normalized, alpha, t
        self.kernel, self.degree, self.landmarks = kernel, degree, landmarks

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Embed X."""
        given = {name: value for name, value in self.get_params().items() if value is not None}
        method = find_method(given.pop("method", ""))
        k, radius, curvature = (given.pop(name, None) for name in ("k", "radius", "curvature"))
        for name in given:
            if not method.takes(name):
                raise ValueError(f"{self.method} has no parameter {name}. Leave {name}=None.")
        data: Any = X
        if method.takes("k"):
            if radius is not None and (k is not None or curvature):
                raise ValueError(f"radius={radius!r} replaces k and curvature. Give only one.")
            if radius is not None:
                data = radius_graph(X, radius)
            elif curvature:
                data = curvature_graph(X, DEFAULT_K if k is None else k)
            else:
                given["k"] = k
        self.result_ = method.function(data, **given)
        self.embedding_ = self.result_.Y
        self._n_features_out = self.embedding_.shape[1]
        validate_data(self, X if hasattr(X, "columns") else as_array(X), skip_check_array=True)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Embed X, and return its coordinates."""
        return self.fit(X).embedding_

    def transform(self, X: ArrayLike) -> Array:
        """Coordinates for new points."""
        check_is_fitted(self, "result_")
        if hasattr(X, "columns"):  # the same columns, in the same order
            validate_data(self, X, reset=False, skip_check_array=True)
        return self.result_.transform(X)
