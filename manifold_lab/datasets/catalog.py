"""Data by name, and anything else that a figure accepts as data."""

import os
from collections.abc import Callable
from copy import deepcopy
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd

from ..checks import Refusal, listing
from . import pictures, surfaces
from .dataset import Dataset
from .reading import is_file

SURFACES: dict[str, Callable[[int, float, int], Dataset]] = {
    "swiss_roll": surfaces.swiss_roll,
    "punctured_sphere": surfaces.punctured_sphere,
    "uniform_sphere": partial(surfaces.punctured_sphere, uniform=True),
    "swiss_hole": surfaces.swiss_hole,
    "s_curve": surfaces.s_curve,
    "bent_word": surfaces.bent_word,
    "twin_peaks": surfaces.twin_peaks,
    "toroidal_helix": surfaces.toroidal_helix,
    "folded_plane": surfaces.folded_plane,
    "gaussian_bump": surfaces.gaussian_bump,
    "bridged_clusters": surfaces.bridged_clusters,
    "moving_disk": surfaces.moving_disk,
    "moving_window": surfaces.moving_window,
    "pure_noise": surfaces.pure_noise,
}
PICTURES = {f.__name__: cache(f) for f in (pictures.digits, pictures.usps, pictures.frey_faces)}


class ReadOnly(Dataset):
    """Figures remember their work, so the data behind them must not change. `table` is a copy."""

    def __getattribute__(self, name: str) -> Any:
        value = super().__getattribute__(name)
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
        if isinstance(value, pd.DataFrame):
            return value.copy(deep=pd.__version__ < "3")  # from 3 on, pandas copies on write
        return value


def is_name(data: Any) -> bool:
    """Whether `data` is meant as a data set's name: a bare word, and not the path of a file."""
    if not isinstance(data, str):
        return False
    return data in SURFACES | PICTURES or not (set(data) & set("./\\") or os.path.isfile(data))


@lru_cache(maxsize=16)
def named(name: str, n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """n points of a surface, or a sample of n real pictures (to which no noise is added)."""
    if name in PICTURES:
        return _read_only(PICTURES[name]().sample(n, seed))
    if name not in SURFACES:
        names = listing([*SURFACES, *PICTURES], 99)
        raise Refusal(f"data={name!r}: give points, the path of a CSV file, or one of {names}.")
    return _read_only(SURFACES[name](n, noise, seed))


def as_dataset(data: Any, color: Any = None) -> Dataset:
    """A Dataset with its own read-only arrays, from a name, a path, a table, an array or a Dataset.

    `color` has a value for each row, or names a column of the table.
    """
    if is_name(data):
        data = named(data)
    elif isinstance(data, Dataset):
        data = deepcopy(data)
    elif is_file(data) or hasattr(data, "columns"):
        data, color = Dataset.from_table(data, color), None
    else:
        data = Dataset(data)
    return _read_only(data if color is None else data.colored(color))


def _read_only(data: Dataset) -> Dataset:
    shared = object.__new__(ReadOnly)  # its parts need no second check, or copy
    vars(shared).update(vars(data))
    return shared
