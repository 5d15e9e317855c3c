import pickle

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import manifold_lab as ml
from benchmarks.new_methods import OUTLINES, cut_out
from manifold_lab.methods.unfold import Patches
from manifold_lab.numerics.rotations import nearest_rotations


def error(result, data):
    return ml.truth_error(result.Y, data.truth, "similarity")


@pytest.mark.parametrize("k", [12, 48])
@pytest.mark.parametrize("outline", [*OUTLINES, "hole"])
def test_a_flat_sheet_of_any_outline_is_recovered_at_its_own_size(outline, k):
    data = ml.swiss_hole(seed=5) if outline == "hole" else cut_out(outline, seed=5)
    result = ml.unfold(data, k)
    assert result.rigid and error(result, data) < 0.001 < error(result.isomap, data)
    assert ml.neighbors_kept(data, result.Y) > 0.99
    assert np.isclose(result.Y.var(axis=0).sum(), data.truth.var(axis=0).sum(), rtol=0.02)


@pytest.mark.parametrize(("n", "k"), [(1000, 12), (1000, 48), (5000, 12)])
def test_noise_leaves_under_two_per_cent(n, k):
    data = ml.swiss_hole(n, noise=0.5, seed=5)
    assert error(ml.unfold(data, k), data) < 0.02


@pytest.mark.parametrize("d", [1, 2, 3])
def test_flat_points_keep_every_distance_in_any_dimension(d, same):
    rng = np.random.default_rng(0)
    X = (rng.random((300, d)) + np.eye(d)[0] * np.linspace(0, 2, 300)[:, None])
    X = X @ np.linalg.qr(rng.normal(size=(5, d)))[0].T
    same(pdist(ml.unfold(ml.knn_graph(X, 14), d=d).Y), pdist(X))


@pytest.mark.parametrize(
    "data",
    [ml.toroidal_helix(), ml.toroidal_helix(noise=0.05), ml.moving_window(500),
     ml.moving_disk(400, noise=0.05), ml.pure_noise(300), ml.twin_peaks(500)],
    ids=lambda data: data.name,
)
def test_it_is_never_worse_than_isomap(data, same):
    result = ml.unfold(data)
    isomap = ml.landmark_isomap(ml.curvature_graph(data))
    assert ml.neighbors_kept(data, result.Y) >= ml.neighbors_kept(data, isomap.Y) - 1e-9
    if data.truth is not None:
        assert error(result, data) < 1.2 * error(isomap, data)
    if not result.rigid:
        same(result.Y, isomap.Y)


@pytest.mark.parametrize(("pitch", "noise"), [(0.25, 0.03), (0.25, 0.1), (0, 0.02)])
def test_a_noisy_curve_is_left_as_straight_as_isomap_makes_it(pitch, noise):
    rng = np.random.default_rng(1)
    t = np.sort(rng.random(800)) * (12 if pitch else 5)
    X = np.column_stack([np.cos(t), np.sin(t), pitch * t]) + noise * rng.normal(size=(800, 3))
    for k in 16, 24:
        assert ml.truth_error(ml.unfold(X, k).Y, t, "similarity") < 0.03


def test_strain_is_the_misfit_of_the_intermediates_and_tells_a_sphere_from_a_sheet(roll, same):
    sphere = ml.unfold(ml.punctured_sphere(500))
    assert np.median(sphere.strain) > 0.05 and np.median(ml.unfold(roll).strain) < 0.005
    Y, edges = sphere.Y, sphere.graph.lengths
    for i in 0, 17, 499:
        mine = slice(*edges.indptr[i : i + 2])
        misses = Y[edges.indices[mine]] - Y[i] - sphere.Z[mine] @ sphere.R[i]
        same(np.linalg.norm(sphere.Z[mine], axis=1), edges.data[mine])
        same(sphere.strain[i], np.linalg.norm(misses) / np.linalg.norm(sphere.Z[mine]))


def test_placing_is_the_least_squares_answer(sheet, same):
    patches = Patches(ml.knn_graph(sheet, 8), 2)
    R = nearest_rotations(np.random.default_rng(0).normal(size=(300, 2, 2)))
    i, j = patches.edges.tocoo().coords
    turned = np.einsum("ea,eab->eb", patches.Z, R[i])
    Y = np.linalg.lstsq(np.eye(300)[j] - np.eye(300)[i], turned)[0]
    same(patches.place(R), Y - Y[0])


def test_the_planes_short_cut_gives_the_svds_rotation(same):
    M = np.random.default_rng(0).normal(size=(200, 2, 2))
    U, _, Vt = np.linalg.svd(M)
    same(nearest_rotations(M), U @ Vt, 1e-12)
    same(nearest_rotations(np.zeros((1, 2, 2)))[0], np.eye(2))


def test_points_get_the_curvature_graph_and_a_graph_is_used_as_it_is(sheet):
    assert isinstance(ml.unfold(sheet).graph, ml.CurvatureGraph)
    assert ml.unfold(plain := ml.knn_graph(sheet)).graph is plain
    with pytest.raises(ml.Refusal, match="unfold needs coordinates"):
        ml.unfold(ml.knn_graph(distances=pdist(sheet)))


def test_new_points_land_on_the_sheet_after_pickling():
    old, new = ml.swiss_hole(), ml.swiss_hole(300, seed=9)
    result = pickle.loads(pickle.dumps(ml.unfold(old)))
    Y, truth = np.vstack([result.Y, result.transform(new.X)]), np.vstack([old.truth, new.truth])
    assert ml.truth_error(Y, truth, "similarity") < 0.001
