"""The one protocol for work in a child process, which the chat model and the tokenizer both use.

Each side writes lines of JSON. The parent's first line sets the child up. Each further line is a
request, or `null` to cancel the last one. The child answers a request with any number of `part`
events, and then with one `end` or `error`.
"""

import json
import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

Fields: TypeAlias = dict[str, Any]

_MAX_ERROR_CHARACTERS = 300


class ChildEvent(NamedTuple):
    """One line from the child, or the news that it has died."""

    kind: Literal["part", "end", "error", "died"]
    value: Any
    """The part of the reply, the handler's summary, the error's text or the exit status."""


class RequestHandler(Protocol):
    """Does the child's work."""

    def stream(self, request: Fields) -> Iterator[object]:
        """Yields the parts of the reply. A request can be cancelled only between two parts."""

    def summary(self) -> Fields:
        """Describes the last reply as a whole."""


class ChildProcess:
    """The parent's side. `module` is run as a program, and must call `serve`.

    The child ends by itself when the parent does.
    """

    def __init__(self, module: str, setup: Fields) -> None:
        self._process = subprocess.Popen(  # noqa: S603
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.pid = self._process.pid
        self._events: queue.SimpleQueue[ChildEvent] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, name="child process", daemon=True)
        self._reader.start()
        self.send(setup)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: Fields | None) -> None:
        """Sends a request. If the child is dead, `receive` says so."""
        with suppress(OSError, ValueError):
            if pipe := self._process.stdin:
                pipe.write(json.dumps(request).encode() + b"\n")
                pipe.flush()

    def receive(self, timeout: float | None = None) -> ChildEvent | None:
        """Returns the next event, or None if there is none within the timeout."""
        try:
            return self._events.get(timeout=timeout)
        except queue.Empty:
            return None

    def cancel(self, timeout: float) -> bool:
        """Cancels the request under way, and returns whether the child is ready for another in time."""
        self.send(None)
        end = time.monotonic() + timeout
        while (left := end - time.monotonic()) > 0 and (event := self.receive(left)):
            if event.kind != "part":
                return event.kind != "died"
        return False

    def kill(self) -> None:
        """Ends the child, and closes its pipes."""
        self._process.kill()
        # The garbage collector may call this on any thread, the reader's too.
        if threading.current_thread() is not self._reader:
            self._reader.join()
        with suppress(OSError):
            if self._process.stdin:
                self._process.stdin.close()

    def _read(self) -> None:
        if pipe := self._process.stdout:
            with pipe, suppress(ValueError, TypeError):
                for line in pipe:
                    self._events.put(ChildEvent(*json.loads(line)))
        self._process.kill()
        self._events.put(ChildEvent("died", self._process.wait()))


def serve(open_handler: Callable[[Fields], RequestHandler]) -> None:
    """Runs the child's side until the parent goes. The handler is opened for the first request."""
    # Libraries print, and must not do so into the replies.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def reply(event: ChildEvent) -> None:
        replies.write(json.dumps(event) + "\n")
        replies.flush()

    setup = json.loads(sys.stdin.readline())
    requests: queue.SimpleQueue[tuple[Fields, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    handler: RequestHandler | None = None
    while True:
        request, cancelled = requests.get()
        try:
            handler = handler or open_handler(setup)
            for part in handler.stream(request):
                if cancelled.is_set():
                    break
                reply(ChildEvent("part", part))
            reply(ChildEvent("end", handler.summary()))
        except Exception as error:  # noqa: BLE001 - whatever it is, the parent must hear of it
            first_line = str(error).split("\n")[0][:_MAX_ERROR_CHARACTERS]
            reply(ChildEvent("error", first_line or type(error).__name__))


def _listen(requests: queue.SimpleQueue[tuple[Fields, threading.Event]]) -> None:
    cancelled = threading.Event()
    for line in sys.stdin:
        if (request := json.loads(line)) is None:
            cancelled.set()
        else:
            cancelled = threading.Event()
            requests.put((request, cancelled))
    os._exit(0)  # The parent is gone, and the main thread may be deep in native code.
