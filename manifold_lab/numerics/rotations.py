"""The rotation that best fits each of many small patches."""

import numpy as np

from ..checks import Array


def nearest_rotations(M: Array) -> Array:
    """U Vᵀ for each M = U S Vᵀ of a stack (b, d, d): the rotation or reflection nearest to it."""
    if M.shape[1] != 2:
        U, _, Vt = np.linalg.svd(M)
        return U @ Vt
    # In the plane M's cofactors are ±U diag(s₂, s₁) Vᵀ, so adding them gives (s₁ + s₂) U Vᵀ.
    (a, b), (c, e) = M.transpose(1, 2, 0)
    sign = np.where(a * e < b * c, -1.0, 1.0)
    angle = np.arctan2(b - sign * c, a + sign * e)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.stack([cos, sin, -sign * sin, sign * cos], axis=1).reshape(M.shape)
