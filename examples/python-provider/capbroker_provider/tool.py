"""How a tool is declared, and how its arguments are checked."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field

from .wire import Object

_SCHEMAS: dict[type, Object] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    list: {"type": "array"},
    dict: {"type": "object"},
    object: {},
}


class InvalidArguments(ValueError):
    pass


@dataclass(frozen=True)
class Tool:
    """`run` takes the Call, then `parameters` by name. It returns a result, or yields a stream."""

    name: str
    description: str
    run: Callable[..., Awaitable[Object] | AsyncGenerator[bytes, None]]
    parameters: Mapping[str, type] = field(default_factory=dict)
    read_only: bool = False

    def describe(self) -> Object:
        properties = {name: _SCHEMAS[kind] for name, kind in self.parameters.items()}
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": {"type": "object", "properties": properties, "required": list(properties)},
            "readOnly": self.read_only,
        }

    def check(self, args: object) -> Object:
        """Returns the arguments for `run`. The host does not apply the schema (CALL-2)."""
        if not isinstance(args, dict):
            raise InvalidArguments("the arguments must be an object")
        checked: Object = {}
        for name, kind in self.parameters.items():
            if name not in args:
                raise InvalidArguments(f"{name} is required")
            value = args[name]
            # Exact types, because a Python bool is also an int.
            if type(value) in (int, float) and (kind is float or (kind is int and value == int(value))):
                value = kind(value)
            if kind is not object and type(value) is not kind:
                raise InvalidArguments(f"{name} must be of type {_SCHEMAS[kind]['type']}")
            checked[name] = value
        return checked


def structured(value: object) -> Object:
    """A result that holds only `structuredContent`."""
    return {"content": [], "structuredContent": value}
