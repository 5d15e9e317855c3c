"""The exported site: every page as text, and the front page and two lessons live in Chromium."""

import functools
import re
import shutil
import subprocess
import sys
import threading
import tomllib
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import pytest
from browser import CHROMIUM, chromium, new_page, pictures
from bs4 import BeautifulSoup

from scripts.lessons import LESSONS, ROOT, is_live
from scripts.website.formulas import formula
from scripts.website.text import markdown

LIVE = "0", "2", "8"  # the front page; a plain lesson; the one that reads USPS and the faces
MOST_BYTES = 5e6


def export(*arguments):
    command = [sys.executable, ROOT / "scripts/course.py", "export", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, before = tmp_path_factory.mktemp("a site"), [path.read_bytes() for path in LESSONS]
    done = export(folder, "--live", *LIVE)
    assert done.returncode == 0, done.stderr
    assert [path.read_bytes() for path in LESSONS] == before
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path.name: BeautifulSoup(path.read_bytes(), "html.parser")
            for path in site.glob("*.html")}


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, site):
    """Open a page from the folder. Its `requests` are the addresses that it has asked for."""
    opened = []

    def visit(name, root=None, **options):
        opened.append(page := new_page(browser, **options))
        page.requests = []
        page.on("request", lambda request: page.requests.append(request.url))
        page.goto(f"{root or site.as_uri()}/{name}")
        return page

    yield visit
    for page in opened:
        page.close()
        assert page.errors == []


def move(figure, label, value):
    """Take a slider to a value with the arrow keys."""
    slider = figure.get_by_role("slider", name=label, exact=True)
    for _ in range(50):
        if (now := float(slider.get_attribute("aria-valuetext"))) == value:
            return
        slider.press("ArrowRight" if now < value else "ArrowLeft")
    raise AssertionError(f"{label} = {value} is not offered")


def press(figure, *names):
    for name in names:
        figure.get_by_role("button", name=name, exact=True).click()


def words(figure):
    """All that a figure says, once it has caught up with its controls."""
    figure.locator(".ml-figure[data-state=''] .ml-panel").first.wait_for()
    return " ".join(figure.locator(".ml-figure").inner_text().split())


def test_every_page_has_a_title_of_its_own_and_leads_to_every_lesson(pages):
    lessons = [f"{path.stem}.html" for path in LESSONS]
    assert len({page.title.text for page in pages.values()}) == len(pages)
    assert pages["03_isomap.html"].title.text.startswith("3. Isomap")
    for page in pages.values():
        assert [link["href"] for link in page.select("#menu-lessons a")] == lessons
    for name, following in zip(lessons, lessons[1:], strict=False):
        assert pages[name].select_one("[rel=next]")["href"] == following


def test_links_lead_somewhere_and_nothing_is_loaded_from_outside(site, pages):
    broken = []
    for name, page in pages.items():
        for node in page.select("[href], [src]"):
            address = urlsplit(node.get("href") or node["src"])
            if address.scheme or address.netloc:
                works = node.name == "a"
            elif address.fragment:
                works = (to := pages.get(address.path or name)) and to.find(id=address.fragment)
            else:
                works = not address.path.startswith((".", "/")) and (site / address.path).is_file()
            broken += [] if works else [(name, address.geturl())]
    assert broken == []


@pytest.mark.parametrize("path", LESSONS[1:], ids=lambda path: path.stem)
def test_a_lesson_has_its_formulas_and_figures_and_gives_no_answer_away(pages, path):
    page, cells = pages[f"{path.stem}.html"], nbformat.read(path, as_version=4).cells
    prose = "".join(cell.source for cell in cells if cell.cell_type == "markdown")
    dollars = re.sub(r"(?s)(`+).+?\1|\\\$", "", prose).replace("$$", "$").count("$")
    assert len(page.select(".prose math")) == dollars / 2
    solutions = [cell for cell in cells if "solution" in cell.metadata.get("tags", [])]
    assert len(page.select(".solution details:not([open]) .code")) >= len(solutions) > 0
    assert "ml.check(" not in page.text
    kind = ".live .ml-saved" if str(int(path.name[:2])) in LIVE else ".still"
    assert len(page.select(kind)) == sum(map(is_live, cells))


def test_the_download_is_the_whole_lab(site, tmp_path):
    shutil.unpack_archive(site / "files/manifold_lab.zip", tmp_path)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=tmp_path / "manifold_lab", check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        package = {path.relative_to(ROOT).as_posix() for path in ROOT.glob("manifold_lab/**/*.*")
                   if path.suffix in (".py", ".js", ".css")}
        assert package <= set(wheel.namelist())
        for path in LESSONS:
            published = (site / "files" / path.name).read_bytes()
            assert wheel.read(f"manifold_lab/notebooks/{path.name}") == published


def test_no_picture_of_usps_or_the_faces_is_published(site, pages, visit):
    cells = nbformat.read(site / "files" / LESSONS[8].name, as_version=4).cells
    galleries = [at for at, cell in enumerate(cells)
                 if cell.cell_type == "code" and "gallery(" in cell.source]
    assert galleries
    for at in galleries:
        assert "image/png" not in str(cells[at].outputs)
        assert not list(site.glob(f"pictures/08-{at}-*"))
    for figure in visit(f"{LESSONS[8].stem}.html").locator(".ml-saved").all():
        figure.scroll_into_view_if_needed()
        assert "“Pictures”" in figure.locator(".ml-limits").inner_text()
        assert not has_row_pictures(figure)


def has_row_pictures(figure):
    """Whether the card of a point in the first panel shows the row as a picture."""
    words(figure)
    plot, card = figure.locator(".ml-plot").first, figure.locator(".ml-card")
    box = plot.bounding_box()
    for step in range(5, 16):
        plot.hover(position={"x": box["width"] * step / 20, "y": box["height"] / 2})
        if card.is_visible():
            return card.locator("canvas").count() > 0
    raise AssertionError("No point was found")


def test_the_playgrounds_five_things_work_in_order(visit):
    roll, other = visit("index.html").locator(".ml-saved").all()
    press(roll, "Graph")
    move(roll, "K", 15)
    assert "0 short circuits" in words(roll)
    move(roll, "K", 16)
    assert "4 short circuits" in words(roll)
    press(roll, "Curvature")
    assert "cut" in words(roll)
    press(roll, "Curvature", "Matrices")
    move(roll, "K", 20)
    assert "30 short circuits" in words(roll) and roll.locator(".ml-row").count() == 2
    move(roll, "K", 3)
    assert "pieces" in words(roll)
    assert "Punctured sphere" in words(other)
    other.scroll_into_view_if_needed()
    plain = pictures(other.page)[-1]
    press(other, "Distortion")
    assert words(other) and pictures(other.page)[-1] != plain
    other.get_by_role("combobox").select_option(label="Digits")
    press(other, "Pictures")
    assert "Digits" in words(other) and has_row_pictures(other)
    assert "need the lab" in roll.locator(".ml-limits").inner_text()


def test_a_lesson_shows_what_its_answer_says_from_a_web_servers_subfolder(site, visit):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = visit("index.html", f"http://127.0.0.1:{server.server_port}/{site.name}")
            press(page, "Lessons")
            page.locator("#menu-lessons").get_by_text("2. Neighbourhoods").click()
            move(figure := page.locator(".ml-saved").nth(1), "radius", 6.4)
            assert "1,158 short circuits" in words(figure)
        finally:
            server.shutdown()
    assert not (solution := page.locator(".solution .code").first).is_visible()
    page.locator(".solution summary").first.click()
    assert solution.is_visible()


def test_every_page_is_light_asks_for_nothing_outside_and_fits_a_phone(site, pages, visit):
    page = visit("index.html", viewport={"width": 360, "height": 740})
    for name in pages:
        page.requests.clear()
        page.goto((site / name).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(node => node.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        asked = {url for url in page.requests if not url.startswith(("blob:", "data:"))}
        assert all(url.startswith(site.as_uri()) for url in asked), name
        files = [Path(url2pathname(urlsplit(url).path)) for url in asked]
        assert sum(file.stat().st_size for file in files) < MOST_BYTES, name


def test_offers_name_controls_that_their_lessons_have():
    offers = tomllib.loads((ROOT / "scripts/website/offers.toml").read_text(encoding="utf-8"))
    for path in LESSONS:
        sources = [cell.source for cell in nbformat.read(path, as_version=4).cells if is_live(cell)]
        for names, offer in offers.get(path.name[:2], {}).items():
            in_order = ".*".join(f'"{name}"' for name in names.split())
            assert any(re.search(in_order, source, re.S) for source in sources), (path.name, names)
            assert set(offer) <= set(names.split())


def test_markdown_leaves_formulas_and_code_to_themselves():
    html = markdown("| a |\n|---|\n| $|x_i| * y_j * z$ |\n\n`$HOME` and `$PATH` cost \\$1 or \\$2")
    assert html.count("<td>") == html.count("<math") == 1 and "<em>" not in html
    assert "<code>$HOME</code>" in html and "$1 or $2" in html


def test_a_formula_is_converted_whole_or_refused():
    assert formula(r"\Big\lVert \mathbf 1 \Big\rVert^2").count("‖") == 2
    assert "𝟏" in formula(r"\mathbf 1")
    for latex in r"\nosuchcommand x", r"\left( x":
        with pytest.raises(ValueError, match="Cannot convert"):
            formula(latex)


def test_export_names_a_lesson_or_folder_that_it_cannot_use(tmp_path):
    (tmp_path / "file").touch()
    assert "the lessons are 0 to" in export(tmp_path, "--live", "99").stderr
    assert "cannot put the site in" in export(tmp_path / "file").stderr
