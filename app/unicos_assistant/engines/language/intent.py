"""A linear classifier of questions, over their wording and, where an embedder is at hand, their meaning."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.domain.dialogue import Route
from unicos_assistant.engines.language.cues import features
from unicos_assistant.engines.language.spelling import Speller

FOLLOW_UP = "follow_up"
LABELS = (*Route, FOLLOW_UP)
_SURE = 0.98

Floats = NDArray[np.float32]


class Intents:
    """`embed` gives the multilingual embedder's vector, or None if that is not installed."""

    def __init__(self, weights: Path, embed: Callable[[str], Floats | None]) -> None:
        with np.load(weights, allow_pickle=False) as arrays:
            self._rows = {name: row for row, name in enumerate(arrays["features"].tolist())}
            self._alone, self._joint, self._meaning = (
                arrays[name].astype(np.float32) for name in ("alone", "joint", "meaning")
            )
            known = {name[2:] for name in self._rows if name.startswith("w ")}
            self.speller = Speller(arrays["common"].tolist(), known)
        self._embed = embed

    def of(self, text: str) -> Mapping[str, float]:
        """Each label's probability. Most questions need no embedder, which takes a second to load."""
        shares = self.by_wording(text)
        if max(shares.values()) < _SURE and (vector := self._embed(text)) is not None:
            return _labelled(self._joint[self._rows_of(text)].sum(axis=0) + vector @ self._meaning)
        return shares

    def by_wording(self, text: str) -> Mapping[str, float]:
        return _labelled(self._alone[self._rows_of(text)].sum(axis=0))

    def _rows_of(self, text: str) -> list[int]:
        return sorted(self._rows[each] for each in features(text) if each in self._rows)


def _labelled(scores: Floats) -> dict[str, float]:
    return dict(zip(LABELS, softmax(scores).tolist(), strict=True))


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares
