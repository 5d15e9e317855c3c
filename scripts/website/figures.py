"""Run the cells that make a lesson's live figures, and save the frames that the site offers."""

import ast
import time
import tomllib
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from lessons import cells_for_figures, is_live, uses_unlicensed_data

import manifold_lab as ml
from manifold_lab.datasets.catalog import SURFACES
from manifold_lab.explorer.controls import ListSlider
from manifold_lab.explorer.live import Live
from manifold_lab.explorer.page import fragment
from manifold_lab.views.frame import CLASSIC

OFFERS = tomllib.loads(Path(__file__).with_name("offers.toml").read_text(encoding="utf-8"))
PLAYGROUND = "00"


def save_figures(path: Path, folder: Path) -> dict[int | str, str]:
    """The HTML of each live figure, by its cell's place. Their frames go into the site's folder."""
    start, notebook, number = time.monotonic(), nbformat.read(path, as_version=4), path.name[:2]
    pictures, saved = not uses_unlicensed_data(notebook), {}
    with _aside():
        for place, figure, controls in _offered(number, _figures(notebook)):
            beside = folder, f"frames/{number}-{place}"
            saved[place] = fragment(figure, controls, pictures=pictures, beside=beside)
    print(f"{path.name}: {len(saved)} live, {time.monotonic() - start:.0f} s", flush=True)
    return saved


def _figures(notebook: nbformat.NotebookNode) -> dict[int, Live]:
    """The value of each live cell's last expression."""
    figures, names = {}, {"__name__": "__main__", "display": print}
    for place in cells_for_figures(notebook):
        cell = notebook.cells[place]
        tree = ast.parse(cell.source)
        last = tree.body.pop() if is_live(cell) else None
        exec(compile(tree, f"cell {place}", "exec"), names)
        if last:
            figures[place] = eval(ast.unparse(last), names)
    return figures


def _offered(number: str, figures: dict[int, Live]) -> Iterator[tuple[int | str, Live, Any]]:
    """Each figure with its place, and the values of its controls that are to work."""
    if number == PLAYGROUND:  # as two figures: every switch on every data set would be too many
        ((place, explorer),) = figures.items()
        yield place, explorer, OFFERS["playground"]
        offer = OFFERS["other_data"]
        yield "data", ml.live(offer["data"][0], ["input", *CLASSIC], list(offer)), offer
        return
    for place, figure in figures.items():
        names = [name for name in figure.shown if name != "axes"]
        offer = OFFERS.get(number, {}).get(" ".join(names), {})
        if "data" in names and "data" not in offer:  # the menu also holds USPS and the faces
            offer = offer | {"data": list(SURFACES)}
        for name, values in offer.items():  # in the lab, a value that a list lacks can be typed
            if isinstance(control := figure.controls[name], ListSlider):
                control.offer([*control.values, *values], control.value)
        yield place, figure, dict.fromkeys(names) | offer


@contextmanager
def _aside() -> Iterator[None]:
    """A lesson may print, warn, show progress and write files. None of that is for the site."""
    with TemporaryDirectory() as scratch, chdir(scratch):
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            yield
