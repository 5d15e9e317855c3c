"""Figures in plain matplotlib. They work in a script, with no notebook."""

from ..views.marks import BLUE, FAINT, INK, MUTED, ORANGE, RED
from .draw import draw_matrix, draw_points
from .evidence import dimension_evidence, k_evidence
from .figures import compare, gallery, matrices, overview, panels, points
from .style import new_figure
