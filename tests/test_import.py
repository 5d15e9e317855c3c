import subprocess
import sys

import pytest

import manifold_lab as ml


def test_the_maths_loads_no_plotting_widget_or_table_library():
    code = "import sys, manifold_lab as ml; ml.lle(ml.s_curve(200)); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(run.stdout.split())
    assert "scipy" in loaded
    assert not loaded & {"matplotlib", "ipywidgets", "anywidget", "sklearn", "pandas", "pooch"}


def test_lazy_names_are_listed_and_unknown_ones_are_errors():
    assert {"Embedder", "explore", "plots", "isomap"} <= set(dir(ml))
    with pytest.raises(AttributeError, match="umap"):
        _ = ml.umap
