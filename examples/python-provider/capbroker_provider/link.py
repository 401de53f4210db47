"""Frames over standard input and output, within the host's limits."""

import asyncio
import sys
import threading
from collections.abc import AsyncIterator

from . import wire
from .wire import Object

CAPABILITY = "client.capability."


class TooLarge(ValueError):
    """The frame would exceed maxMessageBytes, so it was not sent."""


class Link:
    def __init__(self) -> None:
        self.limits = {"maxMessageBytes": 8388608, "maxDepth": 64, "chunkBytes": 65536}
        self.features: list[str] = []
        self._output = sys.stdout.buffer

    def encode(self, value: object) -> bytes:
        return wire.encode(value, self.limits["maxDepth"])

    def send(self, frame: Object) -> None:
        message = self.encode(frame)
        if len(message) > self.limits["maxMessageBytes"]:
            raise TooLarge(f"{frame['kind']} is larger than maxMessageBytes")
        self._output.write(message + b"\n")
        self._output.flush()

    async def frames(self) -> AsyncIterator[Object]:
        """Yields the host's frames until the input ends."""
        loop = asyncio.get_running_loop()
        lines: asyncio.Queue[bytes] = asyncio.Queue()

        def read() -> None:
            # A daemon thread that holds the lock of sys.stdin would abort Python at exit.
            with open(0, "rb", closefd=False) as source:
                try:
                    for line in source:
                        loop.call_soon_threadsafe(lines.put_nowait, line)
                finally:
                    if not loop.is_closed():
                        loop.call_soon_threadsafe(lines.put_nowait, b"")

        # A thread, because asyncio cannot watch every kind of standard input.
        threading.Thread(target=read, daemon=True).start()
        while line := await lines.get():
            if line.strip():
                message = wire.decode(line)
                for frame in message if isinstance(message, list) else [message]:
                    yield frame
