"""The handshake, and the loop that routes the host's frames."""

import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from .call import Call, Stopped
from .results import send_outcome
from .tool import Tool
from .wire import PREFIX, Object, Wire


def _run(call: Call, tool: Tool, args: Object) -> None:
    with suppress(Stopped):
        try:
            send_outcome(call, tool.invoke(call, args))
        except Exception as error:  # CALL-7
            call.send("failed", message=call.wire.shorten(str(error) or type(error).__name__))


class _Provider:
    def __init__(self, wire: Wire, tools: Sequence[Tool]) -> None:
        self._wire = wire
        self._tools = {tool.name: tool for tool in tools}
        self._calls: dict[str, Call] = {}
        self._unadmitted: dict[str, threading.Thread] = {}

    def handle(self, frame: Object) -> None:
        kind = frame["kind"].removeprefix(PREFIX)
        if kind == "link.welcome":
            self._wire.limits.update(frame["limits"])
            offer = {"offerId": "tools", "tools": [tool.describe() for tool in self._tools.values()]}
            self._wire.send({"kind": PREFIX + "register", "registrationId": "1", "offers": [offer]})
        elif kind == "link.ping":
            self._wire.send({"kind": "link.pong"})
        elif kind == "registered":
            for refused in frame["refused"]:
                print(f"{refused['name']} was refused: {refused['reason']}", file=sys.stderr)
        elif kind in ("call", "service_call"):
            self._check(frame)
        elif call := self._calls.get(str(frame.get("invocationId"))):  # END-3
            self._continue(call, kind, frame)

    def stop(self) -> None:
        for call in self._calls.values():
            call.stop()

    def _check(self, frame: Object) -> None:
        call = Call(self._wire, frame["invocationId"])
        tool = self._tools.get(frame.get("tool", ""))
        args = frame.get("args", {})
        if tool is None:
            call.send("rejected", code="unknown_tool", message="there is no such tool")
        elif problem := tool.problem_with(args):
            call.send("rejected", code="invalid_arguments", message=problem)
        else:
            # A daemon, so that a tool which never returns cannot keep the process alive (TR-4).
            thread = threading.Thread(target=_run, args=(call, tool, args), daemon=True)
            self._calls[call.invocation_id] = call
            if frame.get("admitted"):  # CALL-5
                thread.start()
            else:
                self._unadmitted[call.invocation_id] = thread
                call.send("accepted")

    def _continue(self, call: Call, kind: str, frame: Object) -> None:
        if kind == "admitted":
            if thread := self._unadmitted.pop(call.invocation_id, None):  # CALL-4
                thread.start()
        elif kind == "interaction_result":
            call.on_answer(frame["interactionId"], frame["result"])
        elif kind == "credit":
            call.on_credit(frame["chunks"])
        elif kind in ("cancel", "release"):
            self._unadmitted.pop(call.invocation_id, None)  # END-1
            self._calls.pop(call.invocation_id).stop()


def serve(name: str, tools: Sequence[Tool]) -> None:
    """Serves the host that started this process, until it closes the link."""
    # A writer of its own: Python aborts at exit if a daemon thread holds the lock of sys.stdout.
    wire = Wire(sys.stdin.buffer, open(sys.stdout.fileno(), "wb", closefd=False))
    sys.stdout = sys.stderr  # TR-5
    provider = _Provider(wire, tools)
    wire.send({"kind": "link.hello", "version": 1, "name": name})
    try:
        for frame in wire.frames():
            if frame["kind"] == "link.close":
                if frame.get("code", "closed") != "closed":
                    print(f"{frame['code']}: {frame.get('message', '')}", file=sys.stderr)
                break
            provider.handle(frame)
    finally:
        provider.stop()
