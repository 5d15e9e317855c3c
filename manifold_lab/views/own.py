"""A user's own method: a function, a scikit-learn-style estimator, or finished coordinates."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from inspect import Parameter, Signature, signature
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Array, Refusal, as_coordinates
from ..datasets.dataset import Dataset
from ..graph import Graph
from ..methods.result import Embedding
from ..methods.table import METHODS, Method, find_method

OURS = {id(method.function): method for method in METHODS.values()}
ROLES = {"k": "k", "K": "k", "n_neighbors": "k", "d": "d", "n_components": "d"}


class Coordinates:
    """Coordinates computed elsewhere. They belong to the first data that they are shown with."""

    def __init__(self, values: Any) -> None:
        if isinstance(values, Embedding):
            values = values.Y if values.source.index is None else values.to_frame()
        self.values, self.X = deepcopy(values), None

    def __call__(self, data: Any) -> Any:
        self.X = data.X if self.X is None else self.X
        if not np.array_equal(self.X, data.X):
            raise Refusal("These coordinates were given for other data.")
        Y = np.asarray(data.align(self.values, "Y"))
        return pd.DataFrame(Y, data.index)  # so that errors name rows


def as_methods(methods: Any) -> list[Method]:
    """Methods, each with its own title: from one, a list, or a dict with the titles as keys."""
    if isinstance(methods, Mapping):
        found = [replace(as_method(method), title=str(title)) for title, method in methods.items()]
    elif isinstance(methods, Iterable) and not isinstance(methods, str) and not _is_table(methods):
        found = [as_method(method) for method in methods]
    else:
        found = [as_method(methods)]
    titles = unique(method.title for method in found)
    return [m if m.title == t else replace(m, title=t) for m, t in zip(found, titles, strict=True)]


def as_method(method: Any) -> Method:
    """A method from a name, a function, an estimator, a result or coordinates."""
    if isinstance(method, Method):
        return method
    if hasattr(method, "fit_transform") or hasattr(method, "fit"):
        estimator = method() if isinstance(method, type) else deepcopy(method)
        return Method(_fitter(estimator), type(estimator).__name__)
    if isinstance(method, Embedding) or _is_table(method) or isinstance(method, list):
        return Method(Coordinates(method), "your coordinates")
    if not callable(method):
        return find_method(method)
    function = method.func if isinstance(method, partial) else method
    fixed = ", ".join(f"{n}={v!r:.12}" for n, v in fixed_in(method).items())
    name = getattr(function, "__name__", "<lambda>").replace("<lambda>", "your method")
    plain = OURS.get(id(function)) or Method(method, name)
    title = f"{plain.title} ({fixed})" if fixed else plain.title
    return plain if function is method else replace(plain, function=method, title=title)


def unique(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that has come before."""
    seen: list[str] = []
    for name in names:
        tries = [name, *(f"{name} {number}" for number in range(2, len(seen) + 2))]
        seen.append(next(attempt for attempt in tries if attempt not in seen))
    return seen


def fixed_in(function: Any) -> dict[str, Any]:
    """The parameters that a `partial` has settled. No slider overrides them."""
    return function.keywords if isinstance(function, partial) else {}


def is_ours(method: Method) -> bool:
    """Whether it runs a function of this package, perhaps under another title or in a `partial`."""
    function = getattr(method.function, "func", method.function)
    return id(function) in OURS and not {"k", "d"} & {*fixed_in(method.function)}


def uses_graph(method: Method) -> bool:
    """Whether the method is given the scene's graph, and not just the points."""
    return method.takes("k" if is_ours(method) else "graph")


def roles(method: Method) -> dict[str, str]:
    """The function's own names for k and d. In a pipeline, those of the last step to have them."""
    found = {ROLES[end]: name for name in method.defaults if (end := name.split("__")[-1]) in ROLES}
    kinds = () if found else [p.kind for p in signature(method.function).parameters.values()]
    if Parameter.VAR_KEYWORD in kinds:
        found = {"k": "k", "d": "d"}
    if method.takes("graph"):
        found.pop("k", None)
    return {role: name for role, name in found.items() if name not in fixed_in(method.function)}


def run_own(
    method: Method, data: Dataset, graph: Graph | None, sizes: dict[str, int], given: dict[str, Any]
) -> Embedding:
    """Call f(X, k, d), f(X, d) or f(graph, d), with `sizes` holding k and d."""
    if isinstance(method.function, Coordinates):
        out: Any = method.function(data)
    else:
        given = given | {name: sizes[role] for role, name in roles(method).items()}
        with users_code():
            out = deepcopy(method.function(data.X.copy() if graph is None else graph, **given))
    Y = as_coordinates(out if _is_table(out) else getattr(out, "Y", out), "Y")
    if graph is not None and len(Y) == len(graph) < len(data):
        Y = Y[graph.index]
    if len(Y) != len(data):
        raise Refusal(f"The function returned {len(Y)} rows for {len(data)} points.")
    if isinstance(out, Embedding):
        return replace(out, source=data.source)
    return Embedding(Y, np.full(Y.shape[1], np.nan), source=data.source)


@contextmanager
def users_code() -> Iterator[None]:
    """Whatever goes wrong in a user's function is a Refusal, and so shows in its panel."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(f"{type(error).__name__}: {error}") from error


def _is_table(value: Any) -> bool:
    return hasattr(value, "shape")


def _fitter(estimator: Any) -> Callable[..., Any]:
    """A function of X and the estimator's parameters, which fits a copy of it."""

    def fit(X: Array, **settings: Any) -> Array:
        fresh = deepcopy(estimator).set_params(**settings) if settings else deepcopy(estimator)
        return np.asarray((getattr(fresh, "fit_transform", None) or fresh.fit)(X))

    names = filter(str.isidentifier, getattr(estimator, "get_params", dict)())
    vars(fit)["__signature__"] = Signature([Parameter(n, Parameter.KEYWORD_ONLY) for n in names])
    return fit
