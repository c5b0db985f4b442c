"""Lets any LangChain vector store hold the library's vectors."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


class LangChainStore:
    """Adapts a LangChain store. `make` takes an `Embeddings` and returns an empty store.

    The store is filled from a plain file when it is first searched, so it need not keep anything itself.
    Its texts are the passages' numbers; their words stay in the library.
    """

    def __init__(self, path: Path, make: Callable[[Any], Any]) -> None:
        self._path, self._make = path.with_suffix(".npz"), make

    def populate(self, ids: Sequence[int], vectors: NDArray[np.float16]) -> None:
        np.savez(self._path, ids=ids, vectors=vectors)

    def search(
        self, vector: NDArray[np.float32], count: int, among: Sequence[int] | None
    ) -> list[int]:
        store, size = self._filled
        # Stores do not agree on how to filter, so a narrowed search ranks everything.
        found = store.similarity_search_by_vector(
            vector.tolist(), k=size if among is not None else min(count, size)
        )
        ids, allowed = (int(each.page_content) for each in found), set(among or ())
        return [each for each in ids if among is None or each in allowed][:count]

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    @cached_property
    def _filled(self) -> tuple[Any, int]:
        from langchain_core.embeddings import Embeddings  # noqa: PLC0415

        with np.load(self._path) as saved:
            known = dict(zip(map(str, saved["ids"]), saved["vectors"], strict=True))

        class SavedEmbeddings(Embeddings):
            def embed_documents(self, texts: list[str]) -> list[list[float]]:
                return [self.embed_query(each) for each in texts]

            def embed_query(self, text: str) -> list[float]:
                return list(map(float, known[text]))

        store = self._make(SavedEmbeddings())
        store.add_texts(list(known))
        return store, len(known)
