"""Figures in plain matplotlib. They work in a script, with no notebook."""

from .cloud import draw_points
from .evidence import dimension_evidence, k_evidence
from .figures import compare, gallery, matrices, overview, panels, points
from .images import draw_matrix
from .style import BLUE, FAINT, INK, MUTED, ORANGE, RED, new_figure
