"""The fixture tools of protocol/conformance.md."""

import asyncio
from collections import Counter
from collections.abc import AsyncGenerator

from capbroker_provider import Call, NotBegun, Object, Tool, serve, structured

FORM = {
    "message": "Say a word.",
    "fields": [{"kind": "string", "name": "word", "label": "Word", "required": True}],
}
# A whole number of periods, so that one block continues the pattern of the last.
BLOCK = bytes(range(251)) * 256

counters: Counter[str] = Counter()


async def echo(call: Call, value: object) -> Object:
    return structured({"value": value})


async def count(call: Call, key: str, add: int) -> Object:
    counters[key] += add
    return structured({"count": counters[key]})


async def fail(call: Call, message: str) -> Object:
    raise RuntimeError(message)


async def wait(call: Call, key: str) -> Object:
    call.progress("waiting")
    try:
        return await asyncio.Future[Object]()
    finally:
        counters[key] += 1


async def ask(call: Call, forms: int) -> Object:
    return structured({"answers": [await call.ask(FORM) for _ in range(forms)]})


async def ask_secret(call: Call) -> Object:
    word = {"kind": "string", "name": "word", "label": "Word", "required": True, "secret": True}
    return structured({"answers": [await call.ask({**FORM, "fields": [word]})]})


async def withdraw(call: Call) -> Object:
    with call.form(FORM):
        pass  # Leaving the block unanswered withdraws the form.
    return structured({"answers": [await call.ask(FORM)]})


async def blob(call: Call, length: int) -> Object:
    data = b"".join([block async for block in stream(call, length)])
    return {"content": [{"type": "blob", "data": data}]}


async def stream(call: Call, length: int) -> AsyncGenerator[bytes, None]:
    for start in range(0, length, len(BLOCK)):
        yield BLOCK[:length - start]


async def swap_keys(call: Call, value: dict[str, str]) -> Object:
    return structured({"value": {text: key for key, text in value.items()}})


async def repeat_text(call: Call, text: str, times: int, into: str) -> Object:
    message = text * times
    if into == "result":
        return structured({"value": message})
    if into == "failure":
        raise RuntimeError(message)
    if into == "progress":
        call.progress(message)
    else:
        await call.ask({**FORM, "message": message})
    return structured({})


async def wait_for_answer(call: Call, key: str) -> Object:
    try:
        return structured(await call.ask(FORM))
    finally:
        counters[key] += 1


async def wait_for_credit(call: Call, key: str) -> AsyncGenerator[bytes, None]:
    try:
        while True:
            yield BLOCK
    finally:
        counters[key] += 1


async def stream_and_fail(call: Call, length: int) -> AsyncGenerator[bytes, None]:
    async for block in stream(call, length):
        yield block
    raise RuntimeError("the stream broke")


async def refuse(call: Call, message: str, forms: int) -> Object:
    call.progress("getting ready")
    await ask(call, forms)
    raise NotBegun(message)


async def stream_and_refuse(call: Call, message: str) -> AsyncGenerator[bytes, None]:
    yield b""
    raise NotBegun(message)


TOOLS = [
    Tool("echo", "Returns its argument.", echo, {"value": object}, read_only=True),
    Tool("count", "Adds to a counter.", count, {"key": str, "add": int}),
    Tool("fail", "Fails with the message.", fail, {"message": str}),
    Tool("wait", "Waits to be stopped, then adds 1 to a counter.", wait, {"key": str}),
    Tool("ask", "Asks forms in turn.", ask, {"forms": int}),
    Tool("withdraw", "Withdraws a form, then asks another.", withdraw),
    Tool("bytes", "Returns a blob.", blob, {"length": int}),
    Tool("stream", "Streams bytes.", stream, {"length": int}),
    Tool("swap_keys", "Swaps each key with its text.", swap_keys, {"value": dict}),
    Tool("repeat_text", "Sends a long text.", repeat_text, {"text": str, "times": int, "into": str}),
    Tool("wait_for_answer", "Asks a form, then adds 1 to a counter.", wait_for_answer, {"key": str}),
    Tool("wait_for_credit", "Streams until stopped, then adds 1.", wait_for_credit, {"key": str}),
    Tool("stream_and_fail", "Streams bytes, then fails.", stream_and_fail, {"length": int}),
    Tool("refuse", "Asks forms, then does nothing.", refuse, {"message": str, "forms": int}),
    Tool("stream_and_refuse", "Starts a stream, then refuses.", stream_and_refuse, {"message": str}),
    Tool("ask_secret", "Asks for a secret.", ask_secret),
]

if __name__ == "__main__":
    serve("python-fixture", TOOLS)
