"""The lessons as files, and what their cells are."""

import hashlib
import re
import symtable
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from manifold_lab.explorer.saving_hook import LABEL

ROOT = Path(__file__).resolve().parents[1]
LESSONS = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))


def is_still(output: NotebookNode) -> bool:
    """Whether a stored output stands in for a live figure."""
    return output.get("data", {}).get("text/plain", "").startswith(LABEL)


def is_live(cell: NotebookNode) -> bool:
    """Whether a cell shows a live figure."""
    return any(map(is_still, cell.get("outputs", [])))


def uses_unlicensed_data(notebook: NotebookNode) -> bool:
    """Whether a lesson reads USPS or the Frey faces, whose pictures we have no right to pass on."""
    code = "".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return bool(re.search(r"\b(usps|frey_faces)\b", code))


def cells_for_figures(notebook: NotebookNode) -> list[int]:
    """The places of the live figures' cells, and of all the cells whose names they depend on.

    That is all that they need, as no cell of a lesson changes what another has made.
    """
    places, wanted = [], set[str]()
    for place, cell in reversed(list(enumerate(notebook.cells))):
        if cell.cell_type == "code":
            table = symtable.symtable(cell.source, "cell", "exec")
            made = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_local()}
            if is_live(cell) or made & wanted:
                places.insert(0, place)
                wanted = (wanted | set(_globals_read(table))) - made
    return places


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in table.get_symbols() if symbol.is_global())
    for inner in table.get_children():
        yield from _globals_read(inner)


def version(notebook: NotebookNode) -> str:
    """A digest of the text and code, by which `manifold-lab` knows a student's copy to be older."""
    return hashlib.sha256("".join(cell.source for cell in notebook.cells).encode()).hexdigest()[:12]
