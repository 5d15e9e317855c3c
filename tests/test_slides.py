"""Every slide fits a projector: in real jupyterlab-deck, with figures live and answers open."""

import shutil

import nbformat
import pytest
from browser import (
    CHROMIUM,
    KERNEL,
    chromium,
    command,
    new_page,
    open_notebook,
    served,
    write_notebook,
)

from scripts.lessons import LESSONS, cells_for_figures, is_live

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

PANEL = "jupyterapp.shell.currentWidget"
RUN = """async places => {
  const {content, sessionContext} = jupyterapp.shell.currentWidget;
  for (const place of places) {
    const cell = content.widgets[place];
    const reply = await cell.constructor.execute(cell, sessionContext);
    if (reply.content.status !== "ok") throw new Error(`Cell ${place}: ${reply.content.evalue}`);
  }
}"""
# Go to the slide that starts at a cell. Give the place and height of each cell on it, and how far
# the slide reaches below the window, and beyond the right of any box that would scroll.
MEASURE = """async ([first, figures]) => {
  const notebook = jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = first;
  const cells = () => notebook.widgets.filter(cell => cell.hasClass("jp-deck-mod-onscreen"));
  const all = selector => cells().flatMap(cell => [...cell.node.querySelectorAll(selector)]);
  const typeset = text => text.children.length && !/\\$.+\\$/s.test(text.innerText);
  const drawn = () => cells()[0] === notebook.widgets[first]
    && cells().every(cell => !cell.isPlaceholder() && cell.node.offsetHeight)
    && all(".jp-RenderedMarkdown").every(typeset)
    && all("img").every(image => image.complete)
    && all(".ml-figure[data-state=''] .ml-grid:has(.ml-panel)").length === figures;
  const deadline = Date.now() + 60000;
  for (let last, steady = false; !steady; ) {
    if (Date.now() > deadline) throw new Error(`The slide at cell ${first} was never drawn.`);
    for (const answer of all(".jp-RenderedMarkdown details")) answer.open = true;
    await new Promise(requestAnimationFrame);
    const now = cells().map(cell => cell.node.offsetHeight).join();
    [last, steady] = [now, now === last && drawn()];
  }
  const scrolled = notebook.outerNode.scrollTop + notebook.node.scrollTop;
  const boxes = all(".cm-scroller, .jp-RenderedMarkdown, .jp-OutputArea-output");
  return {
    heights: cells().map(cell => [notebook.widgets.indexOf(cell), cell.node.offsetHeight]),
    below: cells().at(-1).node.getBoundingClientRect().bottom + scrolled - innerHeight,
    beyond: Math.max(0, ...boxes.map(box => box.scrollWidth - box.clientWidth)),
  };
}"""


@pytest.fixture(scope="module")
def lab():
    with served() as (folder, address), chromium() as browser:
        write_notebook(folder / "first.ipynb", "")
        open_notebook(page := new_page(browser), address("first.ipynb"))
        yield folder, page


def slides(notebook):
    """For each slide, the place of its first cell, and how many live figures it has."""
    found = []
    for place, cell in enumerate(notebook.cells):
        kind = cell.metadata["slideshow"]["slide_type"]
        if kind in ("slide", "subslide"):
            found.append([place, 0])
        if kind != "skip":
            found[-1][1] += is_live(cell)
    return found


def overflows(lab, path):
    """A line for each slide of a notebook that does not fit."""
    (folder, page), notebook = lab, nbformat.read(path, as_version=4)
    shutil.copy(path, folder)
    command(page, "docmanager:open", path=path.name)
    page.wait_for_function(f"{PANEL}.context.path === '{path.name}' && {KERNEL}?.status === 'idle'")
    try:
        page.evaluate(RUN, cells_for_figures(notebook))
        command(page, "deck:start")
        sizes = [page.evaluate(MEASURE, slide) for slide in slides(notebook)]
    finally:
        command(page, "deck:stop")
        page.evaluate(f"{PANEL}.sessionContext.shutdown().then(() => {PANEL}.dispose())")
    return [
        f"{size[side]:.0f} px too {word}: "
        + ", ".join(f"cell {place} ({height} px)" for place, height in size["heights"])
        for size in sizes
        for side, word in [("below", "tall"), ("beyond", "wide")]
        if size[side] >= 1
    ]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_slide_fits_1280_by_720(lab, path):
    lines = overflows(lab, path)
    assert not lines, "\n".join(lines)


def test_a_slide_that_fits_only_with_its_answer_shut_is_reported(lab, tmp_path):
    answer = "<details><summary>Answer</summary>\n\n" + "A line.\n\n" * 30 + "</details>"
    slide = {"slideshow": {"slide_type": "slide"}}
    cells = [nbformat.v4.new_markdown_cell(text, metadata=slide) for text in ("$x^2$", answer)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "long.ipynb")
    (line,) = overflows(lab, tmp_path / "long.ipynb")
    assert "too tall: cell 1 " in line
