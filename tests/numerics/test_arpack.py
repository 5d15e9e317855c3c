import numpy as np
import pytest

from manifold_lab.checks import Refusal
from manifold_lab.numerics.arpack import largest


def top_of(spectrum, d, **options):
    return largest(lambda V: (spectrum * V.T).T, np.empty((len(spectrum), 0)), d, **options)


@pytest.mark.parametrize("unit", [1e-40, 1, 1e40])
@pytest.mark.parametrize(
    "spectrum",
    [np.linspace(0, 1, 500), np.r_[np.zeros(498), 1, 2], np.r_[np.linspace(-9, 1, 497), 2, 2, 2]],
    ids=["narrow gaps", "low rank", "repeated"],
)
def test_the_top_of_a_known_spectrum_is_found(spectrum, unit):
    values, V = top_of(unit * spectrum, 4, noise=lambda v: 1e-14 * unit)
    assert np.allclose(values / unit, spectrum[:-5:-1])
    assert np.allclose(spectrum[:, None] * V, V * values / unit)
    assert np.allclose(V.T @ V, np.diag(values > 0))


@pytest.mark.parametrize("spread", [0, 1e-7, 1e-5])
def test_every_copy_of_a_repeated_eigenvalue_is_found(spread):
    spectrum = np.r_[np.linspace(0, 1, 488) ** 9, 3.7, 3.8, 3.9, 3.99, 4 + spread * np.arange(7), 5]
    np.testing.assert_allclose(top_of(spectrum, 9)[0], spectrum[:-10:-1], rtol=1e-9)


@pytest.mark.parametrize("n", [50, 500])
def test_eigenvalues_far_below_the_first_keep_their_digits(n):
    spectrum = np.r_[np.linspace(0, 1, n) ** 9, 2, 1e9, 1e20]
    np.testing.assert_allclose(top_of(spectrum, 3)[0], [1e20, 1e9, 2], rtol=1e-9)


def test_a_second_run_gives_the_same_bits():
    spectrum = np.r_[np.zeros(497), 1, 1, 1]
    assert np.array_equal(top_of(spectrum, 2)[1], top_of(spectrum, 2)[1])


def test_no_convergence_is_refused_in_our_own_words():
    with pytest.raises(Refusal, match="too close") as error:
        top_of(np.linspace(0, 1, 500), 2, restarts=1)
    assert "ARPACK" not in str(error.value)
