from types import ModuleType

import manifold_lab as ml


def test_a_star_import_and_dir_give_the_public_names_and_no_others():
    star = {}
    exec("from manifold_lab import *", star)
    ours = {name for name, value in vars(ml).items() if not isinstance(value, ModuleType)
            and getattr(value, "__module__", "").startswith("manifold_lab.")}
    expected = ours | {"METHODS", "Embedder", "explore", "live", "plots"}
    assert set(star) - {"__builtins__"} == set(dir(ml)) == expected
