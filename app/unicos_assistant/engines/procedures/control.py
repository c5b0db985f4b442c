"""Pausing and stopping a run."""

import threading
import time

from unicos_assistant.domain.errors import StoppedError

_GLANCE_SECONDS = 0.02


class RunControl:
    """A branch has one of its own, within its parent's: stopping it leaves the parent running."""

    def __init__(self, parent: "RunControl | None" = None) -> None:
        self._parent = parent
        self.paused: threading.Event = parent.paused if parent else threading.Event()
        self.reason = ""

    def stop(self, reason: str) -> None:
        self.reason = self.reason or reason

    def check(self) -> None:
        """Returns when the run may go on."""
        while not (reason := self._why_stopped()):
            if not self.paused.is_set():
                return
            time.sleep(_GLANCE_SECONDS)
        raise StoppedError(reason)

    def sleep(self, seconds: float) -> None:
        """Time spent paused does not count."""
        self.check()
        while seconds > 0:
            start = time.monotonic()
            time.sleep(min(seconds, _GLANCE_SECONDS))
            seconds -= time.monotonic() - start
            self.check()

    def _why_stopped(self) -> str:
        return (self._parent and self._parent._why_stopped()) or self.reason  # noqa: SLF001
