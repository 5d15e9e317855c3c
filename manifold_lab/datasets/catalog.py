"""Data by name, and anything else that a figure accepts as data."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from ..checks import listing
from . import pictures, surfaces
from .dataset import Dataset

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


@lru_cache(maxsize=16)
def named(name: str, n: int = 1000, noise: float = 0.0, seed: int = 0) -> Dataset:
    """n points of a surface, or a sample of n real pictures (to which no noise is added)."""
    if name in PICTURES:
        return PICTURES[name]().sample(n, seed)
    if name not in SURFACES:
        names = listing([*SURFACES, *PICTURES], 99)
        raise ValueError(f"data={name!r}: give points, or one of {names}. Read files with pandas.")
    return SURFACES[name](n, noise, seed)


def as_dataset(data: Any, color: Any = None) -> Dataset:
    """A Dataset with its own copy of the points, from a name, a DataFrame, an array or a Dataset.

    `color` has a value for each row, or names a column of the DataFrame.
    """
    if isinstance(data, str):
        data = named(data)
    elif hasattr(data, "columns"):
        if hasattr(color, "__len__") and not isinstance(color, str):
            data, color = data.assign(**{"(colour)": list(color)}), "(colour)"
        return Dataset.from_table(data, color)
    elif not isinstance(data, Dataset):
        data = Dataset(data)
    return replace(data, X=data.X.copy(), color=data.color if color is None else color)
