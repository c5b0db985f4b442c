"""Starts, feeds and if need be kills the model's process."""

import json
import queue
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from unicos_assistant.adapters.inference.chat.calls import Call, ModelSource
from unicos_assistant.domain.errors import CouldNotLookError, StoppedError

_GLANCE_SECONDS, _GRACE_SECONDS = 0.03, 0.25
_MOST_CHARACTERS_A_TOKEN = 12
_MOST_DEATHS, _REST_SECONDS = 3, 300


@dataclass
class CancelToken:
    """The time that one question's calls have, the means to stop them, and what they used."""

    seconds: float
    stop: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)
    usage: dict[str, int] = field(default_factory=dict)
    """Of the last call: tokens `read` (those in the cache are not) and `written`."""
    was_cut: bool = False
    """The last reply reached its limit of length, so its end is missing."""

    def check(self) -> None:
        if self.stop.is_set():
            raise StoppedError("The model was stopped.")
        if time.monotonic() - self.started > self.seconds:
            raise StoppedError(f"The model did not finish within {self.seconds:g} s.")


class _Child:
    def __init__(self, source: ModelSource) -> None:
        self.process = subprocess.Popen(  # noqa: S603
            [sys.executable, "-P", "-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.lines: queue.Queue[dict[str, Any]] = queue.Queue()
        self._reader = threading.Thread(target=self._read, name="model", daemon=True)
        self._reader.start()
        self.send(asdict(source))

    def send(self, fields: dict[str, Any] | None) -> None:
        with suppress(OSError, ValueError):  # Its death is reported by the reader.
            if pipe := self.process.stdin:
                pipe.write(json.dumps(fields).encode() + b"\n")
                pipe.flush()

    def kill(self) -> None:
        self.process.kill()
        self._reader.join()
        with suppress(OSError):
            self.process.__exit__(None, None, None)
        self.process.wait()

    def _read(self) -> None:
        with suppress(ValueError):
            for line in self.process.stdout or ():
                self.lines.put(json.loads(line))
        self.process.kill()
        is_illegal = self.process.wait() == -signal.SIGILL
        cause = ""
        if is_illegal:
            cause = ": this processor lacks an instruction that llama.cpp was built for"
        self.lines.put({"error": f"its process died{cause}", "is_dead": True})


class ModelProcess:
    """Serves one call at a time, from any thread. The child starts when it is first needed."""

    def __init__(self, source: ModelSource) -> None:
        self.source = source
        self._turn = threading.Lock()
        self._child: _Child | None = None
        self._deaths = deque[float](maxlen=_MOST_DEATHS)

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def stream(self, call: Call, cancel_token: CancelToken) -> Generator[str, None, None]:
        """Raises `StoppedError` or `CouldNotLookError`. Whoever leaves it early must close it."""
        cancel_token.check()
        while not self._turn.acquire(timeout=_GLANCE_SECONDS):
            cancel_token.check()
        try:
            if self._child and self._child.process.poll() is not None:
                self.close()
            if (
                len(self._deaths) == _MOST_DEATHS
                and time.monotonic() - self._deaths[0] < _REST_SECONDS
            ):
                raise CouldNotLookError(
                    "The model keeps dying, so it rests for some minutes. Run `doctor`."
                )
            self._child = self._child or _Child(self.source)
            yield from self._converse(self._child, call, cancel_token)
        finally:
            self._turn.release()

    def complete(self, call: Call, cancel_token: CancelToken) -> str:
        return "".join(self.stream(call, cancel_token))

    def close(self) -> None:
        child, self._child = self._child, None
        if child:
            child.kill()

    def _converse(self, child: _Child, call: Call, cancel_token: CancelToken) -> Iterator[str]:
        child.send(asdict(call))
        line: dict[str, Any] = {"text": ""}
        room = call.most_tokens * _MOST_CHARACTERS_A_TOKEN
        try:
            while "text" in line and room > 0:
                if text := line["text"][:room]:
                    room -= len(text)
                    yield text
                cancel_token.check()
                try:
                    line = child.lines.get(timeout=_GLANCE_SECONDS)
                except queue.Empty:
                    line = {"text": ""}
        finally:
            if "is_dead" in line or ("text" in line and not self._has_stopped(child)):
                self.close()
        if "is_dead" in line:
            self._deaths.append(time.monotonic())
        if "error" in line:
            raise CouldNotLookError(f"The model failed: {line['error']}.")
        self._deaths.clear()
        cancel_token.usage, cancel_token.was_cut = line.get("usage", {}), line.get("was_cut", True)

    @staticmethod
    def _has_stopped(child: _Child) -> bool:
        """It looks up only between tokens, so not while it reads a long prompt or hangs."""
        child.send(None)
        end = time.monotonic() + _GRACE_SECONDS
        with suppress(queue.Empty):
            while (left := end - time.monotonic()) > 0:
                if "text" not in (line := child.lines.get(timeout=left)):
                    return "is_dead" not in line
        return False
