import numpy as np
import pytest

import manifold_lab as ml
from manifold_lab.datasets import surfaces

FLAT = [ml.swiss_roll, ml.swiss_hole, ml.s_curve, ml.bent_word, ml.folded_plane, ml.moving_disk]
OTHERS = [
    ml.punctured_sphere,
    ml.twin_peaks,
    ml.toroidal_helix,
    ml.gaussian_bump,
    ml.bridged_clusters,
    ml.pure_noise,
]


@pytest.mark.parametrize("surface", FLAT + OTHERS)
def test_a_surface_has_n_distinct_points_and_follows_its_seed(surface):
    for n in (2, 7, 333):
        data = surface(n)
        assert len(np.unique(data.X, axis=0)) == len(data.color) == n
        assert (data.truth is not None) == (surface in FLAT)
    first, again, other = (surface(50, 0.1, seed).X for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other)


@pytest.mark.parametrize("surface", FLAT + OTHERS)
def test_noise_is_the_standard_deviation_in_every_direction(surface):
    assert np.allclose((surface(noise=0.3).X - surface().X).std(axis=0), 0.3, rtol=0.1)


@pytest.mark.parametrize("surface", FLAT)
def test_true_coordinates_keep_short_distances(surface):
    data = surface(2000)
    edges = ml.knn_graph(data, 2).lengths.tocoo()
    ratios = edges.data / np.linalg.norm(data.truth[edges.row] - data.truth[edges.col], axis=1)
    unit = np.median(ratios) if surface is ml.moving_disk else 1  # pixels, not brightness
    assert np.allclose(np.quantile(ratios, [0.02, 0.98]), unit, rtol=0.03)


@pytest.mark.parametrize("surface", FLAT + OTHERS)
def test_the_default_sample_is_in_one_piece(surface):
    assert ml.knn_graph(surface()).n_pieces == 1


@pytest.mark.parametrize("uniform", [False, True])
def test_the_punctured_sphere_is_a_unit_sphere_without_its_top(uniform):
    X = ml.punctured_sphere(uniform=uniform).X
    assert np.allclose(np.linalg.norm(X - [0, 0, 1], axis=1), 1)
    assert 1.7 < X[:, 2].max() < 1.75
    assert (np.median(X[:, 2]) < 1) == uniform


def test_the_roll_with_a_hole_has_one():
    for data, empty in [(ml.swiss_hole(), True), (ml.swiss_roll(), False)]:
        inside = (np.abs(data.color - 10.5) < 1.5) & (np.abs(data.X[:, 1] - 11.5) < 2.5)
        assert inside.any() != empty


@pytest.mark.parametrize("options", [{"n": 1}, {"n": 10.5}, {"noise": -1}, {"seed": -1}])
def test_impossible_samples_are_refused_by_name(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}=.* must be"):
        ml.swiss_roll(**options)


def test_the_moving_window_is_a_sheet_that_short_circuits_as_k_grows():
    data = surfaces.moving_window()
    assert data.image_shape == (20, 20) and np.allclose(np.ptp(data.truth, axis=0), [100, 60], 0.01)
    small, large = (ml.truth_error(ml.isomap(data, k).Y, data.truth) for k in (5, 24))
    assert small < 0.2 and large > 0.5
