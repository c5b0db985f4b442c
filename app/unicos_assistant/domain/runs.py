"""A procedure as it is shown: drafted, rehearsed, running or over."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.procedures import Procedure, StepPath


class Stage(StrEnum):
    NOT_DONE = "not done"
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    """Begun, and left part of the way."""
    FAILED = "failed"


class Mark(NamedTuple):
    stage: Stage
    detail: str = ""


class Outline(NamedTuple):
    """One line of the tree."""

    place: StepPath
    words: str
    is_manual: bool = False
    """The operator does it, on the UNICOS panel."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan(Answer):
    """Nothing has been done."""

    kind = "Plan"

    procedure: Procedure
    outline: tuple[Outline, ...]
    code: str
    """Of this exact procedure on these exact channels. Confirming means giving it back."""
    obstacles: tuple[str, ...] = ()
    """Why it could not run as it is."""
    present: Mapping[StepPath, str] | None = None
    """After a dry run, what each step's channel reads now."""
    rests_on_recording: bool = False
    """The dry run read its UNICOS devices from a plant file, whose values never change."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Progress(Answer):
    kind = "Progress"

    outline: tuple[Outline, ...]
    marks: Mapping[StepPath, Mark] = field(default_factory=dict)
    writes: int = 0
    """Those that were sent, answered or not."""
    is_over: bool = False
    has_succeeded: bool = False
    is_paused: bool = False
