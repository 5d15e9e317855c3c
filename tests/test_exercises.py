import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import manifold_lab as ml

Y = np.array([[1.0, 2], [3, -4]])
TRIES = [(np.arange(n * 3.0).reshape(n, 3) ** 2,) for n in (4, 5)]


def centre(X):
    return X - X.mean(axis=0)


@pytest.mark.parametrize("answer", [Y + 1e-9, Y.tolist(), sparse.csr_array(Y), pd.DataFrame(Y),
                                    Y + 0j, Y.astype(int), Y[None]])
def test_any_form_of_a_right_answer_passes(answer):
    assert ml.check(answer, Y)


def test_words_signs_and_judges():
    assert ml.check(" LLE", "lle") and not ml.check("isomap", "lle")
    assert ml.check(Y * [1, -1], Y, signs=True) and not ml.check(Y * [[1], [-1]], Y, signs=True)
    assert ml.check(7, lambda k: k > 5) and not ml.check(3, lambda k: k > 5)
    assert ml.check(Y.tolist(), lambda M: M.shape == (2, 2))
    assert "Too few." in ml.check(3, lambda k: k > 5 or "Too few.").message
    assert ml.check([0, np.inf], [0, np.inf]) and not ml.check([0, 9], [0, np.inf])


@pytest.mark.parametrize(
    "answer, words",
    [
        (None, "`return` missing"),
        (Y[0], "is an array of 2 numbers.\nIt should be an array of 2 × 2"),
        ([[1, 2], [3]], "not the kind or the size"),
        ("x", "not the kind or the size"),
        (Y.T, "transposed"),
        (-Y, "sign is wrong"),
        (Y / 2, "0.5 times"),
        (Y - 1, "always 1 too small"),
        (Y * [1, -1], "Entry [0, 1] is too small"),
        (Y * np.nan, "not a finite number"),
        (Y**2, "Those are squares."),
    ],
)
def test_wrong_answers_are_told_why(answer, words):
    verdict = ml.check(answer, Y, mistakes={"Those are squares.": Y**2})
    assert not verdict and words in verdict.message


def test_only_an_untouched_stub_is_not_done():
    assert "Not done" in repr(ml.check(..., Y))
    assert "Not done" in repr(ml.check(lambda X: ..., centre, tries=TRIES))
    assert "returns None" in repr(ml.check(lambda X: None, centre, tries=TRIES))


def test_a_function_must_be_right_on_every_try():
    assert ml.check(lambda X: X - X.sum(axis=0) / len(X), centre, tries=TRIES)
    verdict = ml.check(lambda X: X - X.sum(axis=0) / 4, centre, tries=TRIES)
    assert not verdict and "Given X = an array of 5 × 3" in verdict.message


def test_a_function_that_edits_its_input_spoils_nothing():
    def vandal(X):
        X[:] = 0
        return X

    assert not ml.check(vandal, centre, tries=TRIES) and TRIES[0][0].any()


def test_an_exception_is_reported_with_the_students_line():
    def slip(X):
        return np.linalg.inv(X)

    message = ml.check(slip, centre, tries=TRIES).message
    assert "`return np.linalg.inv(X)`" in message and "LinAlgError" in message


def test_a_foreseen_mistake_is_named_only_if_it_fits_every_try():
    options = {"tries": [(2,), (3,)], "mistakes": {"It doubles.": lambda d: 2 * d}}
    assert "doubles" in ml.check(lambda d: d + d, lambda d: d**3, **options).message
    assert "doubles" not in ml.check(lambda d: d * d, lambda d: d**3, **options).message


def test_the_hint_is_folded_and_comes_only_with_a_wrong_answer():
    assert "<summary>Hint</summary>a &lt; b" in ml.check(1, 2, "a < b")._repr_html_()
    assert all("Hint" not in ml.check(answer, 2, "a < b")._repr_html_() for answer in (2, ...))
