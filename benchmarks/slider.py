"""Time the live figure in real JupyterLab, from the pointer's move to the new picture on the page.

python -m benchmarks.slider
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tests import browser

JUMPS = [31, 9, 44, 17, 6, 38, 23, 49, 11, 27, 41, 14, 35, 8, 20]  # values of K, none twice
OURS = "import manifold_lab as ml\ne = ml.explore('swiss_roll', {})\n{}\ne"
NOTHING_AHEAD = "e._on_ahead = lambda message: {'seconds': 1e9}"
LARGE = """import manifold_lab as ml
panels = ["input", "landmark_isomap", "lle", "ltsa"]
ml.live(ml.swiss_roll(10_000), panels, [], max_points=10_000)"""
THEIRS = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.manifold import Isomap, LocallyLinearEmbedding, SpectralEmbedding
import manifold_lab as ml

roll = ml.swiss_roll(1000)

@interact(K=IntSlider(12, min=1, max=50))
def show(K):
    figure = plt.figure(figsize=(10, 5.5))
    figure.add_subplot(2, 2, 1, projection="3d").scatter(*roll.X.T, c=roll.color, s=8)
    for place, method in enumerate([Isomap, LocallyLinearEmbedding, SpectralEmbedding], 2):
        Y = method(n_neighbors=K).fit_transform(roll.X)
        figure.add_subplot(2, 2, place, title=method.__name__).scatter(*Y.T, c=roll.color, s=8)
    plt.show()
"""
# A hand does not wait for the page, but Playwright's mouse does: so these move it from the page.
HELPERS = """() => {
  window.shown = () => document.querySelector(".jp-OutputArea img")?.src
    ?? [...document.querySelectorAll(".ml-title, .ml-caption")].map(e => e.textContent).join();
  window.painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  window.slide = x => document.body.dispatchEvent(
    new MouseEvent("mousemove", {clientX: x, buttons: 1, bubbles: true}));
}"""
# Seconds until the page and the kernel have nothing more to say to each other.
QUIET = f"""async () => {{
  let start = performance.now(), last = start;
  {browser.KERNEL}.anyMessage.connect(() => {{ last = performance.now(); }});
  while (performance.now() < last + 3000) await new Promise(done => setTimeout(done, 100));
  return (last - start) / 1000;
}}"""
JUMP = """async x => {
  const old = shown(), start = performance.now();
  slide(x);
  while (!shown() || shown() === old) await new Promise(done => setTimeout(done, 1));
  await document.querySelector(".jp-OutputArea img")?.decode();
  await painted();
  return performance.now() - start;
}"""
DRAG = """async ([xs, milliseconds]) => {
  const old = shown(), seen = new Set(), start = performance.now();
  for (let now = start; now < start + milliseconds + 50; now = performance.now()) {
    slide(xs[Math.min(xs.length - 1, Math.floor((now - start) / milliseconds * xs.length))]);
    await new Promise(requestAnimationFrame);
    if (shown() && shown() !== old) seen.add(shown());
  }
  return seen.size / xs.length;
}"""
# Pictures a second, while one kind of event arrives before each picture.
RATE = """async ([type, x, y, options]) => {
  const plot = document.elementFromPoint(x, y), start = performance.now(), count = 120;
  for (let i = 0; i < count; i++) {
    const at = {clientX: x + 50 * Math.sin(i / 9), clientY: y, deltaY: i < 60 ? -2 : 2, ...options};
    plot.dispatchEvent(new (type === "wheel" ? WheelEvent : PointerEvent)(type, at));
    await new Promise(requestAnimationFrame);
  }
  return 1000 * count / (performance.now() - start);
}"""


@contextmanager
def running(code: str) -> Iterator[Any]:
    """A page that has shown the code's figure until it has stopped fetching frames."""
    with browser.served() as (folder, address), browser.chromium() as chromium:
        browser.write_notebook(folder / "slider.ipynb", code)
        page = browser.new_page(chromium)
        browser.open_notebook(page, address("slider.ipynb"))
        browser.command(page, "notebook:run-all-cells")
        page.locator(".jp-OutputArea img, .ml-grid:has(.ml-title)").scroll_into_view_if_needed()
        page.fetching = page.evaluate(QUIET)
        page.evaluate(HELPERS)
        yield page


@contextmanager
def holding(page: Any, label: str, low: int, high: int) -> Iterator[Callable[[int], float]]:
    """Hold a slider's handle down. Yield a function that gives the pixel of each of its values."""
    handle = browser.handle(page, label)
    handle.hover()
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    page.mouse.down()
    yield lambda value: track["x"] + track["width"] * (value - low) / (high - low)
    page.mouse.up()


def sliding(code: str, label: str = "K") -> tuple[float, float, float]:
    """A jump's median ms; the share shown in a drag at 40 values a second; seconds of fetching."""
    values, low, high = (JUMPS, 1, 50) if label == "K" else (range(1, 11), 0, 20)
    with running(code) as page, holding(page, label, low, high) as pixel:
        times = []
        for value in values:
            times.append(page.evaluate(JUMP, pixel(value)))
            page.wait_for_timeout(500)
        passed = range(21, 41) if label == "K" else range(11, 21)
        share = page.evaluate(DRAG, [list(map(pixel, passed)), 25 * len(passed)])
    return float(np.median(times)), share, page.fetching


def rates() -> dict[str, float]:
    """Pictures a second on 10,000 points in four panels, while a cell keeps the kernel busy."""
    with running(LARGE) as page:
        page.evaluate(f"void {browser.KERNEL}.requestExecute({{code: 'while True: pass'}})")
        page.mouse.move(*(at := browser.middle(page, 0)))
        found = {
            "Nothing: the display's rate": page.evaluate(RATE, ["none", *at, {}]),
            "Pointing": page.evaluate(RATE, ["pointermove", *at, {"pointerId": 1}]),
            "Zooming": page.evaluate(RATE, ["wheel", *at, {"ctrlKey": True}]),
        }
        page.mouse.down()
        found["Turning"] = page.evaluate(RATE, ["pointermove", *at, {"pointerId": 1}])
        page.evaluate(f"{browser.KERNEL}.interrupt()")
    return found


def main() -> None:
    print("| Route | A jump, ms | Lead | Values shown in a fast drag |\n|---|--:|--:|--:|")
    base, share, _ = sliding(THEIRS)
    print(f"| scikit-learn + `interact` | {base:.0f} | | {share:.0%} |", flush=True)
    for name, label, *options in [
        ("`ml.explore`, once it has fetched ahead ({:.1f} s)", "K", "", ""),
        ("a K never seen before", "K", "", NOTHING_AHEAD),
        ("the same, with **Curvature** on", "K", "curvature=True", NOTHING_AHEAD),
        ("a new sample of the data", "sample", "show='seed'", ""),
    ]:
        took, share, fetching = sliding(OURS.format(*options), label)
        cells = name.format(fetching), f"{took:.0f}", f"{base / took:.1f} ×", f"{share:.0%}"
        print("|", " | ".join(cells), "|", flush=True)
    print("\n| 10,000 points, kernel busy | Pictures a second |\n|---|--:|")
    for name, rate in rates().items():
        print(f"| {name} | {rate:.0f} |")


if __name__ == "__main__":
    main()
