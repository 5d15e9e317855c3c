"""The live figure in real Jupyter, worked as a lecturer works it."""

import json
from pathlib import Path

import pandas as pd
import pytest
from browser import (
    CHROMIUM,
    KERNEL,
    chromium,
    command,
    drag,
    handle,
    middle,
    new_page,
    open_notebook,
    press,
    run,
    served,
    settled,
    titles,
    write_notebook,
)

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
SETUP = """
import os, time, numpy as np, pandas as pd, manifold_lab as ml
calls = []
def shadow(X, k, d):  # it keeps the kernel busy for as long as a file exists
    while os.path.exists("hold"):
        time.sleep(0.02)
    calls.append(k)
    return (X * [1, k, 1])[:, :d]
"""
SMALL = "ml.explore('s_curve', n=200)"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def lab():
    with served() as found:
        yield found


@pytest.fixture(scope="module")
def notebook(browser, lab):
    write_notebook(lab[0] / "shared.ipynb", "")
    page = new_page(browser)
    open_notebook(page, lab[1]("shared.ipynb"))
    run(page, SETUP)
    return page


@pytest.fixture
def show(notebook, lab):
    """A function that puts a live figure `e` in the notebook's one cell, and gives the page."""

    def show(code):
        command(notebook, "notebook:clear-all-cell-outputs")
        cell = "jupyterapp.shell.currentWidget.content.model.cells.get(0).sharedModel"
        notebook.evaluate(f"code => {cell}.setSource(code)", f"e = {code}; e")
        command(notebook, "notebook:run-cell")
        notebook.locator(".ml-live").evaluate("e => e.scrollIntoView()")
        settled(notebook)
        return notebook

    yield show
    (lab[0] / "hold").unlink(missing_ok=True)
    assert not notebook.errors


def until(page, code):
    """Wait until an expression is true in the kernel."""
    for _ in range(600):
        if run(page, f"print(bool({code}))") == "True":
            return
        page.wait_for_timeout(100)
    raise AssertionError(code)


def test_the_picture_follows_the_controls_and_stays_in_its_place_on_the_screen(show):
    page = show(SMALL)
    slider, before = page.locator(".widget-slider").last.bounding_box(), settled(page)
    tools = page.locator(".ml-tools").bounding_box()
    handle(page, "K").press("ArrowRight")
    after = settled(page, "K = 13")
    assert after[0] == before[0] and all(a != b for a, b in zip(after[1:], before[1:], strict=True))
    for d in (3, 4):
        handle(page, "d").press("ArrowRight")
        settled(page, f"d = {d}")
    page.get_by_label("axes x").wait_for()
    assert page.locator(".widget-slider").last.bounding_box() == slider
    assert page.locator(".ml-tools").bounding_box() == tools
    press(page, "⇄ Sphere")
    settled(page, "sphere")
    press(page, "Matrices")
    press(page, "More…")
    page.get_by_label("metric").wait_for()
    assert len(settled(page, "Laplacian")) == 9
    assert page.locator(".ml-tools").bounding_box()["y"] == tools["y"]
    assert handle(page, "K").bounding_box()["y"] > 90 and tools["y"] + tools["height"] < 690
    press(page, "Reset")
    press(page, "More…")
    page.get_by_label("metric").wait_for(state="detached")
    assert settled(page, "K = 12, d = 2") == before


def test_held_frames_need_no_kernel_and_a_picture_that_is_behind_looks_so(show, lab):
    page = show("ml.live(ml.s_curve(20), [shadow], ['k', 'd'], k=calls.clear() or 5)")
    until(page, "len(set(calls)) == 19")
    assert run(page, "print(calls[:5])") == "[5, 6, 4, 7, 3]"
    page.wait_for_timeout(500)
    (lab[0] / "hold").touch()
    handle(page, "d").press("ArrowRight")
    page.wait_for_function("getComputedStyle(document.querySelector('.ml-grid')).opacity < 0.5")
    assert page.get_by_text("Working…").is_visible() and titles(page) == ["shadow K = 5, d = 2"]
    handle(page, "d").press("ArrowLeft")
    handle(page, "K").press("End")
    settled(page, "K = 19, d = 2")


def test_reset_is_not_overtaken_by_a_slider_that_the_kernel_has_yet_to_hear(show, lab):
    page = show("ml.live(ml.s_curve(20), [shadow], ['d'], k=5, d=1)")
    run(page, "e.d.observe(lambda _: shadow(np.eye(3), 1, 1), 'value'); e.board.picked = (1,)")
    (lab[0] / "hold").touch()
    for _ in range(3):
        handle(page, "d").press("ArrowRight")
    press(page, "Reset")
    (lab[0] / "hold").unlink()
    until(page, "e.scene.picked == ()")
    page.wait_for_timeout(1000)
    assert run(page, "print(e.d.value)") == "1" and settled(page, "d = 1")


def test_nothing_is_fetched_for_a_figure_out_of_view(show):
    page = show("ml.live(ml.s_curve(20), [shadow], ['k', 'd'])")
    page.locator(".ml-canvas").evaluate("e => { e.style.display = 'none'; }")
    page.wait_for_timeout(1000)
    run(page, "calls.clear(); e.d.value = 3")
    page.wait_for_timeout(1500)
    assert run(page, "print(calls)") == "[12]"


def test_the_selection_goes_both_ways_and_is_saved_with_the_coordinates(show):
    table = "pd.DataFrame(ml.s_curve(200).X, [f'car {i}' for i in range(200)])"
    page = show(f"ml.explore({table}, ['isomap'])")
    before = settled(page)
    page.keyboard.down("Shift")
    drag(page, (middle(page, 1)[0], middle(page, 1)[1] - 190), (205, 0), (205, 380), (0, 380))
    page.keyboard.up("Shift")
    until(page, "e.selection")
    x = "e.frame.views[1].points.places[:, 0]"
    right = f"list(e.scene.data.index[{x} > ({x}.min() + {x}.max()) / 2])"
    assert run(page, f"print(len(set(e.selection) ^ set({right})) < 3)") == "True"
    assert all(a != b for a, b in zip(settled(page), before, strict=True))
    run(page, "e.selection = ['car 3', 'car 8']")
    page.get_by_text("2 selected").wait_for()
    with page.expect_download() as download:
        press(page, "Save the coordinates")
    saved = pd.read_csv(download.value.path(), index_col=0)
    assert list(saved.index[saved["selected"]]) == ["car 3", "car 8"]
    with page.expect_download() as download:
        press(page, "Save the picture")
    assert Path(download.value.path()).read_bytes().startswith(b"\x89PNG")


def test_a_drag_turns_one_panel_and_a_click_picks_a_point(show):
    page = show("ml.live(ml.s_curve(200), ['path', 'flat_path'])")
    before = settled(page)
    drag(page, middle(page, 0), (40, 20))
    assert [a != b for a, b in zip(settled(page), before, strict=True)] == [True, False]
    until(page, "e.canvas.cameras.get('Shortest path') == [-4, 24]")
    page.mouse.click(*middle(page, 1))
    row = page.locator(".ml-card strong").text_content().removeprefix("row ")
    until(page, f"e.scene.picked == ({row},)")
    assert settled(page)[1] != before[1]


def test_a_typed_number_is_used_and_typed_keys_stay_in_the_figure(show):
    page = show("ml.live('s_curve', ['lle'], ['reg', 'data'], n=200)")
    readout = page.locator(".widget-readout")
    for typed in ("0.0042", "much"):
        readout.fill(typed)
        readout.press("Enter")
        page.locator(".ml-caption", has_text="reg = 0.0042").wait_for()
        settled(page)
        assert readout.text_content() == "0.0042"
    page.get_by_label("data").focus()
    page.keyboard.type("mdd")
    page.wait_for_timeout(500)
    assert page.locator(".jp-CodeCell .ml-live").count() == 1


def test_it_follows_the_dark_theme(show):
    page = show(SMALL)
    corner = "document.querySelector('.ml-plot canvas').getContext('2d').getImageData(0,0,1,1).data"
    for theme, test in [("Dark", "< 40"), ("Light", "=== 255")]:
        command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
        page.wait_for_function(f"{corner}[0] {test}")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def test_in_slides_the_first_switch_can_be_clicked_and_the_figure_fits(show):
    page = show(SMALL)
    command(page, "deck:start")
    page.wait_for_timeout(1000)
    box = page.get_by_role("button", name="Graph", exact=True).bounding_box()
    page.mouse.click(box["x"] + 8, box["y"] + 10)
    page.locator(".ml-caption", has_text="edges").wait_for()
    tools = page.locator(".ml-tools").bounding_box()
    command(page, "deck:stop")
    assert tools["y"] + tools["height"] < 720


@pytest.mark.parametrize("end", ["restart", "shutdown"])
def test_a_figure_outlives_its_kernel_without_pretending(browser, lab, end):
    name, page = f"{end}.ipynb", new_page(browser)
    write_notebook(lab[0] / name, f"import manifold_lab as ml\n{SMALL}")
    open_notebook(page, lab[1](name))
    command(page, "notebook:run-all-cells")
    settled(page)
    command(page, "docmanager:save")
    page.evaluate(f"{KERNEL}.{end}()")
    page.get_by_text("The kernel has stopped").wait_for()
    box = handle(page, "K").bounding_box()
    drag(page, (box["x"] + 8, box["y"] + 8), (100, 0))
    assert handle(page, "K").get_attribute("aria-valuenow") == "12.0"
    page.close()
    (output,) = json.loads((lab[0] / name).read_text())["cells"][0]["outputs"]
    assert set(output["data"]) == {"image/png", "text/plain"}
    if end == "shutdown":
        page = new_page(browser)
        page.goto(lab[1](name))
        page.locator(".jp-RenderedImage img").wait_for()
        page.close()


@pytest.mark.parametrize("app", ["notebook", "voila"])
def test_it_works_beyond_jupyterlab(browser, app):
    pytest.importorskip(app)
    with served(app) as (folder, address):
        write_notebook(folder / "a.ipynb", f"import manifold_lab as ml\n{SMALL}")
        page = new_page(browser)
        if app == "voila":
            page.goto(address("a.ipynb"))
        else:
            open_notebook(page, address("a.ipynb"))
            command(page, "notebook:run-all-cells")
        before = settled(page)
        handle(page, "d").press("ArrowRight")
        assert settled(page, "d = 3")[1] != before[1]
        page.close()
