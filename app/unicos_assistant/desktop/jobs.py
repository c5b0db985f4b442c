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


class JobQueue(QObject):
    """One thread: jobs run in the order given."""

    _finished = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.stopping = threading.Event()
        self._pool = ThreadPoolExecutor(1, name)
        self._finished.connect(self._on_finished, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[], _Result],
        then: Callable[[_Result], object],
        failed: Callable[[str], object],
    ) -> None:
        """`work` runs on the lane's thread; `then` or `failed` follows on the GUI thread."""

        def attempt() -> None:
            try:
                self._finished.emit(partial(then, work()))
            except AssistantError as error:
                self._finished.emit(partial(failed, str(error)))
            except Exception as error:  # noqa: BLE001
                # A fault of ours must cost one answer, and never leave a card waiting for ever.
                _log.exception("A job failed")
                self._finished.emit(partial(failed, f"The assistant failed: {error!r}"))

        if not self.stopping.is_set():
            self._pool.submit(attempt)

    def stop(self, *, waits: bool = True) -> None:
        self.stopping.set()
        self._pool.shutdown(waits, cancel_futures=True)

    def _on_finished(self, deliver: Callable[[], object]) -> None:
        if not self.stopping.is_set():
            deliver()
