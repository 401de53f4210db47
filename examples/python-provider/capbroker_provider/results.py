"""Sends what a tool gave: in one frame, in chunks, or as a stream."""

from collections.abc import Iterable, Iterator

from .call import Call
from .wire import Object, TooLarge


def send_outcome(call: Call, outcome: Object | Iterator[bytes]) -> None:
    if not isinstance(outcome, dict):
        call.send("result_start", format="stream")
        _send_chunks(call, outcome, on_credit=True)
        return
    try:
        call.send("result", result=outcome)
    except TooLarge:
        encoded = call.wire.encode(outcome)
        call.send("result_start", format="json", byteLength=len(encoded))
        _send_chunks(call, [encoded], on_credit=False)


def _send_chunks(call: Call, parts: Iterable[bytes], on_credit: bool) -> None:
    count = length = 0
    for part in parts:
        for data in call.wire.slices(part):
            if on_credit:
                call.spend_credit()
            call.send("result_chunk", index=count, data=data)
            count += 1
            length += len(data)
    call.send("result_end", chunkCount=count, byteLength=length)
