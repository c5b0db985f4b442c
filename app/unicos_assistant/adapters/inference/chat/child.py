"""The model's process.

Its first line of input is a source. Each further one is a call, or `null` to stop the last.
"""

import json
import os
import queue
import sys
import threading
from itertools import takewhile

from unicos_assistant.adapters.inference.chat.calls import Call, ModelSource
from unicos_assistant.adapters.inference.chat.engines import Engine, open_engine

_NICENESS = 10
_SPINS = 300
"""By default OpenMP's threads spin for milliseconds as they wait for each other, hundreds of times a
token. With one of their cores busy elsewhere, that all but stops the model."""


def main() -> None:
    # Libraries print, and must not do so into the replies.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # The HMI and the exact answers come first.
    os.environ.setdefault("GOMP_SPINCOUNT", str(_SPINS))
    source = ModelSource(**json.loads(sys.stdin.readline()))
    calls: queue.Queue[tuple[Call, threading.Event]] = queue.Queue()
    threading.Thread(target=_listen, args=[calls], daemon=True).start()
    engine: Engine | None = None
    while True:
        call, stop = calls.get()
        try:
            engine = engine or open_engine(source)
            for text in takewhile(lambda _: not stop.is_set(), engine.stream(call)):  # noqa: B023
                replies.write(json.dumps({"text": text}) + "\n")
                replies.flush()
            last: dict[str, object] = {"usage": engine.usage(), "was_cut": engine.was_cut}
        except Exception as error:  # noqa: BLE001 - whatever it is, the parent must hear of it
            last = {"error": str(error).split("\n")[0][:300] or type(error).__name__}
        replies.write(json.dumps(last) + "\n")
        replies.flush()


def _listen(calls: queue.Queue[tuple[Call, threading.Event]]) -> None:
    stop = threading.Event()
    for line in sys.stdin:
        if fields := json.loads(line):
            stop = threading.Event()
            calls.put((Call(**fields), stop))
        else:
            stop.set()
    os._exit(0)  # The parent is gone, and the main thread may be deep in llama.cpp.


if __name__ == "__main__":
    main()
