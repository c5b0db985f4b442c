"""Keeps the library up to date in the background, and does what its page asks."""

import threading
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QKeySequence

from unicos_assistant.desktop.jobs import JobQueue
from unicos_assistant.desktop.windows.library import SHOWN, LibraryWindow
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.knowledge import Collection, Holdings, Progress, Watcher
from unicos_assistant.services.assembly import Services

_FIRST_LOOK_MS = 1500
_REPORT_SECONDS = 0.1


class LibraryController(QObject):
    _progressed = Signal(object)

    def __init__(self, panel: Panel, services: Services) -> None:
        super().__init__(panel)
        self._services, self._lane = services, JobQueue("index")
        self._stop, self._waiting, self._reported = threading.Event(), 0, 0.0
        self._watcher = Watcher(self._tell, self._stop)
        self.page = LibraryWindow(panel)
        self.page.added.connect(self._add)
        self.page.removed.connect(self._remove)
        self.page.refresh_asked.connect(self.refresh)
        self.page.stop_asked.connect(self._pause)
        self._progressed.connect(self.page.show_progress)
        panel.addAction(panel.menu.addAction("Li&brary…", QKeySequence("Ctrl+B"), self.open_page))
        seconds = services.settings.knowledge.watch_seconds
        self._watching = QTimer(self, interval=round(1000 * seconds))
        self._watching.timeout.connect(self._look_again)
        if seconds:
            QTimer.singleShot(_FIRST_LOOK_MS, self, self._look_again)

    def open_page(self) -> None:
        self.page.show()
        self.page.activateWindow()
        if not self._waiting:
            self._run(lambda: None)

    def refresh(self) -> None:
        def work() -> None:
            library = self._services.library
            for collection in SHOWN if library.is_writable else ():
                library.refresh(collection, self._watcher)

        self._run(work)

    def stop(self) -> None:
        self._pause()
        self._lane.stop()

    def _look_again(self) -> None:
        if not self._waiting and not self._stop.is_set():
            self.refresh()

    def _add(self, collection: Collection, root: str) -> None:
        self._run(lambda: self._services.library.index(collection, [root], watcher=self._watcher))

    def _remove(self, collection: Collection, root: str) -> None:
        self._run(lambda: self._services.library.forget(collection, root, self._watcher))

    def _pause(self) -> None:
        """Until the user asks for something: the watch must not take up what was just stopped."""
        self._stop.set()
        self._watching.stop()

    def _run(self, work: Callable[[], object]) -> None:
        if not self._waiting:
            self._stop.clear()
        self._waiting += 1
        if self._watching.interval():
            self._watching.start()
        self._lane.run(work, lambda _: self._report(""), self._report)

    def _report(self, failure: str) -> None:
        def holdings() -> dict[Collection, Holdings]:
            return {each: self._services.library.holdings(each) for each in SHOWN}

        self._waiting -= 1
        self._lane.run(holdings, partial(self.page.show_holdings, failure), self.page.show_failure)

    def _tell(self, progress: Progress) -> None:
        if not progress.done or time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            self._progressed.emit(progress)
