"""A student's own function, used as a method."""

from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, signature
from typing import Any

import numpy as np

from ..checks import Array, as_coordinates
from ..graph import Graph
from ..methods.result import Embedding
from ..methods.table import METHODS, Method, find_method


def as_methods(methods: Any) -> list[Method]:
    """Methods from names or functions: one, a list, or a dict with their titles as keys."""
    if isinstance(methods, Mapping):
        return [_as_method(method, title) for title, method in methods.items()]
    many = isinstance(methods, Iterable) and not isinstance(methods, str)
    return [_as_method(method) for method in (methods if many else [methods])]


def _as_method(method: Any, title: str = "") -> Method:
    if isinstance(method, Method):
        return method
    if not callable(method):
        return find_method(method)
    ours = {m.function: m for m in METHODS.values()}
    name = getattr(getattr(method, "func", method), "__name__", "your method")
    return ours.get(method) or Method(method, title or name.replace("<lambda>", "your method"))


def uses_graph(method: Method) -> bool:
    """Whether the method's answer depends on the neighbours."""
    return method.takes("graph") or "k" in _roles(method).values()


def run_own(
    method: Method, X: Array, graph: Callable[[], Graph], k: int, d: int, given: dict[str, Any]
) -> Embedding:
    """Call f(X, k, d), f(X, d) or f(graph, d). Whatever goes wrong is a ValueError."""
    first = graph() if method.takes("graph") else X.copy()
    named = {name: k if role == "k" else d for name, role in _roles(method).items()}
    try:
        out = method.function(first, **named, **given)
    except Exception as error:
        raise ValueError(f"{type(error).__name__}: {error}") from error
    Y = as_coordinates(getattr(out, "Y", out), "Y")
    if isinstance(first, Graph) and len(Y) == len(first) < len(X):
        Y = Y[first.index]
    if len(Y) != len(X):
        raise ValueError(f"The function returned {len(Y)} rows for {len(X)} points.")
    return out if isinstance(out, Embedding) else Embedding(Y, np.full(Y.shape[1], np.nan))


def _roles(method: Method) -> dict[str, str]:
    """The function's own names for k and d."""
    names = {"k": "k", "K": "k", "n_neighbors": "k", "d": "d", "n_components": "d"}
    roles = {name: role for name, role in names.items() if method.takes(name)}
    kinds = () if roles else [p.kind for p in signature(method.function).parameters.values()]
    if Parameter.VAR_KEYWORD in kinds:
        roles = {"k": "k", "d": "d"}
    return {name: role for name, role in roles.items() if role == "d" or not method.takes("graph")}
