"""One call: its frames, and its waits for admission, answers and credit."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from .link import CAPABILITY, Link, TooLarge
from .wire import Object


class NotBegun(Exception):
    """For a tool to raise when it is certain that nothing was done. The caller may then safely call again."""

    def __init__(self, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.code = code


class Call:
    """A tool uses `progress`, `ask` and `form`. The rest serves the protocol."""

    def __init__(self, link: Link, invocation_id: str) -> None:
        self.link = link
        self.id = invocation_id
        self.over = False
        self.account: Object = {"ran": "no"}  # What has become of it so far, for `inquire`.
        self._result_started = False
        self.admitted = asyncio.Event()
        self._credit = 0
        self._granted = asyncio.Event()
        self._forms_asked = 0
        self._answer: asyncio.Future[Object] | None = None

    def progress(
        self, message: str | None = None, current: float | None = None, total: float | None = None
    ) -> None:
        self.send("progress", message=message, current=current, total=total)

    async def ask(self, request: Object) -> Object:
        """Returns the answer, whichever it is (FORM-4)."""
        with self.form(request) as answer:
            return await answer

    @contextmanager
    def form(self, request: Object) -> Iterator[asyncio.Future[Object]]:
        """Opens a form, and withdraws it if the block is left before the answer comes."""
        if self._answer is not None:
            raise RuntimeError("a call cannot have two forms open")
        has_secret = any(field.get("secret") for field in request.get("fields", []))
        if has_secret and "secrets" not in self.link.features:
            raise RuntimeError("this host would show and store a secret field")  # SECRET-2
        self._forms_asked += 1
        interaction_id = str(self._forms_asked)
        self.send("interaction_request", interactionId=interaction_id, request=request)
        answer = self._answer = asyncio.get_running_loop().create_future()
        try:
            yield answer
        finally:
            if self._answer is answer:
                self._answer = None
                self.send("interaction_withdrawn", interactionId=interaction_id)

    def answered(self, interaction_id: str, result: Object) -> None:
        # Any other answer crossed a withdrawal (FORM-5).
        if self._answer is not None and interaction_id == str(self._forms_asked):
            answer, self._answer = self._answer, None
            if not answer.cancelled():
                answer.set_result(result)

    def grant(self, chunks: int) -> None:
        self._credit += chunks
        self._granted.set()

    async def spend_credit(self) -> None:
        while self._credit == 0:
            self._granted.clear()
            await self._granted.wait()
        self._credit -= 1

    def send(self, kind: str, **fields: object) -> None:
        """Leaves out fields that are None (MSG-4), and is silent once the call is over (CALL-6)."""
        if self.over:
            return
        if self._answer is not None and kind.startswith("result"):
            raise RuntimeError("a call cannot send its result with a form open")
        present = {name: value for name, value in fields.items() if value is not None}
        self.link.send({"kind": CAPABILITY + kind, "invocationId": self.id, **present})
        self.over = kind in ("rejected", "result", "result_end", "failed", "not_begun")
        self._result_started |= kind == "result_start"

    def send_failure(self, error: Exception) -> None:
        """Says not_begun only before a result, and to a host that knows the frame (BEGUN-3, BEGUN-4)."""
        message = str(error) or type(error).__name__
        refusal = error if isinstance(error, NotBegun) and not self._result_started else None
        self.account = {"ran": "no" if refusal else "yes", "message": message}
        if refusal and "not_begun" in self.link.features:
            self.send_error("not_begun", message, refusal.code)
        else:
            self.send_error("failed", message)

    def send_account(self) -> None:
        """Answers `inquire`, with a message cut short, and without a result that cannot be sent (REC-6)."""
        frame = {"kind": CAPABILITY + "reconciled", "invocationId": self.id, **self.account}
        if "message" in frame:
            message = frame["message"].encode(errors="replace").decode()
            frame["message"] = message[:self.link.limits["maxMessageBytes"] // 16]
        try:
            self.link.send(frame)
        except (TypeError, ValueError):
            self.link.send({name: frame[name] for name in ("kind", "invocationId", "ran")})

    def send_error(self, kind: str, message: str, code: str | None = None) -> None:
        """Shortens the message until it fits, since only results can be chunked (LIM-1)."""
        message = message.encode(errors="replace").decode()
        while True:
            try:
                return self.send(kind, message=message, code=code)
            except TooLarge:
                if not message:
                    raise
                message = message[:len(message) // 2]
