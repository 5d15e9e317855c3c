from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from types import SimpleNamespace

import pytest

from manifold_lab.numerics import factor


@pytest.fixture
def blas(monkeypatch):
    """A stand-in for BLAS's count of threads, which threadpoolctl cannot set everywhere."""

    @contextmanager
    def limit(limits, user_api):
        before, blas.threads = blas.threads, limits
        yield
        blas.threads = before

    blas = SimpleNamespace(threads=8, limit=limit)
    monkeypatch.setattr(factor, "_libraries", lambda: blas)
    return blas


def test_overlapping_solves_run_together_and_restore_the_thread_count(blas):
    second_is_in, first_is_out = Event(), Event()

    def second():
        with factor.one_thread():
            second_is_in.set()
            assert first_is_out.wait(30)
            return blas.threads

    with ThreadPoolExecutor() as pool:
        with factor.one_thread():
            seen = pool.submit(second)
            assert second_is_in.wait(30)
        first_is_out.set()
    assert (seen.result(), blas.threads) == (1, 8)


def test_an_interrupt_restores_the_thread_count(blas):
    with pytest.raises(KeyboardInterrupt), factor.one_thread():
        raise KeyboardInterrupt
    assert blas.threads == 8
