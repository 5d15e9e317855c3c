"""Data and comparisons that many tests share."""

import os
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import subspace_angles

import manifold_lab as ml


@pytest.fixture(scope="session")
def roll():
    """A roll of 1,000 points with no short circuit at K = 10."""
    data = ml.swiss_roll(1000)
    assert len(ml.short_circuits(ml.knn_graph(data, 10), data.truth)) == 0
    data.X.flags.writeable = False
    return data


@pytest.fixture(scope="session")
def sheet():
    """300 points of a noisy S-curve: no ties, and small enough for dense oracles."""
    X = ml.s_curve(300, noise=0.02, seed=1).X
    X.flags.writeable = False
    return X


@pytest.fixture(scope="session")
def grid():
    """A 30 × 30 square grid, where distances tie and eigenvalues repeat."""
    return np.mgrid[:30, :30].reshape(2, -1).T.astype(float)


@pytest.fixture(params=list(ml.METHODS))
def method(request):
    """Each method in turn."""
    return ml.METHODS[request.param].function


@pytest.fixture(params=[name for name, entry in ml.METHODS.items() if entry.takes("k")])
def graph_method(request):
    """Each method that starts from a graph."""
    return ml.METHODS[request.param].function


@pytest.fixture(scope="session")
def data_file():
    """Find a file in the folder MANIFOLD_LAB_DATA, or skip the test."""

    def find(name):
        folder = os.environ.get("MANIFOLD_LAB_DATA")
        if not folder or not Path(folder, name).is_file():
            pytest.skip(f"needs {name} in the folder named by MANIFOLD_LAB_DATA")
        return Path(folder, name)

    return find


@pytest.fixture(scope="session")
def same():
    """Assert that two arrays agree, relative to the largest entry; or each column up to sign."""

    def check(actual, expected, tolerance=1e-6, *, up_to_sign=False):
        assert actual.shape == expected.shape
        if up_to_sign:
            actual = actual * np.where((actual * expected).sum(axis=0) < 0, -1, 1)
        atol = tolerance * np.abs(expected).max()
        np.testing.assert_allclose(actual, expected, rtol=0, atol=atol, equal_nan=False)

    return check


@pytest.fixture(scope="session")
def same_span():
    """Assert that the columns of two arrays span the same space."""

    def check(actual, expected, tolerance=1e-6):
        angles = subspace_angles(actual, expected)
        assert len(angles) == actual.shape[1] == expected.shape[1]
        assert angles.max() < tolerance

    return check
