import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

import manifold_lab as ml


@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        ("gaussian", {"kernel": "rbf", "gamma": 1 / 8}),
        ("polynomial", {"kernel": "poly", "gamma": 1 / 4, "degree": 3, "coef0": 1}),
        ("linear", {"kernel": "linear"}),
    ],
)
def test_kernel_pca_and_its_new_points_agree_with_scikit_learn(sheet, kernel, options, same):
    new, mean = ml.s_curve(40, seed=5).X, sheet.mean(axis=0)
    ours = ml.kernel_pca(sheet, d=3, kernel=kernel, sigma=2)
    theirs = KernelPCA(3, eigen_solver="dense", **options).fit(sheet - mean)
    same(ours.eigenvalues, theirs.eigenvalues_)
    expected = theirs.transform(np.vstack([sheet, new]) - mean)
    same(np.vstack([ours.Y, ours.transform(new)]), expected, up_to_sign=True)


@pytest.mark.parametrize("scales", [1, [1e9, 1, 1]])
def test_the_linear_kernel_gives_pca(sheet, scales, same):
    result, X = ml.kernel_pca(sheet * scales, kernel="linear"), sheet * scales
    same(result.Y[:, 1], ml.pca(X).Y[:, 1])
    same(result.transform(X), result.Y, 0)


def test_the_default_width_is_the_median_distance_from_the_mean(sheet):
    radii = np.linalg.norm(sheet - sheet.mean(axis=0), axis=1)
    assert ml.kernel_pca(sheet).sigma == pytest.approx(np.median(radii))


@pytest.mark.parametrize("kernel", ["gaussian", "polynomial"])
def test_a_very_wide_kernel_tends_to_pca(sheet, kernel, same_span):
    Y = ml.kernel_pca(sheet, d=10, kernel=kernel, sigma=1000).Y
    same_span(Y[:, :3], ml.pca(sheet, d=3).Y, 1e-4)


@pytest.mark.parametrize(
    "options", [{"kernel": "rbf"}, {"sigma": 1e-8}, {"sigma": 1e9}, {"degree": 0}]
)
def test_unusable_kernels_are_refused_by_name(sheet, options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}=.* must be"):
        ml.kernel_pca(sheet, **options)
