import numpy as np
import pytest
from sklearn.decomposition import PCA

import manifold_lab as ml


@pytest.mark.parametrize("shape", [(200, 5), (300, 200), (40, 500)])
def test_pca_and_its_new_points_agree_with_scikit_learn(shape, same):
    X = np.random.default_rng(0).normal(3, 1, shape)
    ours, theirs = ml.pca(X[5:], d=3), PCA(3, svd_solver="full").fit(X[5:])
    same(ours.eigenvalues, theirs.explained_variance_)
    same(ours.transform(X), theirs.transform(X), up_to_sign=True)


def test_pca_counts_every_repeated_row(sheet, same):
    X = np.vstack([sheet, sheet[[0] * 100]])
    same(ml.pca(X).Y, PCA(2).fit_transform(X), up_to_sign=True)
