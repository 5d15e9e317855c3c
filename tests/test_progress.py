import manifold_lab.progress as module


def test_a_quick_loop_shows_nothing(capsys, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", float("inf"))
    assert list(module.progress(range(5), "Counting")) == [0, 1, 2, 3, 4]
    assert capsys.readouterr().err == ""


def test_a_slow_loop_shows_a_bar_and_yields_each_item_once(capsys, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE", -1)
    assert list(module.progress(range(5), "Counting")) == [0, 1, 2, 3, 4]
    assert "Counting" in capsys.readouterr().err
