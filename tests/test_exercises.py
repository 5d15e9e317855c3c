import numpy as np
import pytest
from scipy import sparse

import manifold_lab as ml

Y = np.array([[1.0, 2], [3, -4]])


def test_right_answers_pass():
    assert ml.check(Y + 1e-9, Y) and ml.check(sparse.csr_array(Y), Y) and ml.check(" LLE", "lle")
    assert ml.check(Y * [1, -1], Y, signs=True) and ml.check(7, lambda k: k > 5)


@pytest.mark.parametrize(
    "answer, words",
    [
        (..., "Not done"),
        (Y * [1, -1], "Look"),
        (Y[0], "shape"),
        ("x", "could not"),
        (Y * np.nan, "✗"),
    ],
)
def test_wrong_answers_are_told_why(answer, words):
    verdict = ml.check(answer, Y, "Look at the signs.")
    assert not verdict and words in repr(verdict)
