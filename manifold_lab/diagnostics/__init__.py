"""Scores for an embedding, and ways to choose K, d and the axes."""
