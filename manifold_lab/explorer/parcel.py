"""Plain data as bytes for the browser: a length, a JSON header, and arrays. See js/unpack.js."""

import json
from collections.abc import Callable, Hashable
from dataclasses import is_dataclass
from io import BytesIO
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from ..checks import Array

SHORT = 2**15 - 1  # the largest int16
MOST_ROUNDED = 30  # places are of order 1; beside a far outlier, the others need their digits
CRISP_SIDE = 128  # smaller images show single entries of a matrix, which must not be blurred
Part = dict[str, Any]


class Parcel:
    """Stores each distinct array and dataclass once. `compact` also rounds places and images."""

    def __init__(self, compact: bool = False) -> None:
        self._compact, self._body, self._parts = compact, bytearray(), list[Part]()
        self._by_content: dict[Hashable, Part] = {}
        self._by_object: WeakKeyDictionary[Any, Part] = WeakKeyDictionary()

    def pack(self, value: Any) -> bytes:
        """The bytes of a value made of dataclasses, dicts, sequences, arrays and scalars."""
        header = json.dumps({"value": self.add(value), "parts": self._parts}).encode()
        return len(header).to_bytes(4, "little") + header + self._body

    def add(self, value: Any) -> Any:
        """The value, with its arrays and dataclasses stored and replaced by their numbers."""
        return json.loads(json.dumps(value, default=self._number))

    def _number(self, value: Any) -> Any:
        if not is_dataclass(value):
            return self._array(value, self._numeric) if value.ndim else value.item()
        if value not in self._by_object:
            fields: Part = vars(value) | {"kind": type(value).__name__}
            fields.pop("pictures", None)  # the page has the rows' pictures already
            if "pixels" in fields:
                fields["pixels"] = self._array(fields["pixels"], self._image)
            fields = self.add(fields)
            self._by_object[value] = self._store(str(fields), lambda: (b"", {"fields": fields}))
        return self._by_object[value]

    def _array(self, array: Array, encode: Callable[[Array], tuple[bytes, Part]]) -> Part:
        return self._store((array.shape, array.dtype, hash(array.tobytes())), lambda: encode(array))

    def _store(self, content: Hashable, encode: Callable[[], tuple[bytes, Part]]) -> Part:
        if content not in self._by_content:
            raw, part = encode()
            self._by_content[content] = {"part": len(self._parts)}
            self._parts.append(part | {"start": len(self._body), "size": len(raw)})
            self._body += raw
        return self._by_content[content]

    def _numeric(self, array: Array) -> tuple[bytes, Part]:
        top, scale = float(np.abs(array).max(initial=0)), 0.0
        if array.dtype.kind != "f":
            kind = "uint8" if array.dtype == np.uint8 else "int16" if top <= SHORT else "int32"
        elif self._compact and 0 < top < MOST_ROUNDED:
            kind, scale, array = "int16", top / SHORT, np.round(array / top * SHORT)
        else:
            kind = "float32"
        return array.astype(kind).tobytes(), {"type": kind, "shape": array.shape, "scale": scale}

    def _image(self, pixels: Array) -> tuple[bytes, Part]:
        image, file = Image.fromarray(pixels), BytesIO()
        if self._compact:
            image.save(file, "WEBP", lossless=len(pixels) <= CRISP_SIDE, quality=70, method=1)
        else:
            image.save(file, "PNG", compress_level=1)
        return file.getvalue(), {"type": "image"}
