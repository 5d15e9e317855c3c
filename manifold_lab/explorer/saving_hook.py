"""A Jupyter server extension: a saved notebook keeps each live figure's still, not its widget.

A widget dies with its kernel, and JupyterLab would show the dead one's error in place of the still.
"""

from typing import Any

WIDGET = "application/vnd.jupyter.widget-view+json"
LABEL = "<live figure: "  # the plain text of our outputs starts so, and that of no others


def keep_stills(model: dict[str, Any], **_: Any) -> None:
    """Drop the widget from the outputs of live figures, in a notebook that is being saved."""
    for cell in model["content"]["cells"] if model["type"] == "notebook" else []:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "".join(data.get("text/plain", "")).startswith(LABEL):
                data.pop(WIDGET, None)


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(keep_stills)  # beside any of the user's own
