"""Tell a student whether an exercise is right, without stopping the notebook."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the answer is right. As a cell's last expression, it shows its message."""

    right: bool
    message: str

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.message


def check(
    answer: Any, expected: Any, hint: str = "", *, signs: bool = False, tolerance: float = 1e-6
) -> Verdict:
    """Compare an answer with what is expected: a value, an array, or a function that judges it.

    An answer of None or ``...`` is not done yet. `tolerance` is a share of the largest expected
    entry. With `signs`, a column may have either sign, as an eigenvector may.
    """
    if answer is None or answer is ...:
        return Verdict(False, "Not done yet. Fill in the cell above, and run both cells again.")
    try:
        fault = _fault(answer, expected, signs, tolerance)
    except (TypeError, ValueError, IndexError, AttributeError) as error:
        fault = f"The check could not use your answer ({error})."
    if fault is None:
        return Verdict(True, "✓ Right.")
    return Verdict(False, " ".join(filter(None, ["✗ Not right yet.", fault, hint])))


def _fault(answer: Any, expected: Any, signs: bool, tolerance: float) -> str | None:
    if callable(expected):
        return None if expected(answer) else ""
    if isinstance(expected, str):
        return None if str(answer).strip().lower() == expected.lower() else ""
    got, wanted = (np.asarray(M.toarray() if sparse.issparse(M) else M, dtype=float)
                   for M in (answer, expected))
    if got.shape != wanted.shape:
        return f"Its shape is {got.shape}, and should be {wanted.shape}."
    if signs:
        got = got * np.where((got * wanted).sum(axis=0) < 0, -1, 1)
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1
    return None if np.allclose(got, wanted, rtol=0, atol=tolerance * scale) else ""
