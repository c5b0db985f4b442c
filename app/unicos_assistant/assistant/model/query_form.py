"""The form that a language model fills in for a question whose wording was unclear.

Every field is a choice. Devices and quantities are chosen from the question's own words, so the model
cannot bring in a name or a number.
"""

import re
from collections.abc import Sequence
from typing import Any, Self

from pydantic import model_validator

from unicos_assistant.assistant.model.schemas import Schema, array_of, object_of, one_of
from unicos_assistant.capabilities.capability import Intent
from unicos_assistant.capabilities.registry import INTENTS
from unicos_assistant.domain.query import Link, Operator, Rank, State, StateTest
from unicos_assistant.domain.schema import StrictModel

NO_INTENT = "none"
MAX_QUESTION_WORDS = 40

_MAX_PHRASE_WORDS, _MAX_QUANTITY_WORDS = 4, 2
_MAX_DEVICES, _MAX_STATES, _MAX_QUANTITIES = 3, 2, 2
_NEGATION = "not "
_WORD = re.compile(r"(?:(?<!\w)-(?=\d))?[\w°%]+(?:(?:[-:./]|(?<=\d),(?=\d))[\w°%]+)*")
_BREAKS_A_GRAMMAR = re.compile(r'["\\\x00-\x1f\U00010000-\U0010ffff]')
"""WORKAROUND: llama-cpp-python escapes these characters wrongly when it turns a schema into a grammar."""
_STARTS_WITH_A_NUMBER = re.compile(r"-?\d")


class FilledComparison(StrictModel):
    operator: Operator
    quantities: tuple[str, ...]
    """With none, the last of the devices is what the others are compared with."""

    @model_validator(mode="after")
    def _check_the_number_of_quantities(self) -> Self:
        if len(self.quantities) not in ((2,) if self.operator is Operator.BETWEEN else (0, 1)):
            raise ValueError("the operator takes another number of quantities")
        return self


class FilledForm(StrictModel):
    intent: str
    devices: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    comparison: FilledComparison | None = None
    rank: Rank | None = None
    link: Link | None = None

    def state_tests(self) -> tuple[StateTest, ...]:
        return tuple(
            StateTest(State(each.removeprefix(_NEGATION)), each.startswith(_NEGATION))
            for each in dict.fromkeys(self.states)
        )


def offered_intents() -> list[Intent]:
    """Returns the intents that a model may choose.

    Orders, calls, entries and procedures all take the text itself, so none of them is among these. The
    unsupported kinds are, so that a question about the past need not be taken for one about the present.
    """
    return [
        each for each in INTENTS.values() if each.is_typed and not (each.takes_text or each.flag)
    ]


class QueryForm:
    """The form for one question."""

    def __init__(self, question: str) -> None:
        self.question = question
        words = list(_WORD.finditer(question))
        self._intents = [*(each.name for each in offered_intents()), NO_INTENT]
        self._states = [*map(str, State), *(_NEGATION + each for each in State)]
        self._phrases = _phrases(question, words, _MAX_PHRASE_WORDS)
        self.can_be_offered = bool(self._phrases) and len(words) <= MAX_QUESTION_WORDS
        self._quantities = [
            each
            for each in _phrases(question, words, _MAX_QUANTITY_WORDS)
            if _STARTS_WITH_A_NUMBER.match(each)
        ]

    @staticmethod
    def instructions() -> str:
        intents = "\n".join(f"{each.name}: {each.title}" for each in offered_intents())
        return (
            "Fill in a JSON form for a plant operator's question. Do not answer it.\n"
            f'"intent" is the kind of question, or "{NO_INTENT}" if none fits:\n{intents}\n'
            '"devices" lists the names or the words for the devices asked about, copied exactly.\n'
            f'"states" lists the states asked about, each with "{_NEGATION}" before it if it is '
            f"denied: {', '.join(State)}.\n"
            f'"comparison" has an "operator" ({", ".join(Operator)}) and "quantities", copied with '
            "their units.\n"
            f'"rank" is one of: {", ".join(Rank)}. "link" is one of: {", ".join(Link)}.\n'
            "Leave empty or null whatever the question does not say. For “is the big fan turning”:\n"
            '{"intent": "check", "devices": ["big fan"], "states": ["on"], "comparison": null, '
            '"rank": null, "link": null}'
        )

    def schema(self) -> Schema:
        quantities: Schema = {"const": []}
        if self._quantities:
            quantities = array_of(one_of(self._quantities), _MAX_QUANTITIES)
        comparison = object_of({"operator": one_of(Operator), "quantities": quantities})
        return object_of(
            {
                "intent": one_of(self._intents),
                "devices": array_of(one_of(self._phrases), _MAX_DEVICES),
                "states": array_of(one_of(self._states), _MAX_STATES),
                "comparison": {"anyOf": [{"type": "null"}, comparison]},
                "rank": one_of([None, *Rank]),
                "link": one_of([None, *Link]),
            }
        )

    def checked(self, fields: dict[str, Any]) -> FilledForm:
        """Raises `ValueError` for what the schema forbids, since not every model obeys one."""
        filled = FilledForm.model_validate(fields)
        for chosen, offered in (
            ([filled.intent], self._intents),
            (filled.devices, self._phrases),
            (filled.states, self._states),
            (filled.comparison.quantities if filled.comparison else (), self._quantities),
        ):
            if not set(chosen) <= set(offered):
                raise ValueError("the form holds a value that was not offered")
        return filled


def _phrases(text: str, words: Sequence[re.Match[str]], max_words: int) -> list[str]:
    """Returns every run of up to `max_words` neighbouring words, as it stands in the text."""
    runs = (
        text[first.start() : last.end()]
        for index, first in enumerate(words)
        for last in words[index : index + max_words]
    )
    return [each for each in dict.fromkeys(runs) if not _BREAKS_A_GRAMMAR.search(each)]
