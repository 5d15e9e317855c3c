"""Refresh the lessons' stored outputs, or export the course as a site.

    python scripts/course.py refresh [NUMBER ...]
    python scripts/course.py export [FOLDER] [--live [NUMBER ...]]
"""

import argparse
import base64
import io
import re
import time
from pathlib import Path

import nbformat
from lessons import LESSONS, ROOT, uses_unlicensed_data, version
from nbclient import NotebookClient
from PIL import Image
from website.pages import export

import manifold_lab as ml

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def refresh(path: Path) -> None:
    """Run a lesson, and store outputs that read well anywhere: stills, and no widget state."""
    start, notebook = time.monotonic(), nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, timeout=600, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.execute(cwd=str(path.parent))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _tidy(output)]
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook.metadata["manifold_lab"] = {"version": version(notebook)}
    nbformat.write(nbformat.from_dict(notebook), path)
    print(f"{path.name}: {time.monotonic() - start:.0f} s, {path.stat().st_size / 1e6:.2f} MB")


def _tidy(output: nbformat.NotebookNode) -> bool:
    """Make an output small, and the same on any machine. Say whether anything is left of it."""
    if output.get("name") == "stderr":  # keep warnings, less their paths; drop progress bars
        output.text = "".join(re.findall(r"\w+Warning: .*\n", output.text))
        return bool(output.text)
    data = output.get("data", {})
    widget = data.pop("application/vnd.jupyter.widget-view+json", None)
    if "image/png" in data:
        image = Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).convert("RGB")
        image.quantize(256, Image.Quantize.MAXCOVERAGE, 1, dither=Image.Dither.NONE).save(
            png := io.BytesIO(), "PNG", optimize=True
        )
        data["image/png"] = base64.b64encode(png.getvalue()).decode()
    return widget is None or "image/png" in data


def lesson(number: str) -> Path:
    """The lesson of this number."""
    numbered = {int(path.name[:2]): path for path in LESSONS}
    if int(number) not in numbered:
        raise argparse.ArgumentTypeError(f"the lessons are 0 to {max(numbered)}, not {number}")
    return numbered[int(number)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    refreshing = commands.add_parser("refresh", help="run lessons, and rewrite their outputs")
    refreshing.add_argument("lessons", nargs="*", type=lesson, metavar="NUMBER")
    exporting = commands.add_parser("export", help="write the site, to build/html unless told")
    exporting.add_argument("folder", nargs="?", type=Path, default=ROOT / "build/html")
    exporting.add_argument(
        "--live", nargs="*", type=lesson, default=LESSONS, metavar="NUMBER",
        help="make only these lessons' figures live, which is quicker; the others show stills",
    )
    arguments = parser.parse_args()
    if arguments.command == "export":
        folder = arguments.folder.expanduser().resolve()
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            parser.error(f"cannot put the site in {folder}: {error.strerror}")
        export(folder, arguments.live)
        print(f"Open {folder / 'index.html'}")
        return
    for path in arguments.lessons or LESSONS:
        if uses_unlicensed_data(nbformat.read(path, as_version=4)):
            ml.usps(), ml.frey_faces()  # stop here, rather than store the stand-in's outputs
        refresh(path)


if __name__ == "__main__":
    main()
