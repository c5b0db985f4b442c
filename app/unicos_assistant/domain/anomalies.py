"""What was unusual in the plant's history."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.times import Period

Floats: TypeAlias = NDArray[np.float64]


class Anomaly(StrEnum):
    STEP = "step"
    DRIFT = "drift"
    OUTLIER = "outlier"
    NOISE = "noise"
    OSCILLATION = "oscillation"
    FROZEN = "frozen"
    LIMIT = "limit"
    FLOOD = "flood"
    CHATTERING = "chattering"
    STANDING = "standing"


class Series(NamedTuple):
    """Each value holds until the next. Times are in seconds since 1970."""

    times: Floats
    values: Floats


@dataclass(frozen=True, eq=False)
class Finding:
    alias: str
    kind: Anomaly
    since: datetime
    what: str
    samples: int
    """In the window."""
    group: str
    """Its subsystem."""
    trend: Series
    element: str = ""
    unit: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Anomalies(Answer):
    kind = "Anomalies"

    window: Period
    findings: tuple[Finding, ...] = ()
    """By group, and within each the earliest first."""
    judged: int = 0
    unjudged: Mapping[str, str] = field(default_factory=dict)
    offenders: Mapping[str, int] = field(default_factory=dict)
    """The alarms that came in most often."""
    subjects: tuple[str, ...] = ()
    lone_trend: Series | None = None
    """If one signal was asked about and nothing was found in it."""
