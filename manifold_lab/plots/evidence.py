"""The evidence for a choice of K or d."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..checks import Array
from ..diagnostics import choose_d, choose_k, dimension
from ..graph import Graph
from ..metrics import Metric
from .style import BLUE, INK, MUTED, ORANGE, RED, new_figure


def k_evidence(X: ArrayLike | Graph, *, metric: Metric = "euclidean") -> Figure:
    """Pieces, suspect edges and Isomap's scores against K, with `suggest_k` marked."""
    found = choose_k.k_evidence(X, metric=metric)
    title = f"Suggested K = {found.suggestion}"
    if found.suggested_pieces > 1:
        title += f", which leaves {found.suggested_pieces} pieces to embed one by one"
    elif np.nanmin(found.residual) > choose_k.NOT_FLAT:
        title += ", but no K makes a flat sheet"
    figure, (pieces, suspects, scores) = _three_panels(title)
    _curve(pieces, found.k, found.pieces, BLUE, "Pieces", "K")
    _curve(suspects, found.k, found.suspect_edges, RED, "Suspect edges", "K")
    _curve(scores, found.k, found.score, BLUE, "Isomap's picture", "K")
    scores.plot(found.k, found.residual, "s-", color=MUTED, lw=2.5, ms=5, clip_on=False)
    scores.set(ylim=(0, 1.4), yticks=[0, 0.5, 1])
    scores.legend(
        ["neighbours kept", "residual variance"], loc="upper left", fontsize=12,
        edgecolor="none", framealpha=1, borderpad=0.1, labelspacing=0.1, borderaxespad=0.2,
    )
    for axes, counts in (pieces, found.pieces), (suspects, found.suspect_edges):
        if counts.max() > 10:  # one edge is enough to fold the picture, so one must show
            axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        else:
            axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set_ylim(0, 1.2 * counts.max() + 1)
    for axes in pieces, suspects, scores:
        axes.axvline(found.suggestion, color=ORANGE, lw=3, zorder=1)
        axes.set_xlim(found.k[0] - 1, 1.03 * found.k[-1] + 0.5)
    return figure


def dimension_evidence(X: ArrayLike, k: int | None = None) -> Figure:
    """Three views of the dimension: the estimate against scale, local PCA, and Isomap's residual.

    Isomap runs as in `suggest_d`: on the largest piece of the curvature graph, at k if given.
    """
    found = dimension.dimension_evidence(X)
    title = f"Estimated dimension = {found.dimension:.1f}"
    if found.range:
        title = "Estimated dimension: from {:.1f} to {:.1f}, with no plateau".format(*found.range)
    if found.bursts:
        title += f", from the means of {found.bursts:,} bursts"
    figure, (scale, local, isomap) = _three_panels(title)
    _curve(scale, found.k, found.estimates, BLUE, "Maximum likelihood", "scale, in neighbours")
    if found.range:
        scale.axhspan(*found.range, color=ORANGE, alpha=0.2, lw=0)
    else:
        scale.axhline(found.dimension, color=ORANGE, lw=3, zorder=1)
    scale.plot(found.level_k, found.dimension, "o", color=ORANGE, ms=13)
    scale.set_xscale("log", base=2)
    scale.set_xticks(found.k, map(str, found.k))
    scale.set_ylim(0, 1.25 * found.estimates.max())
    scale.yaxis.set_major_locator(MaxNLocator(5, integer=True))

    most = int(np.clip(2 * round(found.dimension) + 1, 6, 20))
    shares = found.spectrum[:most]
    local.bar(np.arange(len(shares)) + 1, shares, color=BLUE)
    _name(local, "Local PCA: share of variance", "direction")
    local.axvline(max(1, round(found.dimension)), color=ORANGE, lw=3, zorder=0)

    graph = choose_d.graph_to_judge(X, k)
    residuals = choose_d.residual_curve(graph)
    d = choose_d.elbow(residuals)
    where = f"d, at {graph.rule}" + (", largest piece" if graph.n_pieces > 1 else "")
    ds = np.arange(len(residuals)) + 1
    _curve(isomap, ds, residuals, BLUE, "Isomap: residual variance", where)
    isomap.set_ylim(0, 1.1 * max(residuals.max(), 1e-3))
    isomap.legend([isomap.axvline(d, color=ORANGE, lw=3, zorder=0)], [f"elbow: d = {d}"],
                  fontsize=12, loc="upper right", edgecolor="none", framealpha=1)
    return figure


def _three_panels(title: str) -> tuple[Figure, list[Axes]]:
    figure = new_figure(10.5, 3.3)
    figure.suptitle(title, fontsize=16, color=INK, weight="bold")
    return figure, [figure.add_subplot(1, 3, place) for place in (1, 2, 3)]


def _curve(axes: Axes, x: Array, y: Array, color: str, title: str, xlabel: str) -> None:
    axes.plot(x, y, "o-", color=color, lw=2.5, ms=6, clip_on=False)
    _name(axes, title, xlabel)


def _name(axes: Axes, title: str, xlabel: str) -> None:
    axes.set_title(title, fontsize=14, color=INK)
    axes.set_xlabel(xlabel, fontsize=13, color=INK)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 4, 5, 10]))
    axes.tick_params(labelsize=12, colors=MUTED)
    axes.spines[["top", "right"]].set_visible(False)
