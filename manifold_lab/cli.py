"""The `manifold-lab` command: open JupyterLab on the course."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "notebooks").is_dir()  # a wheel carries the lessons inside it
LESSONS = (PACKAGE.parent if IN_CHECKOUT else PACKAGE) / "notebooks"


def copy_lessons(folder: Path) -> int:
    """Copy in the lessons that the folder lacks, and count them. No file is ever overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = 0
    for lesson in LESSONS.glob("[0-9][0-9]_*.ipynb"):
        content = lesson.read_bytes()
        with suppress(FileExistsError), open(folder / lesson.name, "xb") as copy:
            copy.write(content)
            copied += 1
    return copied


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command."""
    parser = argparse.ArgumentParser(
        prog="manifold-lab",
        description="Open JupyterLab on the manifold learning course.",
        epilog="Options that follow these, such as --no-browser or --port 9000, go to JupyterLab.",
    )
    parser.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER",
        help="where your copy of the lessons is kept "
        "(default: notebooks/ in a checkout, and otherwise ./manifold-course)",
    )
    parser.add_argument("--copy-only", action="store_true", help="copy the lessons, and stop")
    argv = sys.argv[1:] if argv is None else argv
    ours = list(takewhile(lambda a: a in ("-h", "--help", "--copy-only") or a[:1] != "-", argv))
    arguments, for_jupyter = parser.parse_args(ours), list(argv[len(ours) :])
    folder = arguments.folder or (LESSONS if IN_CHECKOUT else Path("manifold-course"))
    folder = folder.expanduser().resolve()
    try:
        copied = copy_lessons(folder)
    except OSError as error:
        parser.exit(1, f"Cannot put the lessons in {folder}: {error.strerror}.\n")
    print(f"The lessons are in {folder} ({copied} copied now; none overwritten).", flush=True)
    if not (arguments.copy_only or "--copy-only" in for_jupyter):
        from jupyterlab.labapp import LabApp

        start = "--LabApp.default_url=/lab/tree/00_playground.ipynb"
        LabApp.launch_instance([f"--ServerApp.root_dir={folder}", start, *for_jupyter])


if __name__ == "__main__":
    main()
