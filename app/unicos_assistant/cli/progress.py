"""Shows the progress of long work in a terminal, and lets Ctrl+C stop it cleanly."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from unicos_assistant.cli.interrupts import on_interrupt
from unicos_assistant.domain.knowledge import IndexObserver


@contextmanager
def watched() -> Iterator[IndexObserver]:
    """Gives a watcher whose reports draw a progress bar, if standard error is a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    stop = threading.Event()
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    task = bar.add_task("", total=None)

    def report(progress: tuple[str, int, int]) -> None:
        step, done, total = progress
        if sys.stderr.isatty():
            bar.start()
            bar.update(task, description=step, completed=done, total=total or None)

    with on_interrupt(stop.set):
        try:
            yield IndexObserver(report, stop)
        finally:
            if bar.live.is_started:
                bar.stop()
