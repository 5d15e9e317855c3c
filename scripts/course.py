"""Refresh the lessons' stored outputs, or export the course to HTML.

    python scripts/course.py refresh [NUMBER ...]
    python scripts/course.py export [FOLDER]
"""

import argparse
import base64
import hashlib
import io
import re
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from PIL import Image

import manifold_lab as ml

ROOT = Path(__file__).resolve().parents[1]
LESSONS = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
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


def version(notebook: nbformat.NotebookNode) -> str:
    """A digest of the text and code, by which `manifold-lab` knows a student's copy to be older."""
    return hashlib.sha256("".join(cell.source for cell in notebook.cells).encode()).hexdigest()[:12]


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


def export(path: Path, folder: Path) -> None:
    """Write a lesson as a web page, linked to the other lessons' pages."""
    page, _ = HTMLExporter().from_filename(str(path))
    page = re.sub(r'(href="\d\d_\w+)\.ipynb', r"\1.html", page)
    folder.mkdir(parents=True, exist_ok=True)
    (target := folder / f"{path.stem}.html").write_text(page, encoding="utf-8")
    print(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("refresh").add_argument("numbers", nargs="*", type=int)
    commands.add_parser("export").add_argument("folder", nargs="?", default=ROOT / "build/html")
    arguments = parser.parse_args()
    if arguments.command == "export":
        for path in LESSONS:
            export(path, Path(arguments.folder))
        return
    for path in LESSONS:
        if not arguments.numbers or int(path.name[:2]) in arguments.numbers:
            if "ml.usps()" in path.read_text(encoding="utf-8"):
                ml.usps(), ml.frey_faces()  # stop here, rather than store the stand-in's outputs
            refresh(path)


if __name__ == "__main__":
    main()
