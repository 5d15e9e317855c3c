"""An embedding describes the points, and not how they were written down."""

import pickle

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import manifold_lab as ml

pytestmark = pytest.mark.filterwarnings("ignore:.*loosely held:manifold_lab.EmbeddingWarning")
quick = settings(derandomize=True, database=None, deadline=None, max_examples=8)
each_method = pytest.mark.parametrize("name", ml.METHODS)
seeds = st.integers(0, 10_000)
surfaces = st.builds(
    lambda surface, n, seed: surface(n, noise=0.02, seed=seed).X,
    st.sampled_from([ml.s_curve, ml.twin_peaks, ml.folded_plane]),
    st.sampled_from([80, 200]),  # for the dense solver, and for the iterative ones
    seeds,
)


def embed(name, X):
    if ml.METHODS[name].takes("k"):
        X = ml.knn_graph(X, 14)
        assume(X.n_pieces == 1)
    return ml.METHODS[name].function(X).Y


@each_method
@quick
@given(X=surfaces, seed=seeds)
def test_shuffling_the_rows_shuffles_y(name, same, X, seed):
    order = np.random.default_rng(seed).permutation(len(X))
    same(embed(name, X[order]), embed(name, X)[order], 1e-5)


@each_method
@quick
@given(X=surfaces, seed=seeds, columns=st.integers(3, 30), shift=st.floats(-1e4, 1e4))
def test_a_rigid_motion_into_any_dimension_changes_nothing(name, same, X, seed, columns, shift):
    turn = np.linalg.qr(np.random.default_rng(seed).normal(size=(columns, 3)))[0].T
    same(embed(name, X @ turn + shift), embed(name, X), 1e-5)


@each_method
@quick
@given(X=surfaces, power=st.floats(-150, 150))
def test_a_change_of_unit_scales_only_the_methods_that_keep_distances(name, same, X, power):
    scale = 10**power if ml.METHODS[name].keeps_distances else 1
    same(embed(name, X * 10**power) / scale, embed(name, X), 1e-5)


@pytest.mark.parametrize("name", [name for name in ml.METHODS if ml.METHODS[name].takes("k")])
@quick
@given(X=surfaces, seed=seeds)
def test_repeating_rows_anywhere_repeats_their_coordinates(name, same, X, seed):
    rng = np.random.default_rng(seed)
    rows = rng.permutation(np.r_[: len(X), rng.integers(len(X), size=50)])
    same(embed(name, X[rows]), embed(name, X)[rows], 1e-5)


@quick
@given(X=surfaces, k=st.integers(8, 30))
def test_geodesics_are_a_metric_that_more_neighbours_only_shorten(X, k):
    assume(ml.knn_graph(X, k).n_pieces == 1)
    D, shorter = (ml.geodesic_distances(ml.knn_graph(X, k + more)) for more in (0, 1))
    assert (D <= D[:, [0]] + D[[0]] + 1e-12).all()
    assert (np.linalg.norm(X[:, None] - X, axis=2) <= shorter + 1e-12).all()
    assert (shorter <= D + 1e-12).all()


def test_no_method_touches_its_input_or_the_global_generator(method, sheet):
    X, before = sheet.copy(), pickle.dumps(np.random.get_state())  # noqa: NPY002
    result = method(X)
    placed = result.transform(sheet[:5] + 0.1)
    assert np.array_equal(X, sheet)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002
    X[:] = result.Y[:] = 0  # nor does the result depend on what becomes of X, or of its own Y
    assert np.array_equal(result.transform(sheet[:5] + 0.1), placed)
