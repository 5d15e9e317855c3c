"""The methods as a scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .checks import Array, Refusal
from .curvature.choice import choose_graph
from .methods.table import find_method
from .metrics import GIVEN, Metric, check_euclidean

PLAIN = {"radius": None, "curvature": False, "metric": "euclidean"}  # the method's own graph


class Embedder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Any method, for `Pipeline` and `GridSearchCV`: ``Embedder("isomap", k=12, d=2)``.

    Parameters
    ----------
    method : a name in `METHODS`.
    k, d : as in the method. PCA, MDS and kernel PCA use no graph, and ignore `k`.
    radius : use a radius graph in place of the K nearest.
    curvature : use the curvature-aware graph.
    metric : how a graph method measures distance, as in `knn_graph`; or "precomputed".
    reg, sigma, normalized, alpha, t, kernel, degree, landmarks, attraction : the method's own.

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
        metric: Metric = "euclidean",
        reg: float | None = None,
        sigma: float | str | None = None,
        normalized: bool | None = None,
        alpha: float | None = None,
        t: int | None = None,
        kernel: str | None = None,
        degree: int | None = None,
        landmarks: int | None = None,
        attraction: float | None = None,
    ) -> None:
        self.method, self.k, self.d = method, k, d
        self.radius, self.curvature, self.metric = radius, curvature, metric
        self.reg, self.sigma, self.normalized, self.alpha, self.t = reg, sigma, normalized, alpha, t
        self.kernel, self.degree, self.landmarks = kernel, degree, landmarks
        self.attraction = attraction

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Embed X."""
        own = self.get_params()
        method, k = find_method(own.pop("method")), own.pop("k")
        graph = {name: own.pop(name) for name in PLAIN}
        own = {name: value for name, value in own.items() if value is not None}
        for name in own:
            if not method.takes(name):
                raise Refusal(f"{self.method} has no parameter {name}. Leave {name}=None.")
        if not method.takes("k"):
            check_euclidean(self.metric, method.title)
            self.result_ = method.function(X, **own)
        elif graph == PLAIN:
            self.result_ = method.function(X, k, **own)
        elif self.radius is not None and k is not None:
            raise Refusal(f"radius={self.radius!r} replaces k. Give only one.")
        else:
            graph["curvature"] |= method.curvature
            self.result_ = method.function(choose_graph(X, k, **graph), **own)
        self.embedding_ = self.result_.Y.copy()
        self._n_features_out = self.embedding_.shape[1]
        validate_data(self, X if hasattr(X, "dtypes") else np.asarray(X), skip_check_array=True)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Embed X, and return its coordinates."""
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Coordinates for new points. A table's columns are matched by name."""
        check_is_fitted(self, "result_")
        return self.result_.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == GIVEN  # so that a split takes columns too
        return tags
