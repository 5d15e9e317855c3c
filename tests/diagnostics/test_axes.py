import numpy as np
import pytest
from scipy.stats import spearmanr

import manifold_lab as ml


def modes(n=1000):
    """The first eigenfunctions of a long strip. Only columns 0 and 3 are new directions."""
    x, y = np.pi * np.random.default_rng(0).random((2, n))
    return np.column_stack(
        [np.cos(x), np.cos(2 * x), np.cos(3 * x), np.cos(y), np.cos(x) * np.cos(y), np.cos(4 * x)]
    )


@pytest.mark.parametrize("n", [400, 1000, 50_000])
def test_harmonics_and_products_are_not_new(n):
    novelty = ml.axis_novelty(modes(n))
    assert novelty[[0, 3]].min() > 0.9
    assert novelty[[1, 2, 4, 5]].max() < 0.4
    assert ml.independent_axes(modes(n)) == [0, 3]


def test_three_directions_are_found_among_their_harmonics():
    x, y, z = np.pi * np.random.default_rng(0).random((3, 1000))
    Y = np.cos([x, 2 * x, y, x + y, 3 * x, z, 2 * y]).T
    assert ml.independent_axes(Y, d=3) == [0, 2, 5]


@pytest.mark.parametrize("seed", range(3))
def test_chosen_axes_open_the_roll(seed):
    roll = ml.swiss_roll(1500, seed=seed)
    Y = ml.laplacian_eigenmaps(roll.X, k=10, d=10).Y
    along, across = np.abs(spearmanr(roll.truth, Y)[0][:2, 2:])
    first, second = ml.independent_axes(Y)
    assert along[first] > 0.99 and across[1] < 0.2
    assert across[second] == across.max() > 0.6


def test_constant_columns_come_last():
    Y = np.column_stack([np.zeros(1000), np.full(1000, 0.1), modes()])
    assert ml.axis_novelty(Y)[:3].tolist() == [0, 0, 1]
    assert ml.independent_axes(Y) == [2, 5]
    assert ml.independent_axes(Y, d=6) == [2, 3, 4, 5, 6, 7]
    assert ml.independent_axes(Y, d=8) == list(range(8))
    assert ml.independent_axes(np.zeros((5, 3))) == [0, 1]


def test_novelty_ignores_units_signs_row_order_and_duplicates():
    Y = modes(3000)
    shuffled = np.random.default_rng(1).permutation(np.vstack([Y, Y[:900]]))
    for changed in Y * 1e160, Y * 1e-160, Y * [1, -2, 3, -4, 5, 6], shuffled:
        assert ml.axis_novelty(changed) == pytest.approx(ml.axis_novelty(Y), abs=1e-3)
    assert ml.independent_axes(Y + 1e8) == [0, 3]


@pytest.mark.parametrize("n", [1, 2, 3, 7])
def test_a_few_rows_are_enough(n):
    assert np.isfinite(ml.axis_novelty(modes(n))).all()
    assert len(set(ml.independent_axes(modes(n), d=4))) == 4


@pytest.mark.parametrize("d", [0, 7, 1.5])
def test_d_must_be_within_the_columns(d):
    with pytest.raises(ValueError, match="from 1 to 6"):
        ml.independent_axes(modes(), d)
