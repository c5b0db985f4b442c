"""Keeps the library up to date in the background, and does what its window asks."""

import threading
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal

from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.windows.library import COLLECTION_TITLES, LibraryWindow
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.knowledge import (
    Collection,
    CollectionStatus,
    IndexObserver,
    IndexProgress,
)
from unicos_assistant.services.assembly import Services

_FIRST_SCAN_DELAY_MS = 1500
_MIN_SECONDS_BETWEEN_REPORTS = 0.1


class LibraryController(Controller):
    """Adds, removes and rescans the library's folders, one job at a time."""

    _progressed = Signal(object)

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel, services, "index")
        self._paused = threading.Event()
        self._pending_jobs = 0
        self._reported_at = 0.0
        self._watcher = IndexObserver(self._report_progress, self._paused)

        self.window = LibraryWindow(panel)
        self.window.added.connect(self._add)
        self.window.removed.connect(self._remove)
        self.window.refresh_asked.connect(self.refresh)
        self.window.stop_asked.connect(self._pause)
        self._progressed.connect(self.window.show_progress)
        panel.add_menu_item("Li&brary…", self.open_window, "Ctrl+B")

        seconds = services.settings.knowledge.watch_seconds
        self._scan_timer = QTimer(self, interval=round(1000 * seconds))
        self._scan_timer.timeout.connect(self._refresh_if_idle)
        if seconds:
            QTimer.singleShot(_FIRST_SCAN_DELAY_MS, self, self._refresh_if_idle)

    def open_window(self) -> None:
        self.window.show()
        self.window.activateWindow()
        if not self._pending_jobs:
            self._run(lambda: None)  # Every job ends by showing what the library holds.

    def refresh(self) -> None:
        """Indexes whatever has changed in the library's folders, if this console may write the index."""

        def work() -> None:
            library = self.services.library
            if library.is_writable:
                for collection in COLLECTION_TITLES:
                    library.refresh(collection, self._watcher)

        self._run(work)

    def stop(self) -> None:
        self._pause()
        super().stop()

    def _refresh_if_idle(self) -> None:
        if not self._pending_jobs and not self._paused.is_set():
            self.refresh()

    def _add(self, collection: Collection, root: str) -> None:
        self._run(lambda: self.services.library.index(collection, [root], watcher=self._watcher))

    def _remove(self, collection: Collection, root: str) -> None:
        self._run(lambda: self.services.library.forget(collection, root, self._watcher))

    def _pause(self) -> None:
        """Stops indexing until the user asks for more, so that the next scan does not resume it."""
        self._paused.set()
        self._scan_timer.stop()

    def _run(self, work: Callable[[], object]) -> None:
        if not self._pending_jobs:
            self._paused.clear()
        self._pending_jobs += 1
        if self._scan_timer.interval():
            self._scan_timer.start()
        self.jobs.run(work, lambda _: self._on_job_ended(""), self._on_job_ended)

    def _on_job_ended(self, failure: str) -> None:
        def holdings() -> dict[Collection, CollectionStatus]:
            return {each: self.services.library.holdings(each) for each in COLLECTION_TITLES}

        self._pending_jobs -= 1
        show = partial(self.window.show_holdings, failure)
        self.jobs.run(holdings, show, self.window.show_failure)

    def _report_progress(self, progress: IndexProgress) -> None:
        """Passes progress from the indexer's thread to the window, a few times a second at most."""
        is_due = time.monotonic() - self._reported_at > _MIN_SECONDS_BETWEEN_REPORTS
        if is_due or not progress.done:
            self._reported_at = time.monotonic()
            self._progressed.emit(progress)
