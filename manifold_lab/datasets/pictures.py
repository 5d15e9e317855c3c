"""Real pictures: handwritten digits and a face."""

import hashlib
import os
from pathlib import Path

import numpy as np

from .dataset import Dataset

USPS = ["https://hastie.su.domains/ElemStatLearn/datasets/"]
FACES = [
    "https://github.com/lawrennd/datasets_mirror/raw/main/brendan_faces/",
    "https://cs.nyu.edu/home/people/in_memoriam/roweis/data/",
]
FILES = {  # name: addresses of its folder, SHA-256
    "zip.train.gz": (USPS, "66ebf231ab51f2cf6ac1a892d0f98ccffee1079d7a5db638c1f11f366046ca16"),
    "zip.test.gz": (USPS, "8dacc3c6e136af6c3488de9e5113a7daf140c8c2f1f0b61c54ee02f03f1a962f"),
    "frey_rawface.mat": (FACES, "265a83a23adb081755cd3de375509828e690324d1d60f076b8ecebc840d59c64"),
}
RETRIES = 2  # at each address; more would keep someone who is offline waiting
TIMEOUT = (5, 20)  # seconds to connect, and seconds of silence after that


class DataUnavailable(OSError):
    """A data set is not on this machine, and could not be downloaded."""


def digits() -> Dataset:
    """1,797 handwritten digits of 8 × 8 pixels (Alpaydin and Kaynak 1998). Needs no network."""
    from sklearn.datasets import load_digits

    X, labels = load_digits(return_X_y=True)
    return Dataset(X, labels, name="Digits", image_shape=(8, 8), color_name="digit")


def usps() -> Dataset:
    """All 9,298 USPS digits, 16 × 16 (Hull 1994; Le Cun et al. 1990). `color` holds the digit.

    Read from the folder named by MANIFOLD_LAB_DATA, or else downloaded once.
    """
    table = np.vstack([np.loadtxt(path) for path in _fetch("zip.train.gz", "zip.test.gz")])
    X, labels = table[:, 1:], table[:, 0].astype(int)
    return Dataset(X, labels, name="USPS digits", image_shape=(16, 16), color_name="digit")


def frey_faces() -> Dataset:
    """1,965 video frames of Brendan Frey's face, 28 × 20. `color` is the time. Found as USPS is."""
    from scipy.io import loadmat

    X = loadmat(_fetch("frey_rawface.mat")[0])["ff"].T
    time = np.arange(len(X), dtype=float)
    return Dataset(X, time, name="Frey faces", image_shape=(28, 20), color_name="frame")


def _fetch(*names: str) -> list[Path]:
    """The user's own copies where there are any, which are never written to; else the cache's."""
    folder, paths = os.environ.get("MANIFOLD_LAB_DATA"), []
    for name in names:
        addresses, checksum = FILES[name]
        if not folder or not (path := Path(folder, name).expanduser()).is_file():
            path = _download(name, names)
        elif hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
            raise DataUnavailable(
                f"{path} is damaged, or is another file: its checksum differs. "
                f"Replace it with {addresses[0]}{name}."
            )
        paths.append(path)
    return paths


def _download(name: str, needed: tuple[str, ...]) -> Path:
    """The file in the cache, fetched if need be from the first address that gives it."""
    import pooch

    (addresses, checksum), cache, failures = FILES[name], pooch.os_cache("manifold_lab"), []
    for address in addresses:
        store = pooch.create(cache, address, registry={name: checksum}, retry_if_failed=RETRIES)
        download = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT)
        try:
            return Path(store.fetch(name, downloader=download))
        except (OSError, ValueError) as error:
            failures.append(f"From {address}: {_cause(error, cache)}.")
    raise DataUnavailable(
        f"Could not download {name}. {' '.join(failures)} Put {' and '.join(needed)} in a folder, "
        "and set the environment variable MANIFOLD_LAB_DATA to it. ml.digits() needs no download."
    )


def _cause(error: Exception, cache: Path) -> str:
    """Why a download failed, in the user's terms."""
    from requests import exceptions as failed

    if isinstance(error, failed.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, failed.SSLError):
        return "the secure connection failed, or the server's certificate is not trusted"
    if isinstance(error, failed.ChunkedEncodingError):
        return "the file was cut off"
    if isinstance(error, failed.RequestException):  # a stall in mid-file has no class of its own
        return "the server is too slow" if "Read timed out" in str(error) else "no connection"
    if isinstance(error, OSError):
        return f"the cache folder {cache} cannot be used ({error.strerror or 'no permission'})"
    return "its checksum differs, so it is incomplete or is another file"
