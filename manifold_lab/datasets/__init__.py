"""Surfaces with their true coordinates; digits and faces; the user's own tables."""
