"""The square of 1e160 overflows. Extreme units are changed here, so the maths can ignore them."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

import numpy as np

from ..checks import Array

Step = TypeVar("Step", bound=Callable[..., Any])
SAFE_EXPONENT = 100  # within 2^±100, even the square of a square is far from the limit of 2^±1023


def in_safe_units(*powers: int) -> Callable[[Step], Step]:
    """Mark a step whose arrays are all lengths, and whose outputs are these powers of a length.

    Extreme lengths are divided by a power of two on the way in, which is exact.
    """

    def decorate(step: Step) -> Step:
        @wraps(step)
        def rescaled(*args: Any, **options: Any) -> Any:
            args = signature(step).bind(*args, **options).args if options else args
            first = np.asarray(args[0], dtype=float)
            exponent = np.frexp(np.abs(first[:1]).max() or np.abs(first).max())[1]
            if abs(exponent) <= SAFE_EXPONENT:
                return step(*args)
            found = step(*(np.ldexp(a, -exponent) if np.ndim(a) else a for a in args))
            with np.errstate(over="ignore"):  # an eigenvalue past 1e308 is reported as infinite
                if len(powers) == 1:
                    return np.ldexp(found, powers[0] * exponent)
                return tuple(np.ldexp(a, p * exponent) for a, p in zip(found, powers, strict=True))

        return cast(Step, rescaled)

    return decorate


@in_safe_units(1)
def norms(X: Array) -> Array:
    """The length of each row."""
    return np.linalg.norm(X, axis=1)
