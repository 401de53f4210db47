"""Frames as lines of JSON."""

import base64
import json
import re
import threading
from collections.abc import Iterator
from typing import Any, BinaryIO

Object = dict[str, Any]

PREFIX = "client.capability."
_BYTES_KEY = re.compile(r"\$+bytes")


class TooLarge(ValueError):
    """The frame does not fit in one message."""


def _to_json(value: object, room: int) -> object:
    if isinstance(value, bytes):
        return {"$bytes": base64.b64encode(value).decode()}
    if not isinstance(value, (dict, list, tuple)):
        return value
    if room == 0:
        raise ValueError("a value is nested deeper than maxDepth")
    if not isinstance(value, dict):
        return [_to_json(item, room - 1) for item in value]
    if "__proto__" in value:
        raise ValueError('"__proto__" cannot be a key')
    escape = "$" if len(value) == 1 and _BYTES_KEY.fullmatch(str(*value)) else ""
    return {f"{escape}{key}": _to_json(item, room - 1) for key, item in value.items()}


def _from_json(value: Object) -> object:
    if len(value) != 1:
        return value
    [(key, item)] = value.items()
    if key == "$bytes":
        return base64.b64decode(item)
    return {key[1:]: item} if _BYTES_KEY.fullmatch(key) else value


class Wire:
    """Any thread may send; one thread reads."""

    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self.limits = {"maxMessageBytes": 8388608, "maxDepth": 64, "chunkBytes": 65536}
        self._source = source
        self._sink = sink
        self._writing = threading.Lock()

    def frames(self) -> Iterator[Object]:
        for line in self._source:
            if line.strip():
                message = json.loads(line, object_hook=_from_json)
                yield from message if isinstance(message, list) else [message]  # MSG-1

    def encode(self, value: object) -> bytes:
        plain = _to_json(value, self.limits["maxDepth"])
        return json.dumps(plain, separators=(",", ":"), allow_nan=False).encode()

    def send(self, frame: Object) -> None:
        line = self.encode(frame)
        if len(line) > self.limits["maxMessageBytes"]:  # LIM-1
            raise TooLarge(f"{frame['kind']} is over maxMessageBytes")
        with self._writing:
            self._sink.write(line + b"\n")
            self._sink.flush()

    def shorten(self, text: str) -> str:
        """Cuts free text to fit a frame. Escaped, one character can take 12 bytes."""
        return text[: self.limits["maxMessageBytes"] // 24]

    def slices(self, data: bytes) -> Iterator[bytes]:
        size = min(self.limits["chunkBytes"], self.limits["maxMessageBytes"] // 2)  # CHUNK-4
        return (data[at:at + size] for at in range(0, len(data), size))
