"""The two ways to make a live figure: the whole explorer, or a few panels for one lesson."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..checks import Refusal, check_float, check_int, listing
from ..datasets.catalog import as_dataset, is_name, named
from ..graph import DEFAULT_K
from ..methods.table import METHODS
from ..plots.own import as_panels
from ..views.frame import CLASSIC, data_notes
from ..views.own import as_methods
from ..views.results import point_rows
from .board import BUTTONS, Board, suggested_k
from .controls import ListSlider, make_controls, menu, settings_of, slider
from .live import Live

FRONT = ["k", "suggestion", "d", "suggest_d", "axes", "attraction", "edges", "matrices"]
FRONT += ["curvature", "independent_axes", "distortion", "thumbnails", "sphere", "color_by"]
MORE = ["data", "n", "noise", "seed", "methods", "metric", "reg", "sigma", "kernel", "degree"]
MORE += ["alpha", "t", "landmarks", "normalized", "use_radius", "show_distances", "prepare"]
SERVES = [("k", "suggestion"), ("d", "suggest_d"), ("d", "axes"), ("data", "sphere")]
MAX_POINTS = 2000
SUGGESTED = object()  # stands for the suggested K, until the data has been read


def explore(
    data: Any = "swiss_roll",
    methods: Any = CLASSIC,
    *,
    show: Iterable[str] = (),
    hide: Iterable[str] = (),
    **options: Any,
) -> Live:
    """The input beside its embeddings, redrawn as the sliders K and d move.

    Parameters
    ----------
    data : a Dataset, an array, a table or its path, or a name such as "punctured_sphere".
        Data of your own opens at the suggested K.
    methods : names, scikit-learn-style estimators, finished coordinates, or your own functions
        f(X, k, d) that return an (N, d) array. A dict gives them titles.
    show, hide : names of controls to bring out from under "More…", or to leave off.
    options : `color`, `max_points` and `sliders` as in `live`, and the first value of any
        control, such as k=8, d=3, metric="cosine" or edges=True.
    """
    show, hide = _names(show), _names(hide)
    hide += [button for name, button in SERVES if name in hide]
    options.setdefault("k", None if is_name(data) else SUGGESTED)
    front = [name for name in dict.fromkeys([*FRONT, *show]) if name not in hide]
    more = [name for name in MORE if name not in show + hide]
    return _make(data, ["input"], as_methods(methods), front, more, hide, **options)


def live(
    data: Any, panels: Sequence[Any], controls: Iterable[str] = ("k",), **options: Any
) -> Live:
    """A figure from the explorer's parts: ``live(roll, ["input", "lle"], ["k", "reg"])``.

    Parameters
    ----------
    data : as in `explore`.
    panels : names of panels or methods, your own methods, or functions f(ax, scene) that draw.
    controls : names of the controls to show.
    color : a value for each row, or the name of a DataFrame's column.
    max_points : larger data is sampled down to this many rows; 2,000 unless given.
    sliders : more sliders, as {name: (low, high)} or {name: [values]}. A panel reads
        ``scene[name]``, and a method gets the value if it has a parameter of that name.
    options : the first value of any control.
    """
    return _make(
        data,
        panels if isinstance(panels, Mapping) else _names(panels),
        [],
        _names(controls),
        [],
        [],
        **options,
    )


def _make(
    data: Any,
    panels: Any,
    methods: list[Any],
    front: list[str],
    more: list[str],
    hide: list[str],
    *,
    color: Any = None,
    max_points: int = MAX_POINTS,
    sliders: Mapping[str, Sequence[Any]] | None = None,
    **presets: Any,
) -> Live:
    own = None
    if is_name(data) and color is None:
        sample = {name: presets[name] for name in ("n", "noise", "seed") if name in presets}
        named(data, **sample)  # a wrong name, or data that cannot be had, is an error now
        presets["data"] = data
    else:
        own = as_dataset(data, color).sample(check_int("max_points", max_points, 2))
        data_notes(own)  # refuses data that no setting could embed
        if ignored := [name for name in ("n", "noise", "seed") if name in presets]:
            raise Refusal(f"{listing(ignored)} only applies to data given by name.")
    controls = make_controls(methods, own is not None)
    shown = as_panels(panels)
    if any(panel.method is METHODS["kernel_pca"] for panel in shown):  # it has one width for all
        controls["sigma"] = ListSlider("sigma", [], 0, zero="default")
    for name, span in (sliders or {}).items():
        if name in controls:
            raise Refusal(f"There is a control called {name!r} already. Choose another name.")
        controls[name], front = _own_slider(name, span), [*front, name]
    known = [*controls, *BUTTONS]
    for name in [*front, *hide, *presets]:
        if name not in [*known, "picked"]:
            raise Refusal(f"There is no control called {name!r}. They are {listing(known, 99)}.")
    presets = {name: value for name, value in presets.items() if value is not None}
    metric, metrics = presets.get("metric", "euclidean"), controls["metric"]
    if metric not in metrics.options:  # any of scipy's, or a function
        label = getattr(metric, "__name__", str(metric))
        metrics.options = [*settings_of(metrics).items(), (label, metric)]
    if presets.get("k") is SUGGESTED:
        presets["k"] = suggested_k(own, metric)[0] or min(DEFAULT_K, len(point_rows(own)) - 1)
    for name in presets.keys() & {"k", "d"}:
        check_int(name, presets[name], 1)
    if "radius" in presets or ("radius" in front and "k" not in front):
        check_float("radius", presets.get("radius", 1))
        presets.setdefault("use_radius", True)
    for name, partner in ("k", "radius"), ("d", "axes"):  # shown only while they apply
        if name in front and partner not in front + hide:
            front.insert(front.index(name) + 1, partner)
    board = Board(own, controls, list(dict.fromkeys(front)), more, presets)
    return Live(board, shown)


def _own_slider(name: str, span: Sequence[Any]) -> Any:
    if isinstance(span, tuple) and len(span) == 2:
        return slider(name, *span, span[0])
    return menu(name, span) if isinstance(span[0], str) else ListSlider(name, span, span[0])


def _names(names: Iterable[Any]) -> list[Any]:
    return [names] if isinstance(names, str) else list(names)
