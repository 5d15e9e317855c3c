"""The picture on the page: one matplotlib figure, sent as an image, with a pointer over it."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from matplotlib.artist import Artist
from PIL import Image

from ..checks import Array
from ..plots.cloud import CAMERA, Camera
from ..plots.images import grey_pictures
from ..plots.sheet import WIDTH, Cell, Sheet
from ..plots.style import INK, RED
from ..scene import Scene

DPI = 150  # 1.5 pixels for each of the page's, for sharp text on a projector


class Pointer(anywidget.AnyWidget):
    """`state` holds the last hover [x, y], click [x, y, time] and drag [[x, y, time], [x, y]]."""

    _esm = Path(__file__).with_name("pointer.js").read_text(encoding="utf-8")
    _css = """
        .manifold-canvas { position: relative; }
        .manifold-pointer { position: absolute; inset: 0; cursor: crosshair; touch-action: none; }
        .manifold-pointer:active { cursor: grabbing; }
    """
    state = traitlets.Dict().tag(sync=True)


class Canvas(widgets.Box):
    """Paints a sheet's cells into one image, and tells what lies under the pointer."""

    def __init__(self) -> None:
        self.image = widgets.Image(format="jpeg", layout={"width": "100%", "margin": "0"})
        self.pointer = Pointer()
        super().__init__([self.image, self.pointer], layout={"max_width": f"{100 * WIDTH:.0f}px"})
        self.add_class("manifold-canvas")

    def use(self, sheet: Sheet) -> None:
        """Start on a new layout."""
        self.sheet, figure = sheet, sheet.figure
        figure.set_dpi(DPI)
        figure.draw_artist(figure.patch)
        for legend in figure.legends:
            figure.draw_artist(legend)
        self._blank = self._pixels.copy()
        self._painted = self._blank.copy()
        self._shown: list[tuple[Scene, Camera] | None] = [None] * len(sheet.cells)

    def paint(self, scene: Scene, cameras: dict[str, Camera]) -> None:
        """Bring each cell up to date, if it is not."""
        for i, cell in enumerate(self.sheet.cells):
            wanted = scene, cameras.get(cell.panel.name, CAMERA)
            if self._shown[i] != wanted:
                self._shown[i] = None
                cell.draw(*wanted)
                self._paint(cell)
                self._shown[i] = wanted

    def fail(self, reason: str) -> None:
        """Show a reason in the first cell, and nothing in the others."""
        self._shown = [None] * len(self._shown)
        for i, cell in enumerate(self.sheet.cells):
            cell.fail("" if i else reason)
            self._paint(cell)
        self.image.value = self.encode()

    def encode(self, marks: Sequence[Artist] = ()) -> bytes:
        """The painted cells as a JPEG, with marks on top that are then removed."""
        pixels = self._painted
        if marks:
            pixels = self._pixels
            pixels[:] = self._painted
            for mark in marks:
                self.sheet.figure.draw_artist(mark)
                mark.remove()
        image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels.data, "raw", "RGBX", 0, 1)
        image.save(jpeg := BytesIO(), "JPEG", quality=90, subsampling=0)
        return jpeg.getvalue()

    def highlight(self, scene: Scene, row: int, neighbors: Array) -> list[Artist]:
        """Marks for a row and its neighbours in every panel, and its picture if it has one."""
        marks: list[Artist] = []
        for cell in self.sheet.cells:
            if (cloud := cell.drawn.cloud) and len(cloud.xy) == len(scene.data):
                before = len(cell.ax.lines)
                cloud.join([(row, neighbor) for neighbor in neighbors], INK, 0.8)
                cloud.mark(neighbors, INK, 6, mew=1.1)
                cloud.mark([row], "white", 10, mfc=RED)
                marks += cell.ax.lines[before:]
        if scene.data.image_shape:
            grey = grey_pictures(scene.data, [row])[0]
            zoom = max(1, int(0.75 * DPI) // max(grey.shape))
            grey = np.pad(grey.repeat(zoom, axis=0).repeat(zoom, axis=1), 2)
            top = len(self._painted) - int(0.35 * DPI) - len(grey)
            marks.append(self.sheet.figure.figimage(grey, 10, top, cmap="gray", vmin=0, vmax=1))
        return marks

    def cell_at(self, place: Sequence[float]) -> Cell | None:
        """The cell under a place, given as shares of the width and height."""
        x, y = self.sheet.figure.get_size_inches() * place[:2]
        return next((cell for cell in self.sheet.cells if cell.box.contains(x, y)), None)

    def row_at(self, place: Sequence[float]) -> int | None:
        """The row of the data that is drawn nearest to a place, if any is close."""
        if not ((cell := self.cell_at(place)) and cell.drawn.cloud):
            return None
        spots = cell.ax.transData.transform(cell.drawn.cloud.xy)
        gaps = np.hypot(*(spots - self.sheet.figure.bbox.size * place[:2]).T)
        return int(gaps.argmin()) if gaps.min() < 0.2 * DPI else None

    @property
    def _pixels(self) -> Array:
        return np.asarray(self.sheet.figure.canvas.get_renderer().buffer_rgba())  # type: ignore[attr-defined]

    def _paint(self, cell: Cell) -> None:
        left, bottom, right, top = np.round(cell.box.extents * DPI).astype(int)
        height = len(self._blank)
        region = slice(max(0, height - top), height - bottom), slice(left, right)
        self._pixels[region] = self._blank[region]
        for artist in (cell.ax, cell.title, cell.caption, cell.reason):
            self.sheet.figure.draw_artist(artist)
        self._painted[region] = self._pixels[region]
