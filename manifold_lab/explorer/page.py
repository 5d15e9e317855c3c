"""A live figure as a web page: every frame is made now, and js/page.js looks them up."""

import base64
import gzip
import html
import json
from collections.abc import Iterable, Mapping
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..checks import Array, listing
from ..numerics.factor import one_thread
from ..progress import progress
from .board import SAMPLE
from .canvas import STYLE, about_rows, for_page, script
from .controls import kind_of, settings_of
from .parcel import Parcel

if TYPE_CHECKING:
    from .live import Live

SCRIPT = "{" + script("page.js") + "}"  # brings each fragment before it to life
MOST_D = 3  # beyond it a picture needs the menus of axes, and those would multiply the frames
MOST_TOGETHER = 400  # settings of the sliders; if there are more, they move one at a time
MOST_DOTS = 1.5e6  # frames times rows: about a minute of work, and a file that can be mailed
ALWAYS_COMBINE = ("edges", "curvature", "thumbnails")
GRAPH = ("curvature", "k", "radius", "metric", *SAMPLE)
Offered = dict[str, dict[Any, Any]]
FRAGMENT = """<div class="ml-live ml-saved"><script type="application/json">{table}</script>
<noscript>This figure needs JavaScript.</noscript><p class="ml-limits">{limits}</p></div>"""
PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<style>{style}
html {{ color-scheme: light dark; background: light-dark(#fff, #14161b); }}
body {{ max-width: 1500px; margin: 12px auto; padding: 0 16px; }}</style>
{fragment}<script>{script}</script></html>
"""


def page(live: "Live") -> str:
    """A whole page that holds the figure, and makes no request."""
    title = html.escape(live.scene.data.name)
    return PAGE.format(title=title, style=STYLE, fragment=fragment(live), script=SCRIPT)


def fragment(
    live: "Live",
    controls: Mapping[str, Iterable[Any] | None] | None = None,
    *,
    pictures: bool = True,
    beside: tuple[Path, str] | None = None,
) -> str:
    """The figure as HTML, for a page that also holds STYLE and then SCRIPT.

    controls : those that are to work, each with its values, or None for all of them. By default,
        the sliders and switches on show. The figure says that the others need the lab.
    pictures : False leaves out the pictures that the data's rows are.
    beside : the page's folder, and a name in it such as "frames/03-2". Only the first frame is then
        in the HTML; the others are in files of that name, which load when they are needed.
    """
    offered = _offered(live, controls, pictures)
    start = [list(o.values()).index(live.controls[name].value) for name, o in offered.items()]
    alone = _one_at_a_time(live, offered)
    places = np.array(list(np.ndindex(*map(len, offered.values()))), dtype=int)
    lone = np.array([name in alone for name in offered], dtype=bool)
    places = places[(places != start)[:, lone].sum(axis=1) <= 1]
    # File 0 has the first frame, 1 the first control's others, 2 one further change, 3 the rest.
    moved = places != start
    files = np.minimum(moved.any(axis=1) + moved[:, 1:].sum(axis=1), 3 if beside else 0)
    parcels = _parcels(live, offered, places, files.tolist(), pictures)
    saved = {"start": start, "alone": lone.tolist(), "parcel": parcels.pop(0)}
    saved["controls"] = [_described(name, live.controls[name], offered[name]) for name in offered]
    if beside:
        folder, saved["files"] = beside
        (folder / beside[1]).parent.mkdir(parents=True, exist_ok=True)
        for file, text in parcels.items():
            code = f'document.currentScript.parcel = "{text}";'
            (folder / f"{beside[1]}-{file}.js").write_text(code)
    table, limits = json.dumps(saved).replace("<", "\\u003c"), _limits(live, offered, alone)
    return FRAGMENT.format(table=table, limits=html.escape(limits))


def _offered(live: "Live", controls: Any, pictures: bool) -> Offered:
    """What each control that is to work can show, with the value that it means."""
    if controls is None:
        kinds = {name: kind_of(live.controls[name]) for name in live.shown}
        working = [name for name in live.board.front if kinds.get(name) in ("slider", "switch")]
        controls = {name: range(1, MOST_D + 1) if name == "d" else None for name in working}
    offered = {}
    for name, values in controls.items():
        control = live.controls[name]
        options = settings_of(control)
        wanted = [*(options.values() if values is None else values), control.value]
        offered[name] = {shown: value for shown, value in options.items() if value in wanted}
    return {name: options for name, options in offered.items() if pictures or name != "thumbnails"}


def _one_at_a_time(live: "Live", offered: Offered) -> list[str]:
    """The controls that cannot be combined, as there would be too many frames."""
    sliders = [name for name in offered if kind_of(live.controls[name]) != "switch"]
    if prod(len(offered[name]) for name in sliders) > MOST_TOGETHER:
        return sliders
    if prod(map(len, offered.values())) * len(live.scene.data) > MOST_DOTS:
        return [name for name in offered if name not in (*sliders[:1], *ALWAYS_COMBINE)]
    return []


def _parcels(
    live: "Live", offered: Offered, places: Array, files: list[int], pictures: bool
) -> dict[int, str]:
    """For each file, its frames by the places of their controls: packed, zipped and as text."""
    parcels = {file: Parcel(compact=True) for file in files}
    tables: dict[int, dict[str, Any]] = {file: {} for file in files}
    values = {name: list(options.values()) for name, options in offered.items()}
    # The frames of one graph come together, while its shortest paths are still in the cache.
    of_graph = [places[:, i] for i, name in enumerate(values) if name in GRAPH]
    order = np.lexsort([np.array(files), *of_graph])
    for place, file in progress([(places[i], files[i]) for i in order], "Saving"):
        changes = {name: values[name][at] for name, at in zip(values, place, strict=True)}
        with one_thread():
            scene = live.board.scene(**changes, **({} if pictures else {"thumbnails": False}))
            frame = for_page(live.rows(**changes), scene, live.tall)
        frame["about"] = about_rows(scene.data, scene.color_by, pictures)
        tables[file][",".join(map(str, place))] = parcels[file].add(frame)
    zipped = {file: gzip.compress(parcels[file].pack(tables[file]), 6, mtime=0) for file in tables}
    return {file: base64.b64encode(content).decode() for file, content in zipped.items()}


def _described(name: str, control: Any, options: dict[Any, Any]) -> dict[str, Any]:
    words = {"label": control.description, "tooltip": control.tooltip or ""}
    return words | {"kind": kind_of(control), "options": list(options), "resamples": name in SAMPLE}


def _limits(live: "Live", offered: Offered, alone: list[str]) -> str:
    """What this page cannot do, in words."""
    lacking = []
    for name in [*live.board.shown, *(["more"] if live.board.more else [])]:
        control = (live.controls | live.board.buttons | {"more": live.board.opener})[name]
        label = getattr(control, "description", name)
        if name not in offered and name != "axes":
            lacking.append(f"“{label}”")
        elif name in offered and len(offered[name]) < len(settings_of(control)):
            few = len(offered[name]) <= 8
            rest = f"{label} other than {listing(offered[name])}"
            lacking.append(rest if few else f"other values of {label}")
    if any(panel.picks and not panel.draw for row in live.rows() for panel in row):
        lacking.append("clicking on a point to pick it")
    words = f"These need the lab (manifold_lab): {'; '.join(lacking)}." if lacking else ""
    labels = ", ".join(live.controls[name].description for name in alone)
    return f"On this page, these change one at a time: {labels}. {words}" if alone[1:] else words
