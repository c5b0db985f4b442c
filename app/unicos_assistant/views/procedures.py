"""A procedure's tree, as words and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from unicos_assistant.domain.procedures import CLEAN_UP
from unicos_assistant.domain.runs import Mark, Plan, Progress, Stage

CLEAN_UP_HEADING = "Clean-up, after a failure or an abort"


class Row(NamedTuple):
    depth: int
    words: str
    detail: str = ""
    stage: Stage | None = None


def rows_of(answer: Plan | Progress) -> Iterator[Row]:
    for place, words, is_manual in answer.outline:
        if place == (*CLEAN_UP, 0):
            yield Row(0, CLEAN_UP_HEADING)
        depth, said = len(place) - 2 + place[0], f"You: {words}" if is_manual else words
        if isinstance(answer, Plan):
            yield Row(depth, said, (answer.present or {}).get(place, ""))
        else:
            stage, detail = answer.marks.get(place, Mark(Stage.NOT_DONE))
            yield Row(depth, said, detail, stage)


def tree_lines(answer: Plan | Progress) -> Iterator[str]:
    if isinstance(answer, Plan) and answer.procedure.description:
        yield answer.procedure.description
    yield ""
    for depth, words, detail, stage in rows_of(answer):
        line = f"[{stage}] {words}" if stage else words
        yield "   " * (depth + 1) + (f"{line} ({detail})" if detail else line)
    if isinstance(answer, Plan):
        yield from (f"Cannot run: {each}" for each in answer.obstacles)
        if answer.present is not None and not answer.obstacles:
            yield f"Its code is {answer.code}."


def tree_fields(answer: Plan | Progress) -> dict[str, Any]:
    fields: dict[str, Any] = {"outline": [each._asdict() for each in rows_of(answer)]}
    if isinstance(answer, Progress):
        return fields | {"succeeded": answer.has_succeeded, "writes": answer.writes}
    return fields | {
        "procedure": answer.procedure.model_dump(mode="json"),
        "obstacles": list(answer.obstacles),
        "code": answer.code if answer.present is not None else None,
    }
