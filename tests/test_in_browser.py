"""The playground in real JupyterLab, worked as a lecturer works it."""

import time
from pathlib import Path

import pytest
from browser import CHROMIUM, command, handle, opened

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


def test_playground_follows_sliders_drags_and_the_pointer():
    with opened(Path(__file__).parents[1] / "notebooks/00_playground.ipynb", run=False) as page:
        page.locator(".jp-RenderedImage img").first.wait_for()  # the still, before any cell runs
        command(page, "notebook:run-all-cells")
        picture = page.locator(".manifold-canvas").first
        handle(page, "K").evaluate("e => e.scrollIntoView({block: 'start'})")
        page.wait_for_timeout(1000)
        box = picture.bounding_box()
        assert handle(page, "K").bounding_box()["y"] > 0 and box["y"] + box["height"] < 775

        def changes(action):
            before, deadline = page.screenshot(clip=box), time.monotonic() + 60
            action()
            while page.screenshot(clip=box) == before:
                assert time.monotonic() < deadline, "the picture did not change"
            page.wait_for_timeout(1000)
            assert picture.bounding_box() == box, "the page moved"

        def drag():
            page.mouse.move(box["x"] + 20, y)
            page.mouse.down()
            page.mouse.move(box["x"] + 40, y + 15, steps=4)
            page.mouse.up()

        x, y = box["x"] + box["width"] * 0.75, box["y"] + box["height"] / 4
        changes(lambda: handle(page, "K").press("ArrowRight"))
        changes(lambda: handle(page, "d").press("ArrowRight"))
        changes(lambda: page.mouse.move(x, y))
        changes(lambda: page.mouse.move(box["x"] + 20, y))  # off the points, the marks go
        changes(drag)
        changes(lambda: handle(page, "d").press("ArrowRight"))
        assert page.get_by_label("axes x").first.is_visible()
        assert not page.locator(".jp-OutputArea-output[data-mime-type$='stderr']").count()
