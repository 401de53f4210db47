"""The provider's side of the capbroker protocol, over standard input and output."""

from .call import Call
from .provider import serve
from .tool import Tool, structured
from .wire import Object

__all__ = ["Call", "Object", "Tool", "serve", "structured"]
