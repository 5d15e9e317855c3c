"""The picture on the page: one matplotlib figure, sent as an image, with a pointer over it."""

from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from matplotlib import rc_context
from matplotlib.artist import Artist
from PIL import Image

from ..checks import Array
from ..plots.cloud import CAMERA, Camera
from ..plots.images import grey_pictures
from ..plots.panels import Panel
from ..plots.sheet import WIDTH, Cell, Sheet
from ..plots.style import INK, RED
from ..views.scene import SUMMARIES, Scene

DEGREES_PER_INCH = 50
Place = Sequence[float]  # shares of the picture's width and height, from its lower left corner


class Pointer(anywidget.AnyWidget):
    """`state` holds the last hover [x, y], click [x, y, time] and drag [[x, y, time], [x, y]]."""

    _esm = Path(__file__).with_name("pointer.js").read_text(encoding="utf-8")
    _css = """
        .manifold-canvas { position: relative; }
        .manifold-pointer { position: absolute; inset: 0; cursor: crosshair; touch-action: none; }
        .manifold-pointer:active { cursor: grabbing; }
        /* JupyterLab's room to scroll past the end would push a slide out of sight. */
        [data-jp-deck-mode=presenting] .jp-WindowedPanel-outer::after { display: none !important; }
    """
    state = traitlets.Dict().tag(sync=True)
    density = traitlets.Float(1.0).tag(sync=True)  # the screen's pixels for each of the page's
    rested = traitlets.Float().tag(sync=True)  # changes when a new picture has stood for a moment


class Canvas(widgets.Box):
    """Paints a sheet's cells into one image, and tells what lies under the pointer."""

    def __init__(self) -> None:
        self.image = widgets.Image(format="jpeg", layout={"width": "100%", "margin": "0"})
        self.pointer = Pointer()
        super().__init__([self.image, self.pointer], layout={"max_width": f"{100 * WIDTH:.0f}px"})
        self.add_class("manifold-canvas")
        self._cameras: dict[str, Camera] = {}
        self._grip: tuple[Place, Camera] = (), CAMERA  # where the drag began, and the camera then

    @property
    def dpi(self) -> int:
        """As fine as the screen, and no finer: every pixel costs time."""
        return 20 * int(np.clip(np.ceil(5 * self.pointer.density - 0.1), 5, 10))

    def use(self, sheet: Sheet) -> None:
        """Start on a new layout."""
        self.sheet, figure = sheet, sheet.figure
        figure.set_dpi(self.dpi)
        for artist in (figure.patch, *figure.legends):
            figure.draw_artist(artist)
        self._blank, self._painted = self._pixels.copy(), self._pixels.copy()
        self._shown: list[tuple[Scene, Camera] | None] = [None] * len(sheet.cells)
        self._epoch = object()  # frames are remembered for one layout and one set of cameras

    def frame(self, scene: Scene, hovered: int | None = None) -> tuple[bytes, list[str]]:
        """The scene as a JPEG, with the hovered row marked, and the panels' notes."""

        def make() -> tuple[bytes, list[str]]:
            self.paint(scene)
            marks = [] if hovered is None else self._marks(scene, hovered)
            return self._encode(marks), self.sheet.notes

        return SUMMARIES.get((self._epoch, scene, hovered), make)

    def paint(self, scene: Scene) -> None:
        """Bring each cell up to date, if it is not."""
        for i, cell in enumerate(self.sheet.cells):
            wanted = (
                scene if cell.panel.moves(scene) else Scene(scene.data),
                self.camera(cell.panel),
            )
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
        self.image.value = self._encode([])

    def camera(self, panel: Panel) -> Camera:
        """The angle from which a panel is seen."""
        return self._cameras.get(panel.name, CAMERA)

    def turn(self, start: Place, end: Place) -> None:
        """Turn the 3-D panel on which a drag started."""
        if (cell := self._cell_at(start)) and cell.drawn.cloud and cell.drawn.cloud.turns:
            if self._grip[0] != start:
                self._grip = start, self.camera(cell.panel)
            inches = np.subtract(end, start[:2]) * self.sheet.figure.get_size_inches()
            azimuth, elevation = self._grip[1] - DEGREES_PER_INCH * inches
            self._cameras[cell.panel.name] = azimuth, float(np.clip(elevation, -90, 90))
            self._epoch = object()

    def row_at(self, place: Place) -> int | None:
        """The row of the data that is drawn nearest to a place, if any is close."""
        if not ((cell := self._cell_at(place)) and cell.drawn.cloud):
            return None
        spots = cell.ax.transData.transform(cell.drawn.cloud.xy)
        gaps = np.hypot(*(spots - np.multiply(self.sheet.figure.bbox.size, place[:2])).T)
        return int(gaps.argmin()) if gaps.min() < 0.2 * self.dpi else None

    def _cell_at(self, place: Place) -> Cell | None:
        x, y = self.sheet.figure.get_size_inches() * place[:2]
        return next((cell for cell in self.sheet.cells if cell.box.contains(x, y)), None)

    def _marks(self, scene: Scene, row: int) -> list[Artist]:
        """Marks for a row and its neighbours in every panel, and its picture if it has one."""
        neighbors, marks = np.empty(0, dtype=int), list[Artist]()
        with suppress(ValueError):  # there is no graph at this K
            neighbors = scene.rows[scene.graph.neighbors(scene.graph.index[row])]
        for cell in self.sheet.cells:
            if cloud := cell.drawn.cloud:
                before = len(cell.ax.lines)
                cloud.join([(row, neighbor) for neighbor in neighbors], INK, 0.8)
                cloud.mark(neighbors, INK, 6, mew=1.1)
                cloud.mark([row], "white", 10, mfc=RED)
                marks += cell.ax.lines[before:]
        if scene.data.image_shape:
            grey = grey_pictures(scene.data, [row])[0]
            pixels = np.linspace(0, len(grey), int(0.8 * self.dpi), endpoint=False).astype(int)
            across = np.arange(0, grey.shape[1], len(grey) / len(pixels)).astype(int)
            grey = np.pad(grey[pixels].take(across, axis=1, mode="clip"), 2)
            bottom = len(self._painted) - int(0.4 * self.dpi) - len(grey)
            marks.append(self.sheet.figure.figimage(grey, 10, bottom, cmap="gray", vmin=0, vmax=1))
        return marks

    @property
    def _pixels(self) -> Array:
        agg: Any = self.sheet.figure.canvas
        return np.asarray(agg.get_renderer().buffer_rgba())

    @rc_context({"text.hinting": "no_hinting"})  # half the cost, and the page rescales it anyway
    def _paint(self, cell: Cell) -> None:
        left, bottom, right, top = np.round(cell.box.extents * self.dpi).astype(int)
        height = len(self._blank)
        region = slice(max(0, height - top), height - bottom), slice(left, right)
        self._pixels[region] = self._blank[region]
        for artist in (cell.ax, cell.title, cell.caption, cell.reason):
            self.sheet.figure.draw_artist(artist)
        self._painted[region] = self._pixels[region]

    def _encode(self, marks: Sequence[Artist]) -> bytes:
        """The painted cells as a JPEG, with marks on top, which are then removed."""
        pixels = self._pixels
        pixels[:] = self._painted
        for mark in marks:
            self.sheet.figure.draw_artist(mark)
            mark.remove()
        image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)
        image.save(jpeg := BytesIO(), "JPEG", quality=92, subsampling=0)
        return jpeg.getvalue()
