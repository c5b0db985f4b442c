"""The program that runs the model in a child process. It is set up with a `ModelSource`."""

import os
from collections.abc import Iterator

from unicos_assistant.adapters.child_process import Fields, serve
from unicos_assistant.adapters.inference.chat.calls import Call, ModelSource
from unicos_assistant.adapters.inference.chat.engines import open_engine

_NICENESS = 10
_SPINS = 300
"""By default OpenMP's threads spin for milliseconds as they wait for each other, hundreds of times a
token. With one of their cores busy elsewhere, that all but stops the model."""


class _ChatHandler:
    def __init__(self, setup: Fields) -> None:
        self._engine = open_engine(ModelSource(**setup))

    def stream(self, request: Fields) -> Iterator[str]:
        return self._engine.stream(Call(**request))

    def summary(self) -> Fields:
        return {"usage": self._engine.usage(), "was_cut": self._engine.was_cut}


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # The HMI and the exact answers come first.
    os.environ.setdefault("GOMP_SPINCOUNT", str(_SPINS))
    serve(_ChatHandler)


if __name__ == "__main__":
    main()
