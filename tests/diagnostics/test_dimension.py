import numpy as np
import pytest

import manifold_lab as ml
from benchmarks.choices import sheet, torus
from manifold_lab.plots import evidence


@pytest.mark.parametrize("d", range(1, 6))
def test_flat_tori_round_to_their_dimension(d):
    assert round(ml.estimate_dimension(torus(d, seed=d))) == d


def test_noise_inflates_the_smallest_scale_but_not_the_level():
    found = ml.dimension_evidence(ml.swiss_roll(2000, noise=0.25).X)
    assert found.estimates[0] > 2.3
    assert found.dimension == pytest.approx(2, abs=0.12)
    assert found.dimension == found.estimates[found.k == found.level_k]


@pytest.mark.parametrize("d", [2, 4])
def test_estimate_agrees_with_scikit_dimension(d):
    skdim = pytest.importorskip("skdim")
    X = torus(d, 500, seed=0)
    theirs = skdim.id.MLE().fit(X, n_neighbors=8).dimension_
    assert ml.estimate_dimension(X) == pytest.approx(theirs, rel=0.05)
    assert ml.dimension_evidence(X).estimates[0] == pytest.approx(
        skdim.id.MLE().fit(X, n_neighbors=4).dimension_, rel=1e-6
    )


def test_local_pca_has_d_large_directions():
    spectrum = ml.dimension_evidence(torus(3, seed=0)).spectrum
    assert spectrum.sum() == pytest.approx(1)
    assert spectrum[2] > 4 * spectrum[3]


def test_estimate_ignores_units_place_rotation_row_order_and_duplicates():
    rng, X = np.random.default_rng(0), ml.swiss_roll(2100, noise=0.1).X
    turned = X @ np.linalg.qr(rng.normal(size=(8, 3)))[0].T
    for changed in X * 1e160, X * 1e-160, X + 1e8, turned, rng.permutation(np.vstack([X, X[:900]])):
        assert ml.estimate_dimension(changed) == pytest.approx(ml.estimate_dimension(X), rel=1e-5)


def test_grids_and_near_duplicates_have_their_dimension():
    X = ml.swiss_roll().X
    assert round(ml.estimate_dimension(np.mgrid[:30, :30].reshape(2, -1).T)) == 2
    assert round(ml.estimate_dimension(np.vstack([X, X[:300] + 1e-9]))) == 2


@pytest.mark.parametrize("sites, copies", [(100, (20, 20)), (150, (8, 8)), (300, (2, 12))])
def test_a_sheet_sampled_in_bursts_has_two_dimensions(sites, copies):
    X, _ = sheet("S", sites, 0.01, copies=copies, seed=0)
    found = ml.dimension_evidence(X)
    assert found.dimension == pytest.approx(2, abs=0.25)
    assert found.bursts == pytest.approx(sites, rel=0.1)
    assert "bursts" in evidence.dimension_evidence(X, k=40).get_suptitle()


def test_a_few_clusters_are_not_bursts():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 4)) + 100 * np.arange(10).repeat(100)[:, None]
    assert round(ml.estimate_dimension(X)) == 4


def test_a_curve_with_no_plateau_is_reported_as_a_range():
    X = ml.moving_window(600).X
    found = ml.dimension_evidence(X)
    assert found.range == (found.estimates.min(), found.estimates.max())
    words = "from {:.1f} to {:.1f}".format(*found.range)
    with pytest.warns(ml.EmbeddingWarning, match=words):
        ml.estimate_dimension(X)
    assert words in evidence.dimension_evidence(X, k=8).get_suptitle()


@pytest.mark.parametrize(
    "X, cause",
    [(np.ones((9, 2)), "equal"), (np.eye(4), "4 distinct points"), (np.eye(40), "equally far")],
)
def test_data_with_no_dimension_is_refused(X, cause):
    with pytest.raises(ValueError, match=cause):
        ml.estimate_dimension(X)


def test_plot_has_three_views_and_says_when_it_uses_one_piece():
    X = ml.s_curve(300).X
    figure = evidence.dimension_evidence(np.vstack([X, X + 20]), k=9)
    assert len(figure.axes) == 3
    assert figure.axes[2].get_xlabel() == "d, at K = 9, largest piece"
