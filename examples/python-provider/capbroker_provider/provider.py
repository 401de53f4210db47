"""The handshake, the registration, and the routing of frames to calls."""

import asyncio
import logging
import sys
from collections.abc import AsyncGenerator, Iterable
from contextlib import redirect_stdout

from .call import Call
from .link import CAPABILITY, Link
from .results import send_result, send_stream
from .tool import InvalidArguments, Tool
from .wire import Object

_log = logging.getLogger(__name__)


def serve(name: str, tools: Iterable[Tool]) -> None:
    """Serves the tools until the host closes the link or the input ends."""
    provider = _Provider(Link(), tools)
    # A tool's print() would otherwise land among the frames (TR-5).
    with redirect_stdout(sys.stderr):
        asyncio.run(provider.run(name))


class _Provider:
    def __init__(self, link: Link, tools: Iterable[Tool]) -> None:
        self._link = link
        self._tools = {tool.name: tool for tool in tools}
        self._calls: dict[str, tuple[Call, asyncio.Task[None]]] = {}

    async def run(self, name: str) -> None:
        features = ["not_begun", "secrets", "reconcile"]
        self._link.send({"kind": "link.hello", "version": 1, "name": name, "features": features})
        try:
            async for frame in self._link.frames():
                if frame["kind"] == "link.close":
                    if frame.get("code", "closed") != "closed":
                        _log.error("the host closed the link: %s %s", frame["code"], frame.get("message", ""))
                    break
                self._receive(frame)
        finally:
            for call, task in self._calls.values():
                _stop(call, task)

    def _receive(self, frame: Object) -> None:
        kind = frame["kind"]
        if kind == "link.welcome":
            self._link.limits.update(frame["limits"])
            self._link.features = frame.get("features", [])
            offer = {"offerId": "main", "tools": [tool.describe() for tool in self._tools.values()]}
            self._link.send({"kind": CAPABILITY + "register", "registrationId": "1", "offers": [offer]})
        elif kind == "link.ping":
            self._link.send({"kind": "link.pong"})
        elif kind.startswith(CAPABILITY):
            self._route(kind.removeprefix(CAPABILITY), frame)

    def _route(self, kind: str, frame: Object) -> None:
        # Unknown kinds and unknown calls match nothing, and so are skipped (VER-2, END-3).
        if kind == "registered":
            for refusal in frame["refused"]:
                _log.warning("the host refused %s: %s", refusal["name"], refusal["reason"])
        elif kind == "call":
            self._check(frame)
        elif kind == "service_call":
            Call(self._link, frame["invocationId"]).send_error("rejected", "no such service", "unknown_tool")
        elif kind == "inquire" and frame["invocationId"] not in self._calls:
            unknown = Call(self._link, frame["invocationId"])
            unknown.account = {"ran": "maybe"}  # REC-5
            unknown.send_account()
        elif kind in ("admitted", "credit", "interaction_result", "inquire", "cancel", "release"):
            if frame["invocationId"] not in self._calls:
                return
            call, task = self._calls[frame["invocationId"]]
            if kind == "admitted":
                call.admitted.set()
            elif kind == "credit":
                call.grant(frame["chunks"])
            elif kind == "interaction_result":
                call.answered(frame["interactionId"], frame["result"])
            elif kind == "inquire":
                _stop(call, task)
                task.add_done_callback(lambda _: call.send_account())
            else:
                _stop(call, task)
                if kind == "release":  # No sooner, since the host may yet inquire (REC-4).
                    task.add_done_callback(lambda _: self._calls.pop(call.id, None))

    def _check(self, frame: Object) -> None:
        call = Call(self._link, frame["invocationId"])
        tool = self._tools.get(frame["tool"])
        if tool is None:
            return call.send_error("rejected", f"no tool named {frame['tool']}", "unknown_tool")
        try:
            args = tool.check(frame.get("args", {}))
        except InvalidArguments as error:
            return call.send_error("rejected", str(error), "invalid_arguments")
        if frame.get("admitted"):
            call.admitted.set()
        else:
            call.send("accepted")
        self._calls[call.id] = call, asyncio.create_task(_run(call, tool, args))


async def _run(call: Call, tool: Tool, args: Object) -> None:
    await call.admitted.wait()
    call.account = {"ran": "maybe"}  # It stays so if the tool is cancelled part way (REC-5).
    try:
        outcome = tool.run(call, **args)
        if isinstance(outcome, AsyncGenerator):
            await send_stream(call, outcome)
            call.account = {"ran": "yes"}
        else:
            result = await outcome
            call.account = {"ran": "yes", "result": result}
            await send_result(call, result)
    except asyncio.CancelledError:
        # Unless the host ended the call, the tool awaited something else that was cancelled.
        if not call.over:
            call.send_failure(RuntimeError("the tool was cancelled"))
        raise
    except Exception as error:
        call.send_failure(error)


def _stop(call: Call, task: asyncio.Task[None]) -> None:
    # Only once, so that the release after a cancel does not interrupt the tool's clean-up.
    if not call.over:
        call.over = True
        task.cancel()
