"""Turns text into an embedder's token ids, here or in a process of its own.

Loading a multilingual tokenizer holds Python's lock for over a second, which would freeze a window.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from unicos_assistant.domain.errors import CouldNotLookError

_MOST_TOKENS = 288
Tokenize = Callable[[str], list[int]]


def load_tokenizer(path: Path) -> Tokenize:
    from tokenizers import Tokenizer  # noqa: PLC0415 - an index that is up to date does without

    tokenizer = Tokenizer.from_buffer(path.read_bytes())
    tokenizer.enable_truncation(_MOST_TOKENS)
    tokenizer.no_padding()
    return lambda text: list(tokenizer.encode(text).ids)


class TokenizerProcess:
    """Any thread may call it. The process ends with this one, and is started again if it dies."""

    def __init__(self, path: Path) -> None:
        self._path, self._turn = path, threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def __call__(self, text: str) -> list[int]:
        with self._turn:
            if not self._process or self._process.poll() is not None:
                command = [sys.executable, "-P", "-m", __name__, str(self._path)]
                pipe = subprocess.PIPE
                self._process = subprocess.Popen(  # noqa: S603
                    command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                )
            try:
                return _exchange(self._process, text)
            except (OSError, ValueError) as error:
                raise CouldNotLookError(
                    f"{self._path}: its process died; run `models verify`"
                ) from error


def _exchange(process: subprocess.Popen[bytes], text: str) -> list[int]:
    if not (process.stdin and process.stdout):
        raise ValueError
    process.stdin.write(json.dumps(text).encode() + b"\n")
    process.stdin.flush()
    return list(json.loads(process.stdout.readline()))


if __name__ == "__main__":
    tokenize = load_tokenizer(Path(sys.argv[1]))
    for line in sys.stdin:
        sys.stdout.write(json.dumps(tokenize(json.loads(line))) + "\n")
        sys.stdout.flush()
