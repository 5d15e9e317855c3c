"""Read what a live figure sends to the page."""

import json

import numpy as np


def unpack(parcel):
    """The value in a parcel, as js/unpack.js reads it; images stay bytes."""
    length = int.from_bytes(parcel[:4], "little")
    header, body = parcel[4 : 4 + length], parcel[4 + length :]
    parts = json.loads(header)["parts"]

    def with_part(fields):
        if "part" not in fields:
            return fields
        part = parts[fields["part"]]
        if "fields" in part:
            return json.loads(json.dumps(part["fields"]), object_hook=with_part)
        raw = body[part["start"] : part["start"] + part["size"]]
        if part["type"] == "image":
            return raw
        return np.frombuffer(raw, part["type"]).reshape(part["shape"]) * (part["scale"] or 1)

    return json.loads(header, object_hook=with_part)["value"]


def sent(figure):
    """The frame that the page was last given."""
    return unpack(figure.canvas.frame["parcel"])


def ask(figure, **message):
    """Send the kernel a message from the page, and return its reply and the bytes with it."""
    replies = []
    figure.canvas.send = lambda content, buffers: replies.append((content, b"".join(buffers)))
    figure.canvas._handle_custom_msg(message | {"id": "1"}, [])
    (reply,) = replies
    return reply


def place_of(figure, name):
    """The number by which the page knows a control."""
    return figure.canvas.controls.index(figure.controls[name].model_id)
