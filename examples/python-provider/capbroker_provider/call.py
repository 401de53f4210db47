"""One call, shared by the thread that reads frames and the thread that runs the tool."""

import threading
from collections.abc import Callable

from .wire import PREFIX, Object, Wire


class Stopped(BaseException):
    """The host has ended the call. Not an Exception, so that a tool's own handlers let it through."""


class Call:
    """What a tool uses to talk to the host."""

    def __init__(self, wire: Wire, invocation_id: str) -> None:
        self.wire = wire
        self.invocation_id = invocation_id
        self.stopped = threading.Event()
        self._changed = threading.Condition()
        self._forms = 0
        self._open_form: str | None = None
        self._answer: Object = {}
        self._credit = 0

    def send(self, kind: str, **fields: object) -> None:
        if self.stopped.is_set():
            raise Stopped
        self.wire.send({"kind": PREFIX + kind, "invocationId": self.invocation_id, **fields})

    def progress(self, current: float, total: float) -> None:
        self.send("progress", current=current, total=total)

    def ask(self, form: Object, timeout: float | None = None) -> Object | None:
        """Returns the answer. After `timeout` seconds it withdraws the form and returns None."""
        with self._changed:
            self._forms += 1
            form_id = self._open_form = str(self._forms)  # FORM-2
        self.send("interaction_request", interactionId=form_id, request=form)
        with self._changed:
            if self._wait(lambda: self._open_form is None, timeout):
                return self._answer
            self._open_form = None
        self.send("interaction_withdrawn", interactionId=form_id)
        return None

    def spend_credit(self) -> None:
        with self._changed:
            self._wait(lambda: self._credit > 0)  # STREAM-1
            self._credit -= 1

    def on_answer(self, form_id: str, answer: Object) -> None:
        with self._changed:
            if form_id == self._open_form:  # FORM-5
                self._open_form, self._answer = None, answer
                self._changed.notify_all()

    def on_credit(self, chunks: int) -> None:
        with self._changed:
            self._credit += chunks
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self.stopped.set()
            self._changed.notify_all()

    def _wait(self, ready: Callable[[], bool], timeout: float | None = None) -> bool:
        in_time = self._changed.wait_for(lambda: self.stopped.is_set() or ready(), timeout)
        if self.stopped.is_set():  # END-2
            raise Stopped
        return in_time
