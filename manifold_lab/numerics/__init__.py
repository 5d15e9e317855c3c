"""Neighbour search, shortest paths and eigenvectors: the only home of speed tricks."""

import numpy as np

# glibc hands large freed arrays back to the system, which must then zero them again: a sixth of
# a slider step. Once it has seen one block this large come and go, it keeps smaller ones for reuse.
np.empty(30_000_000, dtype=np.uint8)
