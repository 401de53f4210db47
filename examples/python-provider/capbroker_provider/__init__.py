"""The provider's side of the capbroker protocol, over standard input and output."""

from .call import Call, NotBegun
from .provider import serve
from .tool import Tool, structured
from .wire import Object

__all__ = ["Call", "NotBegun", "Object", "Tool", "serve", "structured"]
