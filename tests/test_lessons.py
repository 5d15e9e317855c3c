"""The lessons' form, their checks and their live figures. nbval runs them as they stand.

answers/NN.toml holds, for each exercise of lesson NN, answers that a student might give, each with
words that its verdict must hold.
"""

import dis
import re
import tomllib
from collections import Counter
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parents[1] / "notebooks"
LESSONS = sorted(FOLDER.glob("[0-9][0-9]_*.ipynb"))
RIGHT = "✓"

# Runs before a lesson: keep its live figures, and spare the drawing of their stills.
REMEMBER = """
import manifold_lab.explorer.live
_figures = []

def _remember(self, **options):
    _figures.append(self)
    return {"text/plain": ""}

manifold_lab.explorer.live.Live._repr_mimebundle_ = _remember
"""
# Runs after it: every figure opens on a picture, and every slider and switch goes to both its ends.
SWEEP = """
from manifold_lab.explorer.controls import kind_of as _kind_of, settings_of as _settings_of
assert _figures
for _figure in _figures:
    assert not [view.refusal for view in _figure.frame.views if view.refusal]
    for _control in [_figure.controls[name] for name in _figure.shown]:
        if _kind_of(_control) != "menu":
            _values = list(_settings_of(_control).values())
            for _control.value in _values[0], _values[-1], _control.value:
                assert _figure.frame.views
"""


class Lesson:
    def __init__(self, path):
        self.path, self.notebook = path, nbformat.read(path, as_version=4)
        self.code = {at: cell for at, cell in enumerate(self.notebook.cells)
                     if cell.cell_type == "code"}

    def tagged(self, tag):
        return [cell for cell in self.notebook.cells if tag in cell.metadata.get("tags", [])]

    def exercises(self):
        """For each: the name that its stub defines, its check, and its solution's code."""
        cells = map(self.tagged, ["exercise", "check", "solution"])
        for stub, check, solution in zip(*cells, strict=True):
            block = re.search(r"<details>.*?```python\n(.*?)```.*</details>", solution.source, re.S)
            yield re.search(r"^(?:def )?(\w+)(?:\(| =)", stub.source, re.M)[1], check, block[1]

    def answers(self):
        file = Path(__file__).parent / "answers" / f"{self.path.name[:2]}.toml"
        return tomllib.loads(file.read_text(encoding="utf-8")) if file.exists() else {}


@pytest.fixture(scope="module", params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    return Lesson(request.param)


@pytest.fixture(scope="module")
def kernel(lesson):
    """A kernel that has been through the lesson: a way to run more code, and what cells showed."""
    scratch = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
    client = NotebookClient(scratch, timeout=300, store_widget_state=False, coalesce_streams=True)

    def run(source):
        outputs = client.execute_cell(nbformat.v4.new_code_cell(source), 0).outputs
        shown = [output.get("data") or {"text/plain": output.text} for output in outputs
                 if output.get("name") != "stderr"]
        return [data.get("image/png") or data["text/plain"] for data in shown
                if "application/vnd.jupyter.widget-view+json" not in data]

    with client.setup_kernel(cwd=str(FOLDER)):
        run(REMEMBER)
        yield run, {at: run(cell.source) for at, cell in lesson.code.items()}


def names(code, *operations):
    """The global names that compiled code, or a function inside it, loads or stores."""
    found = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = [constant for constant in code.co_consts if hasattr(constant, "co_code")]
    return found.union(*[names(function, *operations) for function in inner])


def test_the_lessons_are_numbered_without_a_gap():
    assert len(LESSONS) >= 12
    assert [int(path.name[:2]) for path in LESSONS] == list(range(len(LESSONS)))


def test_stored_outputs_read_without_a_kernel(lesson):
    text, code = lesson.path.read_text(encoding="utf-8"), lesson.code.values()
    assert lesson.path.stat().st_size < 2e6
    assert "widget-view" not in text and "widgets" not in lesson.notebook.metadata
    assert not re.search(r"site-packages|ipykernel_|/tmp/|/home/", text)
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    shown = [output.get("data", {}) for cell in code for output in cell.outputs]
    live = [data for data in shown if "live figure" in data.get("text/plain", "")]
    assert live and all("image/png" in data for data in live)
    assert all("Not done yet" in str(cell.outputs) for cell in lesson.tagged("check"))


def test_lesson_has_slides_and_leads_to_the_next(lesson):
    cells = lesson.notebook.cells
    assert [cell.metadata["slideshow"]["slide_type"] for cell in cells].count("slide") >= 3
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    links = set(re.findall(r"\]\((?!http)([^)#]+)", text))
    assert [link for link in links if not (FOLDER / link).exists()] == []
    assert LESSONS[(LESSONS.index(lesson.path) + 1) % len(LESSONS)].name in links
    if lesson.path != LESSONS[0]:
        assert "minutes" in cells[0].source
        assert 2 <= len(lesson.tagged("exercise")) <= 4


def test_checks_are_collapsed_and_have_answers_to_face(lesson):
    for number, (name, check, _) in enumerate(lesson.exercises(), start=1):
        assert check.metadata.get("jupyter", {}).get("source_hidden"), name
        assert check.source.startswith(f"# Run this cell to check exercise {number}.")
        assert names(compile(check.source, name, "exec"), "STORE_NAME") == {"verdict"}
        right = [answer["says"] == RIGHT for answer in lesson.answers().get(name, [])]
        assert right.count(True) >= 1 and right.count(False) >= 2, name


def test_a_name_that_cells_share_is_assigned_once(lesson):
    """Else what a cell does would depend on which cell was run last."""
    compiled = [compile(cell.source, "cell", "exec") for cell in lesson.code.values()]
    stored = Counter(name for code in compiled for name in names(code, "STORE_NAME"))
    shared = set().union(*[names(code, "LOAD_NAME", "LOAD_GLOBAL") - names(code, "STORE_NAME")
                           for code in compiled])
    assert {name for name in shared if stored[name] > 1} == set()
    assert "rng" not in shared  # a generator changes with every use


def test_figures_follow_their_controls(kernel):
    run, _ = kernel
    run(SWEEP)


def test_any_cell_shows_the_same_when_it_is_run_again(lesson, kernel):
    run, first = kernel
    timed = lesson.tagged("nbval-ignore-output")
    assert [at for at, cell in reversed(lesson.code.items())
            if run(cell.source) != first[at] and cell not in timed] == []


def test_checks_pass_right_answers_and_explain_wrong_ones(lesson, kernel):
    run, _ = kernel
    misjudged = []
    for name, check, solution in lesson.exercises():
        assert "Not done yet" in run(check.source)[-1]
        for answer in [*lesson.answers().get(name, []), {"code": solution, "says": RIGHT}]:
            run(answer["code"])
            verdict = run(check.source)[-1]
            mark = RIGHT if answer["says"] == RIGHT else "✗"
            if not verdict.startswith(mark) or answer["says"] not in verdict:
                misjudged.append(f"{answer['code']}\nwants {answer['says']!r}, got: {verdict}")
    assert not misjudged, "\n\n".join(misjudged)
