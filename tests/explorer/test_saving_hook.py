from copy import deepcopy

import manifold_lab as ml
from manifold_lab.explorer.saving_hook import WIDGET, keep_stills


def test_only_a_live_figure_loses_its_widget():
    ours = ml.live(ml.s_curve(50), ["input"])._repr_mimebundle_()
    theirs = {WIDGET: {"model_id": "1"}, "image/png": "", "text/plain": ["IntSlider(", ")"]}
    outputs = [{"data": ours}, {"data": deepcopy(theirs)}, {"text": "a stream"}]
    assert WIDGET in ours
    keep_stills({"type": "notebook", "content": {"cells": [{}, {"outputs": outputs}]}})
    assert WIDGET not in ours and ours["image/png"].startswith(b"\x89PNG")
    assert outputs[1]["data"] == theirs


def test_other_files_are_left_alone():
    keep_stills(model := {"type": "file", "content": "text"})
    assert model["content"] == "text"
