"""A tool, and the check of its arguments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .call import Call
from .wire import Object

_JSON_TYPES: dict[type, str] = {
    str: "string", int: "integer", bool: "boolean", list: "array", dict: "object",
}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    # Takes the call and the arguments by name. Returns a result, or yields the bytes of a stream.
    run: Callable[..., Object | Iterator[bytes]]
    # All are required. A type is one of those above, or `object` for any value.
    arguments: dict[str, type] = field(default_factory=dict)
    read_only: bool = False

    def describe(self) -> Object:
        properties = {
            name: {} if kind is object else {"type": _JSON_TYPES[kind]}
            for name, kind in self.arguments.items()
        }
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": {"type": "object", "properties": properties, "required": list(properties)},
            "readOnly": self.read_only,
        }

    def problem_with(self, args: object) -> str | None:
        if not isinstance(args, dict):
            return "the arguments must be an object"
        for name, kind in self.arguments.items():
            if name not in args:
                return f"{name} is required"
            # isinstance would take True for an integer.
            if kind is not object and type(args[name]) is not kind:
                return f"{name} must be of type {_JSON_TYPES[kind]}"
        return None

    def invoke(self, call: Call, args: Object) -> Object | Iterator[bytes]:
        return self.run(call, **{name: args[name] for name in self.arguments})


def structured(**content: object) -> Object:
    """A result that has only `structuredContent`."""
    return {"content": [], "structuredContent": content}
