"""Sends what a tool gives: whole, in chunks, or as a stream."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing

from .call import Call
from .link import TooLarge
from .wire import Object


async def send_result(call: Call, result: Object) -> None:
    try:
        call.send("result", result=result)
    except TooLarge:
        await _send_chunked(call, call.link.encode(result))


async def send_stream(call: Call, source: AsyncGenerator[bytes, None]) -> None:
    call.send("result_start", format="stream")
    count = length = 0
    async with aclosing(source):
        async for data in source:
            for chunk in _cut(call, data):
                # Waiting only with a chunk in hand means that the end needs no credit (STREAM-2).
                await call.spend_credit()
                await _send_chunk(call, count, chunk)
                count += 1
            length += len(data)
    call.send("result_end", chunkCount=count, byteLength=length)


async def _send_chunked(call: Call, data: bytes) -> None:
    call.send("result_start", format="json", byteLength=len(data))
    count = 0
    for chunk in _cut(call, data):
        await _send_chunk(call, count, chunk)
        count += 1
    call.send("result_end", chunkCount=count, byteLength=len(data))


async def _send_chunk(call: Call, index: int, chunk: bytes) -> None:
    call.send("result_chunk", index=index, data=chunk)
    await asyncio.sleep(0)  # Lets other calls, and a cancel, pass between chunks (CHUNK-4).


def _cut(call: Call, data: bytes) -> Iterator[bytes]:
    size = min(call.link.limits["chunkBytes"], call.link.limits["maxMessageBytes"] // 2)
    return (data[start:start + size] for start in range(0, len(data), size))
