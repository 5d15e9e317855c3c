"""Plain data as bytes for the browser: a length, a JSON header, and arrays. See js/unpack.js."""

import json
from dataclasses import is_dataclass
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from ..checks import Array

SHORT = 2**15 - 1  # the largest int16
MOST_ROUNDED = 30  # places are of order 1; beside a far outlier, the others need their digits
CRISP_SIDE = 128  # smaller images show single entries of a matrix, which must not be blurred


class Parcel:
    """Collects values. Equal arrays are stored once; `compact` also rounds places and images."""

    def __init__(self, compact: bool = False) -> None:
        self.compact, self.body = compact, bytearray()
        self.parts: list[dict[str, Any]] = []
        self._numbers: dict[object, int] = {}

    def pack(self, value: Any) -> bytes:
        """The bytes of a value made of dataclasses, dicts, sequences, arrays and scalars."""
        header = json.dumps({"value": value, "parts": self.parts}, default=self.plain).encode()
        return len(header).to_bytes(4, "little") + header + self.body

    def plain(self, value: Any) -> Any:
        """What stands in the header for a value that JSON does not know."""
        if is_dataclass(value):  # the page has the rows' pictures already
            fields = {name: field for name, field in vars(value).items() if name != "pictures"}
            if "pixels" in fields:
                fields["pixels"] = self._store(fields["pixels"], image=True)
            return {"kind": type(value).__name__, **fields}
        return self._store(value) if np.ndim(value) else value.item()

    def _store(self, array: Array, image: bool = False) -> dict[str, int]:
        content = array.shape, array.dtype, hash(array.tobytes())
        if content not in self._numbers:
            self._numbers[content] = len(self.parts)
            raw, how = self._image(array) if image else self._numeric(array)
            self.parts.append(how | {"start": len(self.body), "size": len(raw)})
            self.body += raw
        return {"part": self._numbers[content]}

    def _numeric(self, array: Array) -> tuple[bytes, dict[str, Any]]:
        top, scale = float(np.abs(array).max(initial=0)), 0.0
        if array.dtype.kind != "f":
            kind = "uint8" if array.dtype == np.uint8 else "int16" if top <= SHORT else "int32"
        elif self.compact and 0 < top < MOST_ROUNDED:
            kind, scale, array = "int16", top / SHORT, np.round(array / top * SHORT)
        else:
            kind = "float32"
        return array.astype(kind).tobytes(), {"type": kind, "shape": array.shape, "scale": scale}

    def _image(self, pixels: Array) -> tuple[bytes, dict[str, Any]]:
        image, file = Image.fromarray(pixels), BytesIO()
        if self.compact:
            image.save(file, "WEBP", lossless=len(pixels) <= CRISP_SIDE, quality=70, method=1)
        else:
            image.save(file, "PNG", compress_level=1)
        return file.getvalue(), {"type": "image"}
