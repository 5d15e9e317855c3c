"""The saved page in real Chromium; and, as it needs no kernel, all that the canvas does alone."""

import base64
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from browser import CHROMIUM, chromium, drag, middle, new_page, pictures, press, settled, titles
from PIL import Image

import manifold_lab as ml
from manifold_lab.explorer.canvas import script
from manifold_lab.explorer.page import PAGE, SCRIPT, STYLE, fragment
from manifold_lab.explorer.parcel import Parcel
from manifold_lab.plots.draw import draw_view
from manifold_lab.plots.style import new_figure
from manifold_lab.views.clouds import cloud
from manifold_lab.views.colors import as_bytes

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
SMALL = ml.s_curve(200)
MARKUP = "</script><img src=x onerror='window.ran = 1'>"
AS_PICTURES = "all => all.map(canvas => canvas.toDataURL())"
# Counts the different pictures that a panel shows in the next 4.5 seconds.
FILM = """panel => {
  const canvas = document.querySelectorAll(".ml-plot canvas:first-child")[panel];
  const seen = new Set(), end = performance.now() + 4500;
  window.film = (async () => {
    while (await new Promise(requestAnimationFrame) < end) seen.add(canvas.toDataURL());
    return seen.size;
  })();
}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def opened(browser, tmp_path):
    """A function that opens a figure's page, or a page of fragments, from a file."""
    pages = []

    def opened(figure, **options):
        path = tmp_path / "figure.html"
        if isinstance(figure, str):
            text = PAGE.format(title="", style=STYLE, fragment=figure, script=SCRIPT)
            path.write_text(text, encoding="utf-8")
        else:
            figure.save(path)
        pages.append(page := new_page(browser, **options))
        page.requests = []
        page.on("request", lambda r: r.url.startswith("blob:") or page.requests.append(r.url))
        page.goto(path.as_uri())
        settled(page)
        return page

    yield opened
    for page in pages:
        page.close()
        assert not page.errors


def slide(page, label, steps):
    for _ in range(abs(steps)):
        page.get_by_label(label, exact=True).press("ArrowRight" if steps > 0 else "ArrowLeft")


def captions(page):
    return page.locator(".ml-caption").all_text_contents()


def pixels(picture):
    return np.asarray(Image.open(BytesIO(base64.b64decode(picture.split(",")[1]))))[..., :3]


@pytest.mark.parametrize("camera", [(16, 14), (-130, 65), (90, -90)])
@pytest.mark.parametrize("axes", [2, 3])
def test_the_page_puts_points_where_matplotlib_does(browser, camera, axes):
    P = np.vstack([SMALL.X, [100, 0, 0]])[:, :axes]  # the last is outside the frame
    view = cloud(P, colors=as_bytes(["red"] * len(P)))
    ax = new_figure(5, 3, layout="none").add_axes((0, 0, 1, 1))
    drawn = draw_view(ax, view, camera=camera)
    x, y = ax.transData.transform(drawn.xy).T
    page = new_page(browser)
    found = page.evaluate(
        f"""async ([bytes, camera]) => {{ {script("unpack.js")} {script("camera.js")}
          const view = await unpack(new Uint8Array(bytes).buffer);
          const {{x, y}} = project(view, {{camera, zoom: 1, pan: [0, 0]}}, [500, 300]);
          return [[...x], [...y]];
        }}""",
        [list(Parcel().pack(view)), camera],
    )
    page.close()
    assert np.allclose(found, [x, 300 - y], atol=0.05)


def test_a_saved_explorer_follows_k_d_and_its_switches_with_no_request(opened):
    explorer = ml.explore(ml.s_curve(14), ["isomap"], k=5, hide=["independent_axes"])
    page = opened(explorer)
    assert explorer.k.value == 5
    slide(page, "K", 3)
    slide(page, "d", 1)
    explorer.k.value, explorer.d.value = 8, 3
    seen = [settled(page, "K = 8, d = 3")]
    for label, name in [("Graph", "edges"), ("Matrices", "matrices"), ("Curvature", "curvature")]:
        press(page, label)
        explorer.controls[name].value = True
        seen.append(settled(page))
        assert captions(page) == [view.caption for view in explorer.frame.views]
    assert seen[0] != seen[1] != seen[2] and len(page.requests) == 1
    limits = page.locator(".ml-limits").text_content()
    assert "need the lab" in limits and "More…" in limits and "Graph" not in limits
    press(page, "Reset")
    assert len(settled(page, "K = 5, d = 2")) == 2


def test_pointing_names_the_row_and_words_stay_text(opened):
    table = pd.DataFrame(SMALL.X, [f"{MARKUP}{i}" for i in range(200)], ["part", "质量", MARKUP])
    kinds = [f"{MARKUP}{i % 25}" for i in range(200)]
    data = ml.Dataset.from_table(table.assign(kind=kinds), color="kind", name=MARKUP)
    page = opened(ml.live(data, ["input", "isomap"], [], sliders={MARKUP: (1, 2)}))
    page.mouse.move(*middle(page, 1))
    row = int(page.locator(".ml-card strong").text_content().removeprefix(MARKUP))
    card = page.locator(".ml-card").text_content()
    assert kinds[row] in card and f"质量{SMALL.X[row, 1]:.6g}" in card
    marks = page.locator(".ml-plot canvas:last-child")
    red = [pixels(mark) == [215, 25, 28] for mark in marks.evaluate_all(AS_PICTURES)]
    assert [mark.all(axis=2).any() for mark in red] == [True, True]
    assert page.locator(".ml-class").count() == 25 and titles(page)[0] == MARKUP
    assert page.locator("img").count() == 0 and not page.evaluate("window.ran")


def test_pointing_shows_the_rows_picture_unless_pictures_are_left_out(opened):
    figure = ml.live("digits", ["pca"], ["thumbnails"], n=200, thumbnails=True)
    page = opened(figure)
    page.locator(".ml-plot").press("n")
    assert page.locator(".ml-card canvas").bounding_box()["height"] > 90
    with_pictures = settled(page)
    page = opened(fragment(figure, pictures=False))
    page.locator(".ml-plot").press("n")
    assert page.locator(".ml-card strong").is_visible() and settled(page) != with_pictures
    assert page.locator(".ml-card canvas").count() == 0
    assert "Pictures" in page.locator(".ml-limits").text_content()


def test_the_wheel_scrolls_the_page_and_zooms_only_with_control(opened):
    page = opened(fragment(ml.live(SMALL, ["isomap"], [])) + "<div style='height: 200vh'></div>")
    before = settled(page)
    page.mouse.move(*middle(page, 0))
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    page.locator(".ml-zoomed").wait_for()
    zoomed = pictures(page)
    drag(page, middle(page, 0), (30, 0))
    assert before != zoomed != pictures(page) and page.evaluate("scrollY") == 0
    page.mouse.dblclick(*middle(page, 0))
    page.mouse.wheel(0, 100)
    page.wait_for_function("scrollY > 0")
    assert pictures(page) == before


@pytest.mark.parametrize("button", ["Unroll", "Descent", "Curvature"])
def test_points_travel_smoothly(opened, button):
    page = opened(ml.live(ml.swiss_roll(300), ["tsne"], ["curvature"], k=20))
    before = settled(page)
    page.evaluate(FILM, 0)
    press(page, button)
    assert page.evaluate("film") > 2
    if button == "Unroll":
        page.wait_for_timeout(4000)
        assert pictures(page) == before


def test_it_works_by_keyboard_and_has_a_text_alternative(opened):
    page = opened(ml.live(SMALL, ["input", "isomap"], []))
    plot, seen = page.get_by_role("img", name="200 points in 3-D"), [settled(page)[0]]
    assert page.get_by_role("img", name="Isomap, K = 12, d = 2. error").count() == 1
    for key in ("ArrowLeft", "+", "0"):
        plot.press(key)
        seen.append(pictures(page)[0])
    assert len(set(seen)) == 3 and seen[-1] == seen[0]
    for key in ("n", "n", " "):
        plot.press(key)
    assert page.get_by_text("row 1", exact=True).is_visible()
    assert page.get_by_text("1 selected").is_visible()


def test_it_works_by_touch_on_a_phone(opened):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
    page = opened(ml.live(SMALL, ["input", "isomap", "lle"], []), **phone)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    screen, before = page.context.new_cdp_session(page), settled(page)

    def touch(panel, *moves):
        x, y = middle(page, panel)
        for kind, offsets in [("Start", moves[0]), *[("Move", m) for m in moves[1:]], ("End", [])]:
            points = [{"x": x + dx, "y": y, "id": i} for i, dx in enumerate(offsets)]
            screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    touch(0, [0], [20], [40])
    touch(1, [-10, 10], [-30, 30], [-50, 50])
    page.locator(".ml-zoomed").wait_for()
    assert [a != b for a, b in zip(pictures(page), before, strict=True)] == [True, True, False]
    page.touchscreen.tap(*middle(page, 1))
    page.locator(".ml-card strong").wait_for()


def test_full_screen_fills_the_screen(opened):
    page = opened(ml.live(SMALL, ["input"], []))
    press(page, "Full screen")
    page.wait_for_function("document.querySelector(':fullscreen .ml-grid')?.offsetHeight > 560")


def test_a_users_panel_is_painted_and_linked(opened):
    def mine(ax, scene):
        ax.figure.set_facecolor("#00ff00")
        return ml.plots.draw_points(ax, scene.data.truth, np.tile([1.0, 0, 0, 1], (200, 1)))

    page = opened(ml.live(SMALL, [mine], []))
    painted, box = pixels(settled(page)[0]), page.locator(".ml-plot").bounding_box()
    assert (np.abs(painted - [0, 255, 0]).max(axis=2) < 20).mean() > 0.3
    x, y = np.argwhere((painted[..., 0] > 150) & (painted[..., 1] < 100))[:, ::-1].T
    page.mouse.move(box["x"] + int(x.min()), box["y"] + int(y[x.argmin()]))
    assert page.locator(".ml-card strong").text_content() == f"row {SMALL.truth[:, 0].argmin()}"


def test_fragments_load_frames_from_a_folder_when_they_are_needed(opened, tmp_path):
    figure = ml.live("s_curve", ["input", "isomap"], ["k", "data", "edges"], n=200)
    controls = {"k": [8, 9], "data": ["swiss_roll"], "edges": None}
    page = opened(fragment(figure, controls, beside=(tmp_path, "frames/one")))
    slide(page, "K", -1)
    settled(page, "K = 9")
    assert [url[-8:] for url in page.requests[1:]] == ["one-1.js"]
    page.get_by_label("data").select_option("Swiss roll")
    settled(page, "Swiss roll")
    (tmp_path / "frames/one-3.js").unlink()
    press(page, "Graph")
    page.get_by_text("could not be loaded").wait_for()


def test_an_interrupted_save_leaves_the_old_file(tmp_path):
    def method(X, k):
        if k == 13:
            raise KeyboardInterrupt
        return X[:, :2]

    (path := tmp_path / "old.html").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        ml.live(SMALL, [method]).save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_in_a_large_page_the_lesser_controls_change_one_at_a_time(opened, monkeypatch):
    monkeypatch.setattr("manifold_lab.explorer.page.MOST_DOTS", 0)
    page = opened(ml.live(ml.s_curve(8), ["pca"], ["k", "d", "edges", "distortion"], k=3))
    slide(page, "K", 1)
    slide(page, "d", 1)
    for label in ("Graph", "Distortion"):
        press(page, label)
    settled(page, "d = 2")
    assert page.locator(".ml-slider b").all_text_contents() == ["4", "2"]
    assert page.locator("[aria-pressed=true]").count() == 2
    assert "one at a time: d, Distortion" in page.locator(".ml-limits").text_content()


def test_sliders_of_too_many_settings_move_one_at_a_time(opened):
    def scaled(X, a, b):
        return X[:, :2] * [a, b]

    page = opened(ml.live(SMALL, [scaled], [], sliders={"a": (1, 30), "b": (1, 30)}))
    first = settled(page)
    slide(page, "a", 2)
    assert settled(page) != first
    slide(page, "b", 1)
    assert page.locator(".ml-slider b").all_text_contents() == ["1", "2"]
    assert "one at a time" in page.locator(".ml-limits").text_content()
