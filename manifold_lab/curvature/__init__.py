"""The surface near each point, and the edges that stay on it."""
