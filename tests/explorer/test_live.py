import gc
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from parcels import ask, place_of, sent, unpack

import manifold_lab as ml
from manifold_lab.datasets import catalog, pictures
from manifold_lab.explorer.controls import setting_of, settings_of
from manifold_lab.views import cache
from manifold_lab.views.frame import Panel
from manifold_lab.views.marks import View

SMALL = ml.s_curve(200)


def captions(figure):
    return [view["caption"] or view["refusal"] for view in sent(figure)["views"]]


def some_values(control):
    if hasattr(control, "switches"):
        return [(), *[(method,) for method in control.switches]]
    if hasattr(control, "children"):
        return [(1, 2), (4, 2, 1), (3,)]
    values = list(settings_of(control).values())
    return values if len(values) < 20 else [*values[:3], *values[3:-1:8], values[-1]]


@pytest.fixture
def offline(monkeypatch):
    def unavailable():
        raise pictures.DataUnavailable("Put zip.train.gz in a folder.")

    for name in ("usps", "frey_faces"):
        monkeypatch.setitem(catalog.PICTURES, name, unavailable)
    catalog.named.cache_clear()


@pytest.fixture
def cars():
    table = pd.DataFrame(SMALL.X, [f"car {i}" for i in range(200)], ["mass", "power", "price"])
    return table.assign(origin=["<b>US</b>", "日本"] * 100)


def test_opens_on_a_roll_that_unrolls_and_then_folds():
    explorer = ml.explore()
    assert (explorer.k.description, explorer.k.value, explorer.d.description) == ("K", 12, "d")
    assert "unrolled" in captions(explorer)[1]
    explorer.k.value = 24
    assert "unrolled" not in captions(explorer)[1]
    explorer.controls["curvature"].value = True
    assert "unrolled" in captions(explorer)[1] and "cut" in captions(explorer)[0]


def test_own_data_opens_at_the_suggested_k():
    X = ml.swiss_roll(400).X
    assert ml.explore(X, []).k.value == ml.suggest_k(X) != 12
    assert ml.explore(X, [], k=7).k.value == 7 and ml.live(X, ["input"]).k.value == 12


PRESETS = {  # under which each control has an effect
    "radius": {"use_radius": True, "methods": ["isomap", "lle", "ltsa"]},
    "axes": {"d": 4},
    "thumbnails": {"data": "digits"},
    "sigma": {"methods": ["laplacian_eigenmaps", "diffusion_map", "kernel_pca"]},
    "kernel": {"methods": "kernel_pca"},
    "degree": {"methods": "kernel_pca", "kernel": "polynomial"},
    "alpha": {"methods": "diffusion_map"},
    "t": {"methods": "diffusion_map"},
    "landmarks": {"methods": "landmark_isomap"},
    "attraction": {"methods": "tsne"},
    "d": {"methods": list(ml.METHODS)},
    "k": {"edges": True, "matrices": True},
    "n": {"methods": "pca", "hide": "k"},
    "data": {"hide": "k"},
}


@pytest.mark.parametrize("name", ml.explore(SMALL, []).controls)
def test_no_setting_leaves_a_traceback_or_a_stale_picture(name, offline):
    options = {"data": "s_curve", "n": 200} | PRESETS.get(name, {})
    if name in ("mode", "stops"):
        figure = ml.live(ml.s_curve(60), ["mode", "filling"], [name])
    else:
        figure = ml.explore(**options)
    seen = set()
    for value in some_values(control := figure.controls[name]):
        control.value = value
        seen.add(figure.canvas.frame["parcel"])
        assert figure.canvas.frame["settings"] == list(map(setting_of, figure._widgets))
        if value in ("usps", "frey_faces"):
            assert "zip.train.gz" in sent(figure)["failure"]
        else:
            assert captions(figure) == [v.caption or v.refusal for v in figure.frame.views]
    assert len(seen) > 1


def test_a_setting_gives_the_same_picture_however_it_is_reached():
    direct, wandering = ml.explore(SMALL, k=9, d=3), ml.explore(SMALL, k=2, d=7, edges=True)
    wandering.controls["edges"].value, wandering.d.value, wandering.k.value = False, 3, 9
    assert direct.canvas.frame["parcel"] == wandering.canvas.frame["parcel"]


def test_lowering_d_below_a_chosen_axis_changes_the_menus_and_the_picture_alike():
    explorer = ml.explore(SMALL, ["isomap"], d=6, axes=(1, 2, 6))
    assert "axes 1, 2, 6" in captions(explorer)[1]
    explorer.d.value = 5
    assert [menu.value for menu in explorer.controls["axes"].children] == [1, 2, 3]
    assert "axes 1, 2, 3" in captions(explorer)[1]
    assert sent(explorer)["views"][1]["points"]["places"].shape == (200, 3)


def test_a_refusal_stays_in_its_own_panel():
    explorer = ml.explore(SMALL, ["isomap", "hessian_lle"], k=8, d=3)
    _, isomap, hessian = sent(explorer)["views"]
    assert isomap["points"] and "at least 9 neighbours" in hessian["refusal"]
    assert list(explorer.results) == ["isomap"]


def test_results_are_the_methods_own():
    explorer = ml.explore(SMALL, k=9, reg=0.01, metric="chebyshev")
    graph = ml.knn_graph(SMALL, 9, metric="chebyshev")
    assert np.allclose(explorer.results["lle"].Y, ml.lle(graph, reg=0.01).Y, atol=1e-8)


def test_sigma_can_be_local():
    explorer = ml.explore(SMALL, ["laplacian_eigenmaps"], k=9, sigma="local")
    expected = ml.laplacian_eigenmaps(SMALL, k=9, sigma="local").Y
    assert np.allclose(explorer.results["laplacian_eigenmaps"].Y, expected, atol=1e-8)


def test_a_new_figure_runs_a_students_function_afresh():
    columns = [0, 1]

    def shadow(X):
        return X[:, columns]

    first = ml.explore("s_curve", shadow, n=200).canvas.frame["parcel"]
    columns[1] = 2
    assert ml.explore("s_curve", shadow, n=200).canvas.frame["parcel"] != first


def test_a_lessons_slider_reaches_its_panel():
    seen = []
    figure = ml.live(SMALL, [lambda ax, scene: seen.append(scene["p"])], [], sliders={"p": (1, 5)})
    figure.controls["p"].value = 4
    assert seen == [1, 4]


def faulty(error):
    def view(scene):
        if scene.k == 13:
            raise error
        return View("Fine")

    return ml.live(SMALL, ["isomap", Panel("Faulty", view)])


@pytest.mark.parametrize("error", [KeyboardInterrupt, ValueError])
def test_an_interruption_or_a_fault_shows_and_breaks_nothing(error):
    figure = faulty(error)
    good = figure.canvas.frame["parcel"]
    if error is KeyboardInterrupt:
        figure.k.value = 13
    else:
        with pytest.raises(error):
            figure.k.value = 13
    assert ("Interrupted" if error is KeyboardInterrupt else "ValueError") in sent(figure)[
        "failure"
    ]
    figure.k.value = 12
    assert figure.canvas.frame["parcel"] == good


def test_a_frame_made_ahead_is_the_frame_and_moves_nothing():
    figure = ml.explore(SMALL, k=9)
    before = figure.canvas.frame
    reply, parcel = ask(figure, do="ahead", place=place_of(figure, "k"), value=30)
    assert figure.canvas.frame == before and figure.k.value == 9
    figure.k.value = 30
    assert (reply["settings"], parcel) == tuple(
        map(figure.canvas.frame.get, ["settings", "parcel"])
    )


def test_a_fault_ahead_is_a_frame_too():
    figure = faulty(ZeroDivisionError)
    _, parcel = ask(figure, do="ahead", place=place_of(figure, "k"), value=13)
    assert "ZeroDivisionError" in unpack(parcel)["failure"]


def test_held_frames_are_dropped_when_what_the_page_cannot_see_changes():
    figure = ml.live(SMALL, ["path", "flat_path"])
    epoch = figure.canvas.frame["epoch"]
    figure.k.value = 13
    assert figure.canvas.frame["epoch"] == epoch
    for row in (3, 50):
        ask(figure, do="pick", row=row)
    assert figure.canvas.frame["epoch"] == epoch + 2
    assert f"path {ml.isomap(SMALL, k=13).D[3, 50]:.3g}" in captions(figure)[0]


@pytest.mark.parametrize(
    "name, text, value",
    [
        ("reg", "0.0042", 0.0042),
        ("sigma", "local", "local"),
        ("sigma", "2.5", 2.5),
        ("n", "250.2", 250),
        ("noise", "-1", 0),
        ("noise", "nan", 0),
        ("noise", "much", 0),
    ],
)
def test_a_typed_number_is_used(name, text, value):
    explorer = ml.explore("s_curve", n=200)
    ask(explorer, do="type", place=place_of(explorer, name), text=text)
    assert explorer.controls[name].value == value and "failure" not in sent(explorer)


def test_buttons_set_k_and_d_and_go_between_the_roll_and_the_sphere():
    explorer = ml.explore("swiss_roll", ["isomap"], n=500, d=5)
    for name in ("sphere", "suggestion", "suggest_d"):
        explorer.board.buttons[name].click()
    sphere = ml.punctured_sphere(500)
    assert np.array_equal(explorer.scene.data.X, sphere.X)
    assert (explorer.k.value, explorer.d.value) == (ml.suggest_k(sphere), ml.suggest_d(sphere))
    explorer.board.buttons["sphere"].click()
    assert sent(explorer)["views"][0]["title"] == "Swiss roll"


def test_reset_returns_to_the_first_picture(cars):
    explorer = ml.explore(cars, color="origin", k=9, d=5, axes=(1, 5), sigma=0.77, color_by="mass")
    first = explorer.canvas.frame["parcel"]
    for name, value in {"data": "digits", "d": 4, "k": 20, "methods": ["pca"]}.items():
        explorer.controls[name].value = value
    ask(explorer, do="reset")
    assert explorer.canvas.frame["parcel"] == first


def test_colouring_by_a_column_moves_no_point(cars):
    explorer = ml.explore(cars, color="origin")
    before = sent(explorer)
    explorer.controls["color_by"].value = "price"
    after = sent(explorer)
    assert (before["key"]["names"], after["key"]["title"]) == (["<b>US</b>", "日本"], "price")
    assert not np.array_equal(before["colors"], after["colors"])
    assert np.array_equal(*(frame["views"][1]["points"]["places"] for frame in (before, after)))


def test_selection_and_coordinates_keep_the_tables_labels(cars, tmp_path):
    cars.iloc[0, 0] = np.nan
    with pytest.warns(ml.EmbeddingWarning):
        explorer = ml.explore(cars, ["isomap"], color="origin", max_points=150)
    labels = list(explorer.scene.data.index)
    explorer.canvas.selected = [2, 5]
    assert explorer.selection == [labels[2], labels[5]]
    assert unpack(explorer.canvas.about)["labels"] == labels
    with pytest.warns(ml.EmbeddingWarning, match="car 0"):
        explorer.selection = ["car 0", labels[7]]
    explorer.k.value += 1
    assert explorer.canvas.selected == [7]
    saved = pd.read_csv(BytesIO(ask(explorer, do="coordinates")[1]), index_col=0)
    assert list(saved.index) == labels and list(saved.index[saved["selected"]]) == [labels[7]]
    assert np.allclose(saved[["isomap_y1", "isomap_y2"]], explorer.results["isomap"].Y)
    for wrong, words in [([7], "not labels"), (cars["mass"] > 0, "mask")]:
        with pytest.raises(ValueError, match=words):
            explorer.selection = wrong
    explorer.controls["data"].value = "s_curve"
    assert explorer.selection == []


def test_takes_a_path(cars, tmp_path):
    cars.to_csv(tmp_path / "cars.csv", index=False)
    explorer = ml.explore(str(tmp_path / "cars.csv"), color="origin")
    assert list(explorer.scene.data.columns) == ["mass", "power", "price"]


def test_the_still_is_turned_as_the_page_is():
    figure = ml.live(SMALL, ["input"])
    before = ask(figure, do="picture")[1]
    figure.canvas.cameras = {sent(figure)["rows"][0][0]: [90, 40]}
    assert before.startswith(b"\x89PNG") and ask(figure, do="picture")[1] != before


@pytest.mark.parametrize("scale", [1e-160, 1e160])
def test_units_do_not_change_the_picture(scale):
    options = {"edges": True, "matrices": True, "curvature": True}
    plain, scaled = ml.explore(SMALL.X, **options), ml.explore(SMALL.X * scale, **options)
    assert captions(plain) == captions(scaled)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (5, 40), (30, 1)])
def test_tiny_data_opens(shape):
    explorer = ml.explore(np.random.default_rng(0).random(shape), d=1, matrices=True)
    assert explorer.k.max == shape[0] - 1 and not sent(explorer)["views"][1]["refusal"]


def test_controls_are_on_the_page_while_they_apply():
    explorer = ml.explore(SMALL, show=["reg"], hide=["d", "edges"])
    on_page = [control for bar in explorer.board.bars for control in bar.children]
    assert all(explorer.controls[name] in on_page for name in explorer.shown)
    assert {"reg", "k"} <= set(explorer.shown)
    assert {"d", "edges", "attraction", "sigma"}.isdisjoint(explorer.shown)
    explorer.controls["methods"].value = ["tsne"]
    assert "attraction" in explorer.shown


@pytest.mark.parametrize(
    "options, words",
    [
        ({"data": "swiss"}, "swiss_roll"),
        ({"methods": ["umap"]}, "isomap"),
        ({"kk": 3}, "no control called 'kk'"),
        ({"k": 2.5}, "k=2.5"),
        ({"kernel": "rbf"}, "kernel cannot be 'rbf'"),
        ({"sigma": "wide"}, "sigma cannot be 'wide'"),
        ({"metric": "nearness"}, "nearness"),
        ({"noise": 0.1}, "by name"),
        ({"data": np.ones((9, 2))}, "equal"),
        ({"color": [1, 2]}, "one entry for each"),
    ],
)
def test_bad_arguments_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        ml.explore(**{"data": SMALL} | options)


def test_prepare_leaves_nothing_to_compute():
    calls = []
    figure = ml.live(ml.s_curve(15), [lambda X, k: calls.append(k) or X[:, :2]])
    figure.prepare()
    assert sorted(calls) == list(range(1, 15))
    for figure.k.value in range(1, 15):
        pass
    assert len(calls) == 14


def test_memory_is_flat_once_the_caches_are_full(monkeypatch):
    for each in (cache.RESULTS, cache.SUMMARIES):
        monkeypatch.setattr(each, "limit", 3e5)
    figure, counts = ml.live(SMALL, ["isomap"]), []
    for _ in range(3):
        for figure.k.value in range(10, 40):
            pass
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert counts[2] - counts[1] < 200
