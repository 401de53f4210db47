"""The fixture tools of protocol/conformance.md."""

import threading
from collections import Counter
from collections.abc import Iterator

from capbroker_provider import Call, Object, Stopped, Tool, serve, structured

FORM = {
    "message": "Say a word",
    "fields": [{"kind": "string", "name": "word", "label": "Word", "required": True}],
}
CYCLE = bytes(range(251))

counters: Counter[str] = Counter()
counting = threading.Lock()


def echo(call: Call, value: object) -> Object:
    return structured(value=value)


def count(call: Call, key: str, add: int) -> Object:
    with counting:
        counters[key] += add
        return structured(count=counters[key])


def fail(call: Call, message: str) -> Object:
    raise RuntimeError(message)


def wait(call: Call, key: str) -> Object:
    call.progress(0, 1)
    call.stopped.wait()
    count(call, key, 1)
    raise Stopped


def ask(call: Call, forms: int) -> Object:
    return structured(answers=[call.ask(FORM) for _ in range(forms)])


def withdraw(call: Call) -> Object:
    call.ask(FORM, timeout=0)
    return ask(call, 1)


def stream(call: Call, length: int) -> Iterator[bytes]:
    block = CYCLE * 256
    for at in range(0, length, len(block)):
        yield block[: length - at]


def blob(call: Call, length: int) -> Object:
    return {"content": [{"type": "blob", "data": b"".join(stream(call, length))}]}


if __name__ == "__main__":
    serve("python-fixture", [
        Tool("echo", "Return the value", echo, {"value": object}, read_only=True),
        Tool("count", "Add to a counter", count, {"key": str, "add": int}),
        Tool("fail", "Fail with the message", fail, {"message": str}),
        Tool("wait", "Wait to be stopped, then add 1 to a counter", wait, {"key": str}),
        Tool("ask", "Ask forms in turn", ask, {"forms": int}),
        Tool("withdraw", "Withdraw a form, then ask another", withdraw),
        Tool("bytes", "Return a blob", blob, {"length": int}),
        Tool("stream", "Stream bytes", stream, {"length": int}),
    ])
