"""Starts, feeds and if need be kills the model's process."""

import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import asdict, dataclass, field

from unicos_assistant.adapters.child_process import ChildEvent, ChildProcess, Fields
from unicos_assistant.adapters.inference.chat.calls import Call, ModelSource
from unicos_assistant.domain.errors import CouldNotLookError, StoppedError
from unicos_assistant.domain.text import msg, translatable

_POLL_SECONDS, _GRACE_SECONDS = 0.03, 0.25
_MAX_CHARACTERS_PER_TOKEN = 12
_MAX_DEATHS, _REST_SECONDS = 3, 300


@dataclass
class CancelToken:
    """Cancels the model calls of one question, on request or at a deadline, and records their usage."""

    seconds: float
    stop: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)
    usage: dict[str, int] = field(default_factory=dict)
    """The last call's counts of tokens `read` (without those in the cache) and `written`."""
    was_cut: bool = False
    """Whether the last reply reached its limit of length, so that its end is missing."""

    def check(self) -> None:
        """Raises `StoppedError` if the calls were stopped or their time is up."""
        if self.stop.is_set():
            raise StoppedError(msg("The model was stopped."))
        if time.monotonic() - self.started > self.seconds:
            raise StoppedError(
                msg("The model did not finish within {seconds:g} s.", seconds=self.seconds)
            )


class ModelProcess:
    """Serves one call at a time, from any thread. The child starts when it is first needed."""

    def __init__(self, source: ModelSource) -> None:
        self.source = source
        self._lock = threading.Lock()
        self._child: ChildProcess | None = None
        self._deaths = deque[float](maxlen=_MAX_DEATHS)

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def stream(self, call: Call, cancel_token: CancelToken) -> Generator[str, None, None]:
        """Yields the reply as it is written. A caller that stops early must close the generator.

        It raises `StoppedError` if it is cancelled, and `CouldNotLookError` if the model fails.
        """
        cancel_token.check()
        while not self._lock.acquire(timeout=_POLL_SECONDS):
            cancel_token.check()
        try:
            if self._child and not self._child.is_alive:
                self.close()
            if (
                len(self._deaths) == _MAX_DEATHS
                and time.monotonic() - self._deaths[0] < _REST_SECONDS
            ):
                raise CouldNotLookError(
                    msg("The model keeps dying, so it rests for some minutes. Run `doctor`.")
                )
            self._child = self._child or ChildProcess(f"{__package__}.child", asdict(self.source))
            yield from self._exchange(self._child, call, cancel_token)
        finally:
            self._lock.release()

    def complete(self, call: Call, cancel_token: CancelToken) -> str:
        return "".join(self.stream(call, cancel_token))

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    def _exchange(
        self, child: ChildProcess, call: Call, cancel_token: CancelToken
    ) -> Iterator[str]:
        child.send(asdict(call))
        last: ChildEvent | None = None
        room = call.max_tokens * _MAX_CHARACTERS_PER_TOKEN
        try:
            while last is None and room > 0:
                cancel_token.check()
                event = child.receive(_POLL_SECONDS)
                if event and event.kind != "part":
                    last = event
                elif event and (text := event.value[:room]):
                    room -= len(text)
                    yield text
        finally:
            # The child notices a cancellation only between tokens, so not while it reads a long
            # prompt or hangs. It is then killed.
            is_usable = last.kind != "died" if last else child.cancel(_GRACE_SECONDS)
            if not is_usable:
                self.close()
        if last and last.kind != "end":
            if last.kind == "died":
                self._deaths.append(time.monotonic())
            raise CouldNotLookError(msg("The model failed: {reason}.", reason=_reason_of(last)))
        self._deaths.clear()
        summary: Fields = last.value if last else {"usage": {}, "was_cut": True}
        cancel_token.usage, cancel_token.was_cut = summary["usage"], summary["was_cut"]


def _reason_of(failure: ChildEvent) -> str:
    if failure.kind == "error":
        return translatable(failure.value)
    if failure.value == -signal.SIGILL:
        return msg(
            "its process died: this processor lacks an instruction that llama.cpp was built for"
        )
    return msg("its process died")
