"""ipywidgets over plots/: controls, a canvas, and the live figure that joins them."""
