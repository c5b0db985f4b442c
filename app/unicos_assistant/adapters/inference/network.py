"""Runs one of the product's own ONNX networks."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # The console belongs to the HMI: no busy waiting, and no memory kept after a large input.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    try:
        weights = path.read_bytes()
    except OSError as error:
        raise BadInputError(
            msg("{path}: {reason}; install the assistant again", path=path, reason=os_reason(error))
        ) from error
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


class Network:
    """A network that takes a batch of pictures. Any thread may call it."""

    def __init__(self, path: Path, threads: int) -> None:
        self._session = open_session(path, threads)

    def __call__(self, pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
        scores: NDArray[np.float32] = self._session.run(None, {"pictures": pictures})[0]
        return scores
