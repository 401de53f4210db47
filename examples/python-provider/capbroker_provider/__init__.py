"""A capbroker provider over standard input and output. Ids such as CALL-4 name rules of the spec."""

from .call import Call, Stopped
from .provider import serve
from .tool import Tool, structured
from .wire import Object

__all__ = ["Call", "Object", "Stopped", "Tool", "serve", "structured"]
