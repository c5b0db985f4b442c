"""Reads suites. A suite is a folder with a plant file and questions whose answers are known."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AwareDatetime,
    StrictBool,
    StringConstraints,
    ValidationError,
    model_validator,
)

from unicos_assistant.adapters.config.locations import RESOURCES
from unicos_assistant.adapters.tables.files import read_text
from unicos_assistant.domain.errors import BadInputError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.schema import StrictModel, Word

_PLANT_FILE = "plant.json"
_QUESTIONS_FILE = "questions.jsonl"

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ExpectedResult(StrictModel):
    """The fields of `result` that a question calls for. The others are not judged."""

    yes: StrictBool | None = None
    value: StrictBool | float | None = None
    unit: str | None = None
    count: int | None = None
    seconds: float | None = None
    time: AwareDatetime | None = None
    devices: tuple[str, ...] | None = None


class Question(StrictModel):
    """One line of a suite's questions."""

    question: _Text
    before: tuple[_Text, ...] = ()
    """The earlier questions of the same conversation."""
    outcome: Word[Outcome]
    result: ExpectedResult = ExpectedResult()
    optional: tuple[str, ...] = ()
    """Devices that the answer may list or leave out."""

    @property
    def is_answerable(self) -> bool:
        return self.outcome is Outcome.ANSWERED

    @model_validator(mode="after")
    def _check_that_only_an_answer_has_a_result(self) -> Self:
        if not self.is_answerable and self.result != ExpectedResult():
            raise ValueError(f"a question whose outcome is {self.outcome} has no result")
        return self


@dataclass(frozen=True)
class Suite:
    name: str
    plant: Path
    questions: tuple[Question, ...]


def built_in_folders() -> list[Path]:
    """Returns the folders of the suites that come with the assistant."""
    found = (RESOURCES / "evaluation" / "plants").glob(f"*/{_QUESTIONS_FILE}")
    return sorted(each.parent for each in found)


def load_suite(folder: Path) -> Suite:
    """Reads a suite's questions. A mistake raises `BadInputError`, with its file and line."""
    for name in (_PLANT_FILE, _QUESTIONS_FILE):
        if not (folder / name).is_file():
            raise BadInputError(f"{folder}: not a suite, since it has no {name}")
    path = folder / _QUESTIONS_FILE
    questions = tuple(
        _parse_question(line, f"{path}, line {number}")
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip()
    )
    if not questions:
        raise BadInputError(f"{path}: holds no question")
    return Suite(folder.resolve().name, folder / _PLANT_FILE, questions)


def _parse_question(line: str, place: str) -> Question:
    try:
        return Question.model_validate_json(line)
    except ValidationError as error:
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"]))
        raise BadInputError(": ".join(filter(None, [place, field, problem["msg"]]))) from error
