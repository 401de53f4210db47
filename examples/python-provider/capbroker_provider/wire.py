"""The JSON encoding of messages (MSG-2, MSG-3)."""

import base64
import json
import re
from typing import Any

Object = dict[str, Any]

_BYTES_KEY = re.compile(r"\$+bytes")


def encode(value: object, max_depth: int) -> bytes:
    """Raises for a value that would make the host end the link."""
    plain = _escape(value, max_depth)
    return json.dumps(plain, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode()


def decode(line: bytes) -> Any:
    return json.loads(line, object_hook=_unescape)


def _escape(value: object, depth_left: int) -> object:
    if isinstance(value, (bytes, bytearray)):
        return {"$bytes": base64.b64encode(value).decode()}
    if isinstance(value, int):
        float(value)  # Raises if the host would read it as infinity.
    if not isinstance(value, (dict, list, tuple)):
        return value
    if depth_left < 1:
        raise ValueError("the value is nested deeper than maxDepth")
    if not isinstance(value, dict):
        return [_escape(item, depth_left - 1) for item in value]
    if any(not isinstance(key, str) or key == "__proto__" for key in value):
        raise ValueError("object keys must be text, and not __proto__")
    prefix = "$" if _looks_like_bytes(value) else ""
    return {prefix + key: _escape(item, depth_left - 1) for key, item in value.items()}


def _unescape(value: Object) -> object:
    if not _looks_like_bytes(value):
        return value
    [(key, item)] = value.items()
    return base64.b64decode(item, validate=True) if key == "$bytes" else {key[1:]: item}


def _looks_like_bytes(value: Object) -> bool:
    return len(value) == 1 and _BYTES_KEY.fullmatch(next(iter(value))) is not None
