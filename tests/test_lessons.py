"""The lessons' form, their solutions and their live figures. nbval runs them as they stand."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"
LESSONS = sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))
each = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)

# Runs before a lesson: every check must pass its solution, and must fail some spoilt answer.
STRICT = """
import numpy, manifold_lab, manifold_lab.explorer.live
_check, _verdicts, _figures = manifold_lab.check, [], []

def _strict(answer, *rest, **options):
    _verdicts.append(verdict := _check(answer, *rest, **options))
    assert verdict, verdict
    if isinstance(answer, str):
        spoilt = ["something else"]
    else:
        dense = numpy.asarray(answer.toarray() if hasattr(answer, "toarray") else answer, float)
        noise = numpy.random.default_rng(1).random(dense.shape)
        spoilt = [dense * 0, dense + noise * (1 + numpy.abs(dense)), dense * 3 + 1]
    assert not all(_check(wrong, *rest, **options) for wrong in spoilt), "this check cannot fail"

def _remember(self, **options):
    _figures.append(self)
    return {"text/plain": ""}

manifold_lab.check = _strict
manifold_lab.explorer.live.Live._repr_mimebundle_ = _remember
"""
# Runs after it: move every control on the page to both its ends.
SWEEP = """
assert len(_verdicts) == {exercises} and _figures
for _figure in _figures:
    assert not any(cell.drawn.failed for cell in _figure.canvas.sheet.cells)
    for _control in [c for bar in _figure.children[:2] for c in bar.children]:
        if hasattr(_control, "max"):
            _values = _control.min, _control.max, _control.value
        elif hasattr(_control, "rungs"):
            _values = _control.rungs[0], _control.rungs[-1], _control.value
        elif isinstance(getattr(_control, "value", None), bool):
            _values = not _control.value, _control.value
        else:
            continue
        for _control.value in _values:
            pass
"""


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def test_the_course_has_twelve_lessons():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(12))


@each
def test_stored_outputs_read_without_a_kernel(path):
    text, notebook = path.read_text(encoding="utf-8"), nbformat.read(path, as_version=4)
    assert path.stat().st_size < 2e6
    assert "widget-view" not in text and "widgets" not in notebook.metadata
    assert not re.search(r"site-packages|ipykernel_|/tmp/|/home/", text)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    shown = [output.get("data", {}) for cell in code for output in cell.outputs]
    live = [data for data in shown if "live figure" in data.get("text/plain", "")]
    assert live and all("image/png" in data for data in live)
    assert all("Not done yet" in str(cell.outputs) for cell in tagged(notebook, "check"))


@each
def test_lesson_has_slides_and_leads_to_the_next(path):
    notebook = nbformat.read(path, as_version=4)
    kinds = [cell.metadata["slideshow"]["slide_type"] for cell in notebook.cells]
    assert kinds.count("slide") >= 3
    text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    links = set(re.findall(r"\]\((?!http)([^)#]+)", text))
    assert all((FOLDER / link).exists() for link in links)
    following = LESSONS[(LESSONS.index(path) + 1) % len(LESSONS)]
    assert following.name in links
    if path != LESSONS[0]:
        assert "minutes" in notebook.cells[0].source
        assert 2 <= len(tagged(notebook, "exercise")) <= 4


@each
def test_solutions_pass_their_checks_and_figures_follow_their_controls(path):
    notebook = nbformat.read(path, as_version=4)
    exercises = tagged(notebook, "exercise")
    for exercise, solution in zip(exercises, tagged(notebook, "solution"), strict=True):
        block = re.search(r"<details>.*?```python\n(.*?)```.*</details>", solution.source, re.S)
        exercise.source += "\n" + block[1]
    notebook.cells.insert(0, nbformat.v4.new_code_cell(STRICT))
    notebook.cells.append(nbformat.v4.new_code_cell(SWEEP.format(exercises=len(exercises))))
    NotebookClient(notebook, timeout=300, store_widget_state=False).execute(cwd=str(FOLDER))
