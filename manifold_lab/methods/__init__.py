"""The embedding methods: one short file for each method or family."""
