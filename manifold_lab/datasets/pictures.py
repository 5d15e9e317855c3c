"""Real pictures: handwritten digits and a face."""

import hashlib
import os
from pathlib import Path

import numpy as np

from .dataset import Dataset

USPS = "https://hastie.su.domains/ElemStatLearn/datasets/"
FILES = {  # name: address of its folder, SHA-256
    "zip.train.gz": (USPS, "66ebf231ab51f2cf6ac1a892d0f98ccffee1079d7a5db638c1f11f366046ca16"),
    "zip.test.gz": (USPS, "8dacc3c6e136af6c3488de9e5113a7daf140c8c2f1f0b61c54ee02f03f1a962f"),
    "frey_rawface.mat": (
        "https://cs.nyu.edu/~roweis/data/",
        "265a83a23adb081755cd3de375509828e690324d1d60f076b8ecebc840d59c64",
    ),
}


class DataUnavailable(OSError):
    """A data set is not on this machine, and could not be downloaded."""


def digits() -> Dataset:
    """1,797 handwritten digits of 8 × 8 pixels (Alpaydin and Kaynak 1998). Needs no network."""
    from sklearn.datasets import load_digits

    X, labels = load_digits(return_X_y=True)
    return Dataset(X, labels, name="Digits", image_shape=(8, 8))


def usps() -> Dataset:
    """All 9,298 USPS digits, 16 × 16 (Hull 1994; Le Cun et al. 1990). `color` holds the digit.

    Read from the folder named by MANIFOLD_LAB_DATA, or else downloaded once.
    """
    table = np.vstack([np.loadtxt(path) for path in _fetch("zip.train.gz", "zip.test.gz")])
    return Dataset(table[:, 1:], table[:, 0].astype(int), name="USPS digits", image_shape=(16, 16))


def frey_faces() -> Dataset:
    """1,965 video frames of Brendan Frey's face, 28 × 20. `color` is the time. Found as USPS is."""
    from scipy.io import loadmat

    X = loadmat(_fetch("frey_rawface.mat")[0])["ff"].T
    return Dataset(X, np.arange(len(X), dtype=float), name="Frey faces", image_shape=(28, 20))


def _fetch(*names: str) -> list[Path]:
    """The user's own copies where there are any, which are never written to; else the cache's."""
    import pooch

    folder, cache, paths = os.environ.get("MANIFOLD_LAB_DATA"), pooch.os_cache("manifold_lab"), []
    for name in names:
        address, checksum = FILES[name]
        if folder and (path := Path(folder, name).expanduser()).is_file():
            if hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
                raise DataUnavailable(
                    f"{path} is damaged, or is another file: its checksum differs. "
                    f"Replace it with {address}{name}."
                )
        else:
            download = pooch.HTTPDownloader(progressbar=True, timeout=5)
            try:
                path = Path(pooch.retrieve(address + name, checksum, name, cache, None, download))
            except (OSError, ValueError) as error:
                cause = "its checksum differs" if type(error) is ValueError else "no connection"
                if (response := getattr(error, "response", None)) is not None:
                    cause = f"the server answered {response.status_code}"
                raise DataUnavailable(
                    f"Could not download {name} ({cause}). Put {' and '.join(names)}, from "
                    f"{address}, in a folder, and set the environment variable MANIFOLD_LAB_DATA "
                    "to it. ml.digits() needs no download."
                ) from error
        paths.append(path)
    return paths
