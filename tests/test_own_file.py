"""Lesson 11 runs to its end on a reader's file, once they have changed its one line."""

import os
import shutil
import tempfile
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

LESSON = Path(__file__).parents[1] / "notebooks" / "11_your_own_data.ipynb"

pytestmark = pytest.mark.filterwarnings("ignore::manifold_lab.EmbeddingWarning")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def run_lesson(source, label, standardize=True):
    """The lesson's variables after its last cell. Two controls stand in for its twenty."""
    cells = nbformat.read(LESSON, as_version=4).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    changes = {'example, "cultivar"': "given", "standardize=True": f"standardize={standardize}",
               "range(20)": "range(2)"}
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    exec(code, variables := {"given": (source, label)})
    return variables


def parts(n):
    """Measurements, of which the width in row 7 has a slipped decimal point."""
    values = np.random.default_rng(0).normal([50, 20, 8, 3], [5, 2, 1, 0.5], (n, 4))
    values[7, 1] *= 10
    table = pd.DataFrame(values, columns=["length", "width", "mass", "cost in $ or $_"])
    return table.assign(kind=np.resize(["bolt", "nut"], n))


@pytest.mark.parametrize(("n", "label", "standardize"), [(25, None, True), (600, "kind", False)])
def test_an_untidy_file_ends_with_its_odd_row_named_and_its_map_saved(n, label, standardize):
    table = parts(n).assign(ID=9000 + 37 * np.arange(n), sold=np.arange(n) % 3 == 0,
                            empty=np.nan, constant=0.1)
    table.loc[2, "mass"] = np.nan
    table.to_csv("parts.csv")  # with its index

    lesson = run_lesson("parts.csv", label, standardize)

    odd, saved = lesson["odd"].iloc[0], pd.read_csv("parts_map_1.csv", index_col="row")
    assert (odd.name, odd["oddest column"]) == (7, "width")
    assert odd["its value"] == pytest.approx(table.width[7])
    assert list(saved.ID) == list(table.ID.drop(2))
    assert np.allclose(saved[["y1", "y2"]], lesson["result"].Y)
    assert Path("parts_map_1.png").read_bytes().startswith(b"\x89PNG")


def test_a_frame_is_saved_without_overwriting_anything():
    mine = [Path("table_map_1.csv"), Path("table_map_2.png")]
    for file in mine:
        file.write_text("mine")
    table = parts(40).set_axis([f"part {i}" for i in range(40)])
    table.iloc[1] = table.iloc[0]  # the graph merges equal rows, and so numbers the rest anew

    assert run_lesson(table, "kind")["odd"].index[0] == "part 7"
    assert [file.read_text() for file in mine] == ["mine", "mine"]
    assert list(pd.read_csv("table_map_3.csv").row) == list(table.index)


@pytest.mark.parametrize(("name", "label", "rows"), [
    ("penguins", "species", 342), ("iris", None, 150), ("winequality-red", "quality", 1599),
])
def test_real_files(name, label, rows):
    original = Path(os.environ.get("MANIFOLD_LAB_DATA", ""), f"{name}.csv")
    if not original.exists():
        pytest.skip(f"{name}.csv is not in the folder named by MANIFOLD_LAB_DATA")
    shutil.copyfile(original, original.name)

    run_lesson(original.name, label)

    assert len(pd.read_csv(f"{name}_map_1.csv").dropna(subset=["y1", "y2"])) == rows
