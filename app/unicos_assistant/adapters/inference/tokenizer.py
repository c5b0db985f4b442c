"""Turns text into an embedder's token ids, here or in a process of its own.

Loading a multilingual tokenizer holds Python's lock for over a second, which would freeze a window.
"""

import threading
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path

from unicos_assistant.adapters.child_process import ChildProcess, Fields, serve
from unicos_assistant.domain.errors import CouldNotLookError
from unicos_assistant.domain.text import msg

_MAX_TOKENS = 288
Tokenize = Callable[[str], list[int]]


def load_tokenizer(path: Path) -> Tokenize:
    """Loads a tokenizer into this process."""
    from tokenizers import Tokenizer  # noqa: PLC0415 - an index that is up to date does without

    tokenizer = Tokenizer.from_buffer(path.read_bytes())
    tokenizer.enable_truncation(_MAX_TOKENS)
    tokenizer.no_padding()
    return lambda text: list(tokenizer.encode(text).ids)


class TokenizerProcess:
    """A tokenizer in a child process, which is started again if it dies. Any thread may call it."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self._child: ChildProcess | None = None

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def __call__(self, text: str) -> list[int]:
        with self._lock:
            if not (self._child and self._child.is_alive):
                self._child = ChildProcess(__name__, {"path": str(self._path)})
                weakref.finalize(self, self._child.kill)
            self._child.send({"text": text})
            ids: list[int] = []
            while (event := self._child.receive()) and event.kind == "part":
                ids += event.value
        if not event or event.kind != "end":
            raise CouldNotLookError(
                msg("{path}: its process died; run `models verify`", path=self._path)
            )
        return ids


class _TokenizerHandler:
    def __init__(self, setup: Fields) -> None:
        self._tokenize = load_tokenizer(Path(setup["path"]))

    def stream(self, request: Fields) -> Iterator[list[int]]:
        yield self._tokenize(request["text"])

    def summary(self) -> Fields:
        return {}


if __name__ == "__main__":
    serve(_TokenizerHandler)
