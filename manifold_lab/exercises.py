"""Tell a student whether an exercise is right, and if not why, without stopping the notebook."""

import traceback
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from inspect import signature
from typing import Any

import numpy as np
from scipy import sparse


@dataclass(frozen=True, repr=False)
class Verdict:
    """True if the answer is right. In a notebook it shows its message, with the hint folded."""

    right: bool
    message: str
    hint: str = ""

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return f"{self.message} {self.hint}".strip()

    def _repr_html_(self) -> str:
        hint = self.hint and f"<details><summary>Hint</summary>{escape(self.hint)}</details>"
        return f'<p style="white-space: pre-line">{escape(self.message)}</p>{hint}'


def check(
    answer: Any, expected: Any, hint: str = "", *, tries: Sequence[tuple] = (),
    mistakes: Mapping[str, Any] | None = None, signs: bool = False, tolerance: float = 1e-6,
) -> Verdict:
    """Compare an answer with a value, an array, or a judge that returns True or what is wrong.

    `mistakes` maps a sentence to the wrong answer that earns it. With `tries`, the answer, what is
    expected and each mistake are functions, called on a copy of each tuple of arguments.
    `tolerance` is a share of the largest expected entry. With `signs`, a column may be negated.
    """
    def values(source: Any) -> list:
        return [source(*deepcopy(arguments)) for arguments in tries] if tries else [source]

    def faults(targets: list) -> list[str]:
        return [_fault(*pair, signs, tolerance) for pair in zip(answers, targets, strict=True)]

    answers, calls = [] if tries else [answer], [] if tries else ["Your answer is"]
    for arguments in tries:
        given = zip(signature(expected).parameters, map(_in_words, arguments), strict=False)
        calls.append(f"Given {', '.join(map(' = '.join, given))}, your function returns")
        try:
            answers.append(answer(*deepcopy(arguments)))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)[1:2]  # the student's own
            line = "".join(f" at line {frame.lineno}, `{frame.line}`" for frame in frames)
            stop = calls[-1].removesuffix("returns") + f"stops{line}, with {type(error).__name__}"
            return Verdict(False, f"✗ Not right yet. {stop}:\n{error}", hint)
    if all(value is ... for value in answers):
        return Verdict(False, "Not done yet. Replace the ... above, and run both cells again.")
    targets = values(expected)
    for call, value, fault in zip(calls, answers, faults(targets), strict=True):
        if fault:
            slips = (why for why, slip in (mistakes or {}).items() if not any(faults(values(slip))))
            why = next(slips, "") or _pattern(answers, targets) or fault
            return Verdict(False, f"✗ Not right yet. {call} {_in_words(value)}.\n{why}", hint)
    return Verdict(True, "✓ Right.")


def _fault(answer: Any, expected: Any, signs: bool, tolerance: float) -> str:
    """What is wrong with one answer, or "" if nothing is."""
    if answer is None:
        return "Is a `return` missing?"
    if isinstance(expected, str):
        return "" if str(answer).strip().lower() == expected.lower() else "Think again."
    try:
        if callable(expected):
            said = expected(_numbers(answer) if isinstance(answer, list | tuple) else answer)
            return said if isinstance(said, str) else "" if said else "It fails the check's test."
        got, wanted = _numbers(answer).squeeze(), _numbers(expected).squeeze()
    except (TypeError, ValueError, IndexError, AttributeError):
        return "That is not the kind or the size of answer that the exercise asks for."
    margin = tolerance * (np.abs(wanted[np.isfinite(wanted)]).max(initial=0) or 1)
    if got.shape == wanted.shape:
        flips = np.where(np.atleast_1d(got * wanted).sum(axis=0) < 0, -1, 1) if signs else 1
        if (close := np.isclose(got * flips, wanted, rtol=0, atol=margin)).all():
            return ""
    if got.T.shape == wanted.shape and np.allclose(got.T, wanted, rtol=0, atol=margin):
        return "It is transposed: its rows should be its columns."
    if got.shape != wanted.shape:
        return f"It should be {_in_words(expected) if wanted.ndim else 'one number'}."
    first = tuple(np.argwhere(~close)[0].tolist())
    where = f"{(~close).sum()} of its entries are wrong. Entry {list(first)}" if first else "That"
    size = "too large" if (got * flips)[first] > wanted[first] else "too small"
    return f"{where} is {size if np.isfinite(got[first]) else 'not a finite number'}."


def _pattern(answers: list, targets: list) -> str:
    """Name a constant factor or shift that explains every entry of every try, if one does."""
    try:
        both = [np.stack([_numbers(M).squeeze() for M in pair]).reshape(2, -1)
                for pair in zip(answers, targets, strict=True)]
    except (TypeError, ValueError):
        return ""
    got, wanted = np.hstack(both)
    if not np.isfinite([got, wanted]).all() or np.ptp(wanted) == 0:
        return ""
    got, wanted = got / (unit := np.abs(wanted).max()), wanted / unit
    factor, shift = got @ wanted / (wanted @ wanted), np.mean(got - wanted)
    if np.allclose(got, -wanted):
        return "Its sign is wrong."
    if factor and np.allclose(got, factor * wanted):
        return f"It is {factor:.6g} times the right answer."
    if np.allclose(got, wanted + shift):
        return f"It is always {abs(shift) * unit:.4g} too {'large' if shift > 0 else 'small'}."
    return ""


def _numbers(value: Any) -> np.ndarray:
    dense = np.asarray(value.toarray() if sparse.issparse(value) else value)
    return np.real_if_close(dense, tol=1e-9).astype(float)


def _in_words(value: Any) -> str:
    try:
        shape = _numbers(value).shape
    except (TypeError, ValueError):
        return repr(value) if isinstance(value, str) else f"a {type(value).__name__}"
    if not shape:
        return "None" if value is None else f"{_numbers(value):.6g}"
    return f"an array of {' × '.join(map(str, shape))}" + (" numbers" if len(shape) == 1 else "")
