"""The command, the wheel, and the files that must agree with one another."""

import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import nbformat
import pytest

import manifold_lab as ml
from manifold_lab import cli
from scripts.lessons import version

ROOT = Path(__file__).parents[1]
LESSONS = sorted(path.name for path in ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))


def test_environment_lists_what_pyproject_does():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {"python" + project["requires-python"], *project["dependencies"]}
    wanted |= set(project["optional-dependencies"]["test"])
    listed = (ROOT / "environment.yml").read_text(encoding="utf-8").split("dependencies:")[1]
    assert set(re.findall(r"- (.+)", listed)) - {"pip", "pip:", "-e ."} == wanted


def test_reference_names_everything_public():
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    names = [name for module in (ml, ml.plots) for name in dir(module) if name[0] != "_"]
    public = [name for name in names if callable(getattr(ml, name, getattr(ml.plots, name, 0)))]
    missing = {name for name in public if not re.search(rf"`(\w+\.)*{name}\b", reference)}
    assert missing <= {"Any", "import_module"}


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_wheel_carries_the_lessons_and_never_overwrites_them(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        notebooks = sorted(name for name in wheel.namelist() if name.endswith(".ipynb"))
        scripts = ROOT.glob("manifold_lab/explorer/js/*")
        assert {path.relative_to(ROOT).as_posix() for path in scripts} < set(wheel.namelist())
        assert any(name.endswith("config.d/manifold_lab.json") for name in wheel.namelist())
    assert notebooks == [f"manifold_lab/notebooks/{name}" for name in LESSONS]

    def run():
        command = [sys.executable, "-m", "manifold_lab.cli", "--copy-only"]
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        subprocess.run(command, cwd=tmp_path, env=env, check=True, capture_output=True)

    run()
    course = tmp_path / "manifold-course"
    (course / LESSONS[0]).write_text("my work")
    (course / LESSONS[1]).unlink()
    run()
    assert sorted(path.name for path in course.iterdir()) == LESSONS
    assert (course / LESSONS[0]).read_text() == "my work"


def test_command_opens_the_playground_and_leaves_security_alone(tmp_path, monkeypatch):
    launched = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    cli.main([str(tmp_path), "--port", "9000"])
    assert launched == [
        f"--ServerApp.root_dir={tmp_path.resolve()}",
        "--LabApp.default_url=/lab/tree/00_playground.ipynb",
        "--port",
        "9000",
    ]
    assert (tmp_path / "00_playground.ipynb").exists()


@pytest.mark.parametrize("options", [["--no-browser"], ["--port", "9000"], ["--port=9000"]])
def test_command_takes_its_folder_after_an_option(tmp_path, monkeypatch, options):
    launched = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    cli.main([*options, str(tmp_path)])
    assert launched[0].endswith(str(tmp_path.resolve())) and launched[2:] == options


@pytest.mark.parametrize("inside", ["manifold-course", "manifold-course/data", "my lessons"])
def test_command_makes_no_copy_inside_the_course(tmp_path, monkeypatch, inside):
    monkeypatch.setattr(cli, "IN_CHECKOUT", False)
    cli.main([str(tmp_path / inside.split("/")[0]), "--copy-only"])
    (tmp_path / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path / inside)
    cli.main(["--copy-only"])
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(LESSONS)


def test_homework_has_the_exercises_and_no_solutions(tmp_path):
    cli.main(["--without-solutions", "--copy-only", str(tmp_path)])
    for name in LESSONS:
        full, homework = (nbformat.read(home / name, 4) for home in (cli.LESSONS, tmp_path))
        solutions = [cell for cell in full.cells if "solution" in cell.metadata.get("tags", [])]
        assert homework.cells == [cell for cell in full.cells if cell not in solutions]
        assert solutions or name == cli.FIRST


def test_command_says_which_kept_lessons_are_older_and_leaves_them(tmp_path, capsys):
    cli.main([str(tmp_path), "--copy-only"])
    edited, older = (nbformat.read(tmp_path / name, 4) for name in LESSONS[1:3])
    edited.cells[0].source = "My notes"
    del older.metadata["manifold_lab"]  # as in the first release
    nbformat.write(edited, tmp_path / LESSONS[1])
    nbformat.write(older, tmp_path / LESSONS[2])
    cli.main([str(tmp_path), "--copy-only"])
    assert f"newer versions of {LESSONS[2]}." in capsys.readouterr().out
    assert nbformat.read(tmp_path / LESSONS[2], 4) == older


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_stamped_with_the_digest_of_its_present_text(name):
    lesson = nbformat.read(cli.LESSONS / name, 4)
    assert lesson.metadata["manifold_lab"]["version"] == version(lesson)


def test_command_names_a_folder_that_it_cannot_use(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit):
        cli.main([str(tmp_path / "file"), "--copy-only"])
    assert "Cannot put the lessons in" in capsys.readouterr().err
