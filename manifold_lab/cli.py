"""The `manifold-lab` command: open JupyterLab on the course."""

import argparse
import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "notebooks").is_dir()  # a wheel carries the lessons inside it
LESSONS = (PACKAGE.parent if IN_CHECKOUT else PACKAGE) / "notebooks"
COURSE, FIRST = "manifold-course", "00_playground.ipynb"


def copy_lessons(folder: Path, solutions: bool = True) -> None:
    """Copy in the lessons that the folder lacks, and report. No file is ever overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    lessons, kept = sorted(LESSONS.glob("[0-9][0-9]_*.ipynb")), []
    for lesson in lessons:
        content = lesson.read_bytes() if solutions else _without_solutions(lesson)
        try:
            with open(folder / lesson.name, "xb") as copy:
                copy.write(content)
        except FileExistsError:
            kept.append(lesson.name)
    print(f"The lessons are in {folder} ({len(lessons) - len(kept)} copied now; none overwritten).")
    if kept and not solutions:
        print("Those that were there already keep their solutions. For homework, use a new folder.")
    if older := [name for name in kept if _version(folder / name) != _version(LESSONS / name)]:
        print(f"There are newer versions of {', '.join(older)}.")
        print("To get one, rename your copy and run this again.")


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="manifold-lab",
        description="Open JupyterLab on the manifold learning course.",
        epilog="Other options, such as --no-browser or --port 9000, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER",
        help=f"where your copy is kept (default: notebooks/ in a checkout, or else ./{COURSE})",
    )
    parser.add_argument("--copy-only", action="store_true", help="copy the lessons, and stop")
    parser.add_argument("--without-solutions", action="store_true", help="an edition for homework")
    words, for_jupyter = _split(sys.argv[1:] if argv is None else argv)
    given = parser.parse_args(words)
    folder = (given.folder or _default_folder(given.without_solutions)).expanduser().resolve()
    try:
        copy_lessons(folder, not given.without_solutions)
    except OSError as error:
        parser.exit(1, f"Cannot put the lessons in {folder}: {error.strerror}.\n")
    if not given.copy_only:
        from jupyterlab.labapp import LabApp

        sys.stdout.flush()
        start = f"--LabApp.default_url=/lab/tree/{FIRST}"
        LabApp.launch_instance([f"--ServerApp.root_dir={folder}", start, *for_jupyter])


def _split(argv: Sequence[str]) -> tuple[list[str], list[str]]:
    """Our words, and JupyterLab's. Any of its options that is not a flag takes the next word."""
    from jupyterlab.labapp import LabApp

    ours, theirs, words = [], [], iter(argv)
    for word in words:
        if word[:1] != "-" or word in ("-h", "--help", "--copy-only", "--without-solutions"):
            ours.append(word)
        elif "=" in word or word.lstrip("-") in LabApp.flags:
            theirs.append(word)
        else:
            theirs += [word, *islice(words, 1)]
    return ours, theirs


def _default_folder(homework: bool) -> Path:
    """The course that we are in, if we are in one."""
    here = Path.cwd()
    if (here / FIRST).exists():
        return here
    outside = LESSONS if IN_CHECKOUT and not homework else here / COURSE
    return next((folder for folder in (here, *here.parents) if folder.name == COURSE), outside)


def _without_solutions(lesson: Path) -> bytes:
    notebook = json.loads(lesson.read_bytes())
    cells = notebook["cells"]
    cells[:] = [cell for cell in cells if "solution" not in cell["metadata"].get("tags", [])]
    return json.dumps(notebook, indent=1).encode()


def _version(lesson: Path) -> Any:
    """The stamp that a lesson was shipped with. A student's edits leave it as it is."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return json.loads(lesson.read_bytes())["metadata"]["manifold_lab"]["version"]


if __name__ == "__main__":
    main()
