"""A procedure as it is shown: drafted, rehearsed, running or over."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from unicos_assistant.domain.answer import Answer, Json
from unicos_assistant.domain.blocks import Block, Checklist, ChecklistItem, ItemState
from unicos_assistant.domain.procedures import CLEAN_UP, Procedure, StepPath
from unicos_assistant.domain.text import msg, msg_context


class Stage(StrEnum):
    """How far one step of a run has come."""

    NOT_DONE = "not done"
    RUNNING = "running"
    DONE = "done"
    STOPPED = "stopped"
    """It was begun, and left part of the way."""
    FAILED = "failed"


_SHOWN_STAGES = {
    None: (ItemState.LISTED, ""),
    Stage.NOT_DONE: (ItemState.PENDING, msg_context("stage", "not done")),
    Stage.RUNNING: (ItemState.RUNNING, msg_context("stage", "running")),
    Stage.DONE: (ItemState.DONE, msg_context("stage", "done")),
    Stage.STOPPED: (ItemState.STOPPED, msg_context("stage", "stopped")),
    Stage.FAILED: (ItemState.FAILED, msg_context("stage", "failed")),
}


class StepStatus(NamedTuple):
    """The stage of one step, with what was read or what went wrong."""

    stage: Stage
    detail: str = ""


class OutlineStep(NamedTuple):
    """One step of a procedure, in words."""

    place: StepPath
    words: str
    is_manual: bool = False
    """The operator does it, on the UNICOS panel."""


class StepRow(NamedTuple):
    """One line of a procedure as it is shown: a step, or the heading of the clean-up."""

    depth: int
    words: str
    detail: str = ""
    stage: Stage | None = None

    def checklist_item(self) -> ChecklistItem:
        state, status = _SHOWN_STAGES[self.stage]
        return ChecklistItem(self.words, state, status, self.detail, self.depth)


def _step_rows(outline: Sequence[OutlineStep]) -> Iterator[tuple[StepPath | None, StepRow]]:
    """Yields each row with the path of its step. The clean-up's heading has none."""
    for path, words, is_manual in outline:
        if path == (*CLEAN_UP, 0):
            yield None, StepRow(0, msg("Clean-up, after a failure or an abort"))
        # A top-level step's path has two numbers. The clean-up is indented under its heading.
        depth = len(path) - 1 if path[:1] == CLEAN_UP else len(path) - 2
        yield path, StepRow(depth, msg("You: {step}", step=words) if is_manual else words)


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan(Answer):
    """A procedure that has been drafted or rehearsed. Nothing has been done."""

    kind = "Plan"

    procedure: Procedure
    outline: tuple[OutlineStep, ...]
    code: str
    """A code for this exact procedure on these exact channels. Confirming means giving it back."""
    obstacles: tuple[str, ...] = ()
    """Why it could not run as it is."""
    present: Mapping[StepPath, str] | None = None
    """After a dry run, what each step's channel reads now."""
    rests_on_recording: bool = False
    """The dry run read its UNICOS devices from a plant file, whose values never change."""

    def rows(self) -> Iterator[StepRow]:
        for path, row in _step_rows(self.outline):
            yield row._replace(detail=self.present.get(path, "")) if path and self.present else row

    def details(self) -> Iterator[Block]:
        can_be_confirmed = self.present is not None and not self.obstacles
        yield Checklist(
            tuple(row.checklist_item() for row in self.rows()),
            introduction=self.procedure.description,
            obstacles=self.obstacles,
            confirmation=msg("Its code is {code}.", code=self.code) if can_be_confirmed else "",
        )
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "outline": [row._asdict() for row in self.rows()],
            "procedure": self.procedure.model_dump(mode="json"),
            "obstacles": list(self.obstacles),
            "code": self.code if self.present is not None else None,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Progress(Answer):
    """Says how far a run has come, or how it ended."""

    kind = "Progress"

    outline: tuple[OutlineStep, ...]
    marks: Mapping[StepPath, StepStatus] = field(default_factory=dict)
    writes: int = 0
    """The number of writes that were sent, whether or not they were acknowledged."""
    is_over: bool = False
    has_succeeded: bool = False
    is_paused: bool = False

    def rows(self) -> Iterator[StepRow]:
        for path, row in _step_rows(self.outline):
            if path is None:
                yield row
            else:
                stage, detail = self.marks.get(path, StepStatus(Stage.NOT_DONE))
                yield row._replace(detail=detail, stage=stage)

    def details(self) -> Iterator[Block]:
        items = tuple(row.checklist_item() for row in self.rows())
        yield Checklist(items, is_running=not self.is_over)
        yield from super().details()

    def json_fields(self) -> Json:
        return {
            "outline": [row._asdict() for row in self.rows()],
            "succeeded": self.has_succeeded,
            "writes": self.writes,
        }
