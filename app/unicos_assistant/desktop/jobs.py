"""Runs slow work off the GUI thread, and hands the result back on it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from unicos_assistant.domain.errors import AssistantError

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


def ignore(_result: object) -> None:
    """Does nothing. It is the callback for a job whose result or failure needs no action."""


class JobQueue(QObject):
    """Runs jobs on one background thread, in the order in which they were given."""

    _finished = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.stopping = threading.Event()
        """Set once the queue is stopped, so that a long job can end early."""
        self._pool = ThreadPoolExecutor(1, name)
        self._finished.connect(self._on_finished, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[], _Result],
        on_done: Callable[[_Result], object],
        on_failed: Callable[[str], object],
    ) -> None:
        """Runs `work` on the queue's thread, then one of the two callbacks on the GUI thread."""

        def attempt() -> None:
            try:
                self._finished.emit(partial(on_done, work()))
            except AssistantError as error:
                self._finished.emit(partial(on_failed, str(error)))
            except Exception as error:  # noqa: BLE001
                # A bug must cost only one answer, and never leave a card waiting for ever.
                _log.exception("A job failed")
                self._finished.emit(partial(on_failed, f"The assistant failed: {error!r}"))

        if not self.stopping.is_set():
            self._pool.submit(attempt)

    def stop(self, *, waits: bool = True) -> None:
        """Drops the waiting jobs and all results, and by default waits for the running job."""
        self.stopping.set()
        self._pool.shutdown(waits, cancel_futures=True)

    def _on_finished(self, deliver: Callable[[], object]) -> None:
        if not self.stopping.is_set():
            deliver()
