from copy import deepcopy
from types import SimpleNamespace

from jupyter_server.services.contents.filemanager import FileContentsManager

import manifold_lab as ml
from manifold_lab.explorer.saving_hook import WIDGET, _load_jupyter_server_extension, keep_stills


def test_only_a_live_figure_loses_its_widget():
    ours = ml.live(ml.s_curve(50), ["input"])._repr_mimebundle_()
    theirs = {WIDGET: {"model_id": "1"}, "image/png": "", "text/plain": ["IntSlider(", ")"]}
    outputs = [{"data": ours}, {"data": deepcopy(theirs)}, {"text": "a stream"}]
    assert WIDGET in ours
    keep_stills({"type": "notebook", "content": {"cells": [{}, {"outputs": outputs}]}})
    assert WIDGET not in ours and ours["image/png"].startswith(b"\x89PNG")
    assert outputs[1]["data"] == theirs


def test_a_users_own_hook_still_runs_and_other_files_are_left_alone(tmp_path):
    saved = []
    files = FileContentsManager(root_dir=str(tmp_path))
    files.pre_save_hook = lambda path, **_: saved.append(path)
    _load_jupyter_server_extension(SimpleNamespace(contents_manager=files))
    files.save({"type": "file", "format": "text", "content": "text"}, "a.txt")
    assert saved == ["a.txt"] and (tmp_path / "a.txt").read_text() == "text"
