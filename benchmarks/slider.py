"""Time a step of K in real JupyterLab, from the key press to the new picture on the page.

python -m benchmarks.slider
"""

import tempfile
from pathlib import Path

import nbformat
import numpy as np

from tests.browser import handle, opened

STEPS = 20
OURS = "import manifold_lab as ml\ne = ml.explore(ml.swiss_roll(1000), k=8{})\n{}\ne"
NO_LOOK_AHEAD = "e.canvas.pointer.unobserve_all('rested')"
THEIRS = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.manifold import Isomap, LocallyLinearEmbedding, SpectralEmbedding
import manifold_lab as ml

roll = ml.swiss_roll(1000)

@interact(K=IntSlider(8, min=4, max=50))
def show(K):
    figure = plt.figure(figsize=(10, 5.5))
    figure.add_subplot(2, 2, 1, projection="3d").scatter(*roll.X.T, c=roll.color, s=8)
    for place, method in enumerate([Isomap, LocallyLinearEmbedding, SpectralEmbedding], 2):
        Y = method(n_neighbors=K).fit_transform(roll.X)
        figure.add_subplot(2, 2, place, title=method.__name__).scatter(*Y.T, c=roll.color, s=8)
    plt.show()
"""
# Sets window.step to the milliseconds from the next key press to the frame that shows a new image.
WATCH = """() => {
  const image = () => document.querySelector('.jp-OutputArea img'), old = image().src;
  window.step = new Promise(done => addEventListener('keydown', key => {
    (function look() {
      if (image() && image().src !== old && image().complete)
        image().decode().then(() => done(performance.now() - key.timeStamp));
      else requestAnimationFrame(look);
    })();
  }, {capture: true, once: true}));
}"""


def measure(code: str) -> list[float]:
    """The median step up through new values of K, and then back down through the same ones."""
    with tempfile.TemporaryDirectory() as folder:
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(code)], metadata=kernel
        )
        nbformat.write(notebook, path := Path(folder, "slider.ipynb"))
        with opened(path) as page:
            handle(page, "K").focus()
            page.locator(".jp-OutputArea img").scroll_into_view_if_needed()
            page.wait_for_timeout(2000)
            times = []
            for key in ["ArrowRight"] * STEPS + ["ArrowLeft"] * STEPS:
                page.evaluate(WATCH)
                page.keyboard.press(key)
                times.append(page.evaluate("window.step"))
                page.wait_for_timeout(500)
    return list(np.median(np.reshape(times, (2, STEPS)), axis=1))


def main() -> None:
    print("| Route | New K, ms | Lead | Seen K, ms | Lead |\n|---|--:|--:|--:|--:|")
    base = measure(THEIRS)
    print(f"| scikit-learn + `interact` | {base[0]:.0f} | | {base[1]:.0f} | |", flush=True)
    for name, *options in [
        ("`ml.explore`", "", ""),
        ("without drawing the next K ahead", "", NO_LOOK_AHEAD),
        ("the same, with **Curvature** on", ", curvature=True", NO_LOOK_AHEAD),
    ]:
        new, seen = measure(OURS.format(*options))
        print(
            f"| {name} | {new:.0f} | {base[0] / new:.1f} × | {seen:.0f} | {base[1] / seen:.1f} × |"
        )


if __name__ == "__main__":
    main()
