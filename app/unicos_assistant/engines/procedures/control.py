"""Pauses and stops a run."""

import threading
import time

from unicos_assistant.domain.errors import StoppedError

_POLL_SECONDS = 0.02


class RunControl:
    """Lets any thread pause or stop a run.

    A parallel branch has one of its own, within its parent's: stopping it leaves the parent
    running.
    """

    def __init__(self, parent: "RunControl | None" = None) -> None:
        self._parent = parent
        self.paused: threading.Event = parent.paused if parent else threading.Event()
        self.reason = ""

    def stop(self, reason: str) -> None:
        self.reason = self.reason or reason

    def check(self) -> None:
        """Returns when the run may go on, or raises `StoppedError`."""
        while not (reason := self._why_stopped()):
            if not self.paused.is_set():
                return
            time.sleep(_POLL_SECONDS)
        raise StoppedError(reason)

    def sleep(self, seconds: float) -> None:
        """Sleeps unless the run is stopped. Time spent paused does not count."""
        self.check()
        while seconds > 0:
            start = time.monotonic()
            time.sleep(min(seconds, _POLL_SECONDS))
            seconds -= time.monotonic() - start
            self.check()

    def _why_stopped(self) -> str:
        return (self._parent and self._parent._why_stopped()) or self.reason  # noqa: SLF001
