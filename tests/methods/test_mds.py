import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.decomposition import KernelPCA

import manifold_lab as ml


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_mds_and_its_new_points_agree_with_scikit_learn(sheet, metric, same):
    D, D_new = cdist(sheet, sheet, metric), cdist(ml.s_curve(40, seed=5).X, sheet, metric)
    ours = ml.mds(distances=D, d=3)
    theirs = KernelPCA(3, kernel="precomputed", eigen_solver="dense").fit(-(D**2) / 2)
    same(ours.eigenvalues, theirs.eigenvalues_)
    expected = theirs.transform(-(np.vstack([D, D_new]) ** 2) / 2)
    same(np.vstack([ours.Y, ours.transform(D_new)]), expected, up_to_sign=True)
    same(ours.transform(D[::-3]), ours.Y[::-3], 0)


def test_points_and_their_distances_give_the_same_result(sheet, same):
    points, distances = ml.mds(sheet), ml.mds(distances=cdist(sheet, sheet))
    for name in ("Y", "eigenvalues", "D", "B"):
        same(getattr(points, name), getattr(distances, name))
    same(points.transform(sheet + 0.1), distances.transform(cdist(sheet + 0.1, sheet)))


@pytest.mark.parametrize("form", [np.uint8, np.ndarray.tolist, pd.DataFrame])
def test_distances_may_be_small_integers_a_list_or_a_table(form, same):
    D = np.array([[0, 90, 120], [90, 0, 150], [120, 150, 0]])
    for Y in (ml.mds(distances=form(D)).Y, ml.classical_scaling(form(D))[1]):
        same(cdist(Y, Y), D)
        same(ml.gram_matrix(form(D)), Y @ Y.T)


@pytest.mark.parametrize(
    ("D", "message"),
    [
        ([[0, 1, 2], [1, 0, 1]], "square"),
        ([[0, 1], [1]], "table of numbers"),
        ([[0, -1], [-1, 0]], r"\[0, 1\] is -1.*negative"),
        ([[0, 1], [1, 3]], r"\[1, 1\] is 3.*diagonal"),
        ([[0, 1], [2, 0]], "symmetric"),
        ([[0, 0], [0, 0]], "zero"),
    ],
)
def test_what_is_no_matrix_of_distances_is_refused(D, message):
    with pytest.raises(ValueError, match=message):
        ml.mds(distances=D, d=1)


def test_mds_takes_points_or_distances_and_notices_a_mix_up(sheet):
    D = cdist(sheet, sheet)
    for arguments in ({}, {"X": sheet, "distances": D}):
        with pytest.raises(ValueError, match="either"):
            ml.mds(**arguments)
    with pytest.raises(ValueError, match="distances="):
        ml.mds(D)


@pytest.mark.parametrize("form", [squareform, np.triu, np.tril])
def test_a_triangle_or_pdists_vector_is_the_whole_table(sheet, form, same):
    D = squareform(pdist(sheet))
    same(ml.mds(distances=form(D)).Y, ml.pca(sheet).Y)
    same(ml.classical_scaling(form(D))[1], ml.pca(sheet).Y)


@pytest.mark.parametrize("unit", [1, 1e160])
def test_the_callers_distances_are_neither_written_to_nor_kept(sheet, unit, same):
    D = cdist(sheet, sheet) * unit
    D.flags.writeable = False
    same(ml.classical_scaling(D=D, d=2)[1] / unit, ml.pca(sheet).Y)
    assert not np.shares_memory(ml.mds(distances=D).D, D)


@pytest.mark.parametrize("where", [(0, 5), (7, 5)])
@pytest.mark.parametrize(
    ("value", "message"), [(np.inf, "in pieces"), (-np.inf, "inf"), (np.nan, "is nan")]
)
def test_classical_scaling_refuses_what_is_not_finite(sheet, where, value, message):
    D = cdist(sheet, sheet)
    D[where] = D[where[::-1]] = value
    with pytest.raises(ValueError, match=message):
        ml.classical_scaling(D)
