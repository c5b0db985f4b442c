"""Stores and searches the passages' vectors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import faiss


class VectorStore(Protocol):
    """A store of vectors. Each version of an index gets a new one, filled once and then only read."""

    def populate(self, ids: Sequence[int], vectors: NDArray[np.float16]) -> None: ...

    def search(
        self, vector: NDArray[np.float32], count: int, among: Sequence[int] | None
    ) -> list[int]:
        """Returns the ids with the largest inner products, from those `among` if they are given."""

    def clear(self) -> None: ...


_BATCH = 10_000


class FaissStore:
    """Searches exactly, at half precision. Python opens the file, as FAISS cannot open every path."""

    def __init__(self, path: Path) -> None:
        self._path = path.with_suffix(".faiss")

    def populate(self, ids: Sequence[int], vectors: NDArray[np.float16]) -> None:
        import faiss  # noqa: PLC0415 - keyword search does without

        flat = faiss.IndexScalarQuantizer(
            vectors.shape[1], faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_INNER_PRODUCT
        )
        index = faiss.IndexIDMap(flat)
        for start in range(0, len(ids), _BATCH):
            batch = slice(start, start + _BATCH)
            index.add_with_ids(vectors[batch].astype(np.float32), np.array(ids[batch], np.int64))
        with self._path.open("wb") as file:
            faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))

    def search(
        self, vector: NDArray[np.float32], count: int, among: Sequence[int] | None
    ) -> list[int]:
        import faiss  # noqa: PLC0415

        faiss.omp_set_num_threads(1)  # Idle OpenMP threads spin, and one query uses only one.
        chosen = None if among is None else faiss.IDSelectorBatch(np.array(among, np.int64))
        options = faiss.SearchParameters(sel=chosen)
        _, ids = self._index.search(vector[None], count, params=options)
        return [int(each) for each in ids[0] if each >= 0]

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)

    @cached_property
    def _index(self) -> "faiss.Index":
        import faiss  # noqa: PLC0415

        with self._path.open("rb") as file:
            return faiss.read_index(faiss.PyCallbackIOReader(file.read))
