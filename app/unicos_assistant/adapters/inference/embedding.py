"""Turns texts into vectors of length one, whose products say how alike they are."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.adapters.inference.tokenizer import (
    Tokenize,
    TokenizerProcess,
    load_tokenizer,
)
from unicos_assistant.adapters.os_errors import os_reason
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.text import msg

if TYPE_CHECKING:
    import onnxruntime

Vectors: TypeAlias = NDArray[np.float32]

GRAPH = "encoder.onnx"


class Encoder(Protocol):
    """Turns each text into a vector of length one."""

    @property
    def identity(self) -> str:
        """Changes with the weights, so that vectors of two models are never compared."""

    def __call__(self, texts: Sequence[str]) -> Vectors: ...


@dataclass(frozen=True)
class Embedder:
    """An encoder, with what a search must know about it."""

    name: str
    encode: Encoder
    is_english_only: bool
    floor: float
    """Below this likeness, two texts are taken to be unrelated."""


class OnnxEncoder:
    """An encoder that runs on ONNX Runtime. It loads on first use, and any thread may call it."""

    def __init__(self, folder: Path, threads: int, *, has_window: bool = False) -> None:
        self._folder, self._threads = folder, threads
        self._tokenizer = TokenizerProcess if has_window else load_tokenizer

    @cached_property
    def identity(self) -> str:
        return _fingerprint([self._folder / GRAPH, self._folder / "tokenizer.json"])

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """Runs one text at a time, so that nothing is padded and a vector does not depend on its batch."""
        session, tokenize = self._loaded

        def encode(text: str) -> Vectors:
            vector: Vectors = session.run(None, {"ids": np.array([tokenize(text)])})[0][0]
            return vector / np.linalg.norm(vector)

        with ThreadPoolExecutor(self._threads, "embed") as pool:
            return np.array(list(pool.map(encode, texts)), np.float32)

    @cached_property
    def _loaded(self) -> tuple["onnxruntime.InferenceSession", Tokenize]:
        import onnxruntime  # noqa: PLC0415 - an index that is up to date does without

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            session = onnxruntime.InferenceSession(
                self._folder / GRAPH, options, providers=["CPUExecutionProvider"]
            )
            tokenizer = self._tokenizer(self._folder / "tokenizer.json")
        except Exception as error:  # Both libraries raise bare exceptions.
            raise BadInputError(
                msg("{folder}: the model is damaged; fetch it again", folder=self._folder)
            ) from error
        return session, tokenizer


class TorchEncoder:
    """An encoder for any model that sentence-transformers can load from a folder."""

    def __init__(self, folder: Path, threads: int) -> None:
        self._folder, self._threads = folder, threads

    @cached_property
    def identity(self) -> str:
        files = (each for each in self._folder.rglob("*") if each.is_file())
        return _fingerprint(sorted(each for each in files if ".cache" not in each.parts[-4:]))

    def __call__(self, texts: Sequence[str]) -> Vectors:
        vectors = self._model.encode(
            list(texts), normalize_embeddings=True, show_progress_bar=False
        )
        return np.asarray(vectors, np.float32)

    @cached_property
    def _model(self) -> Any:  # noqa: ANN401
        # `local_files_only` alone has let requests through.
        os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_PROGRESS_BARS="1")
        try:
            import torch  # noqa: PLC0415
            from sentence_transformers import SentenceTransformer  # noqa: PLC0415

            torch.set_num_threads(self._threads)
            return SentenceTransformer(
                str(self._folder),
                device="cpu",
                local_files_only=True,
                model_kwargs={"use_safetensors": True},
            )
        except ImportError as error:
            raise BadInputError(
                msg("{folder}: needs the `torch` extra installed", folder=self._folder)
            ) from error
        except (OSError, ValueError) as error:
            raise BadInputError(
                msg(
                    "{folder}: cannot be loaded: {reason}",
                    folder=self._folder,
                    reason=str(error)[:150],
                )
            ) from error


def _fingerprint(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise BadInputError(
                msg("{subject}: {reason}", subject=path, reason=os_reason(error))
            ) from error
    return digest.hexdigest()[:16]
