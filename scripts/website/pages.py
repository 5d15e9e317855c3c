"""Write the site: a page for each lesson and each document, and the files that they use."""

import base64
import os
import re
import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from io import BytesIO
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from lessons import LESSONS, ROOT, is_still, uses_unlicensed_data
from PIL import Image

from manifold_lab.explorer.page import SCRIPT, STYLE

from . import text
from .figures import save_figures

HERE = Path(__file__).parent
README = ROOT / "README.md"
DOCUMENTS = [*sorted(ROOT.glob("docs/*.md")), ROOT / "CHANGELOG.md"]
PROJECT = [  # named, so that data which someone keeps in their checkout is never published
    *"README.md CHANGELOG.md LICENSE pyproject.toml environment.yml run.py etc/*.json".split(),
    *"manifold_lab/**/*.py manifold_lab/explorer/js/* manifold_lab/py.typed docs/*.*".split(),
    *"benchmarks/*.py tests/**/*.py tests/answers/*.toml".split(),
    *"scripts/*.py scripts/website/**/*.*".split(),
]
PICTURES = (".png", ".gif", ".jpg", ".svg")
MOST_WORKERS = 4  # each may take 1 GB
DRAWS_ROWS = re.compile(r"gallery\(|imshow\(|thumbnails=True")
TEMPLATES = Environment(
    loader=FileSystemLoader(HERE / "templates"), autoescape=True, undefined=StrictUndefined
)
TEMPLATES.filters |= {"markdown": text.markdown, "code": text.code}
TEMPLATES.tests["still"] = is_still


@dataclass(frozen=True)
class Page:
    """A file of the project, and its name and title on the site."""

    source: Path
    name: str
    title: str


def export(folder: Path, live: Sequence[Path]) -> None:
    """Write every page. The lessons in `live` get live figures, and the others stills."""
    notebooks = {path: _publishable(path) for path in LESSONS}
    lessons = [
        Page(path, f"{path.stem}.html", _title(notebook.cells[0].source))
        for path, notebook in notebooks.items()
    ]
    documents = [
        Page(path, f"{path.stem.lower()}.html", _title(path.read_text(encoding="utf-8")))
        for path in DOCUMENTS
    ]
    front, lab = Page(LESSONS[0], "index.html", ""), Page(README, "lab.html", "Get the lab")
    names = {page.source: page.name for page in [*lessons, *documents, front, lab]}

    def write(page: Page, template: str, **values: Any) -> None:
        body = TEMPLATES.get_template(template).render(lessons=lessons, **values)
        article = BeautifulSoup(body, "html.parser")
        _relink(article, page.source, names, folder)
        _structure(article)
        whole = TEMPLATES.get_template("page.html").render(
            page=page, article=article, lessons=lessons, documents=documents
        )
        (folder / page.name).write_text(whole, encoding="utf-8")

    def write_lesson(page: Page, figures: dict[int | str, str]) -> None:
        template = "front.html" if page.source == front.source else "lesson.html"
        cells, file = notebooks[page.source].cells, page.source.name
        write(page, template, cells=cells, figures=figures, file=file)

    _write_downloads(folder / "files", notebooks)
    _write_assets(folder, notebooks)
    for page in lab, *documents:
        template = "lab.html" if page is lab else "document.html"
        write(page, template, source=page.source.read_text(encoding="utf-8"))
    for page in front, *lessons:  # with stills first: a fault in the text is then found at once
        write_lesson(page, {})
    if live:
        print("Solving every setting of the live figures. The whole course takes some minutes.")
    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for path, figures in zip(live, pool.map(save_figures, live, repeat(folder)), strict=True):
            for page in front, *lessons:
                if page.source == path:
                    write_lesson(page, figures)


def _title(markdown: str) -> str:
    return markdown.partition("\n")[0].lstrip("# ").replace("$", "").replace("`", "")


def _publishable(path: Path) -> nbformat.NotebookNode:
    """A lesson, less any drawing of USPS digits or faces, even of their averages."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells if uses_unlicensed_data(notebook) else []:
        if cell.cell_type == "code" and DRAWS_ROWS.search(cell.source):
            cell.outputs = [out for out in cell.outputs if "image/png" not in out.get("data", {})]
            cell.metadata["withheld"] = True
    return notebook


def _write_downloads(folder: Path, notebooks: dict[Path, nbformat.NotebookNode]) -> None:
    """Each notebook, and the whole project as one archive."""
    folder.mkdir(exist_ok=True)
    with ZipFile(folder / "manifold_lab.zip", "w", ZIP_DEFLATED) as archive:
        for path in sorted(path for pattern in PROJECT for path in ROOT.glob(pattern)):
            if path.suffix != ".pyc":
                archive.write(path, "manifold_lab" / path.relative_to(ROOT))
        for path, notebook in notebooks.items():
            nbformat.write(notebook, folder / path.name)
            archive.write(folder / path.name, "manifold_lab" / path.relative_to(ROOT))


def _write_assets(folder: Path, notebooks: dict[Path, nbformat.NotebookNode]) -> None:
    """The style, the script, and the notebooks' stored pictures."""
    shutil.copytree(HERE / "static", folder / "static", dirs_exist_ok=True)
    (folder / "static/live.css").write_text(STYLE, encoding="utf-8")
    (folder / "static/live.js").write_text(SCRIPT, encoding="utf-8")
    (folder / "pictures").mkdir(exist_ok=True)
    for path, notebook in notebooks.items():
        for place, cell in enumerate(notebook.cells):
            for count, output in enumerate(cell.get("outputs", [])):
                if "image/png" in output.get("data", {}):
                    png = base64.b64decode(output.data["image/png"])
                    name = f"pictures/{path.name[:2]}-{place}-{count}.png"
                    (folder / name).write_bytes(png)
                    output["picture"] = {"name": name, "size": Image.open(BytesIO(png)).size}


def _relink(article: BeautifulSoup, source: Path, names: dict[Path, str], folder: Path) -> None:
    """Point links between the project's files at their pages, or else at copies of the files."""
    for node in article.select(".prose a[href], .prose img[src]"):
        attribute = "href" if node.name == "a" else "src"
        address = urlsplit(str(node[attribute]))
        if address.scheme or not address.path:
            continue
        target = (source.parent / unquote(address.path)).resolve()
        if not target.is_file():
            print(f"{source.name} links to {address.path}, which is not a file.", file=sys.stderr)
            continue
        if target not in names:  # a browser shows text, where it would download a script
            name = target.relative_to(ROOT).as_posix().replace("/", "-")
            names[target] = f"files/{name}" + ("" if target.suffix in PICTURES else ".txt")
            shutil.copyfile(target, folder / names[target])
        node[attribute] = address._replace(path=names[target]).geturl()


def _structure(article: BeautifulSoup) -> None:
    """Name the headings as GitHub does, list the sections, and let wide tables scroll."""
    taken: list[str] = []
    for heading in article.select("h2, h3, h4"):
        name = re.sub(r"[^\w\- ]", "", heading.text.lower()).replace(" ", "-")
        heading["id"] = f"{name}-{taken.count(name)}" if name in taken else name
        taken.append(name)
    if contents := article.select_one(".contents ol"):
        for heading in article.select("h2"):
            item = f'<li><a href="#{heading["id"]}">{heading.decode_contents()}</a></li>'
            contents.append(BeautifulSoup(item, "html.parser"))
    for table in article.select("table"):
        table.wrap(article.new_tag("div", attrs={"class": "table"}))
