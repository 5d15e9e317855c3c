"""Neighbour search, shortest paths and eigenvectors: the only home of speed tricks."""
