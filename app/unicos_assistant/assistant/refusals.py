"""The answers to a question that could not be understood or carried out, with what to ask instead."""

from collections.abc import Sequence

from unicos_assistant.assistant.understanding.interpretation import Interpretation
from unicos_assistant.capabilities.examples import suggestions
from unicos_assistant.domain.answer import Answer, remark
from unicos_assistant.domain.blocks import Choices
from unicos_assistant.domain.errors import AssistantError, UnclearNameError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import listed
from unicos_assistant.services.assembly import Services

_MAX_CHOICES = 8


def unclear_wording(services: Services, found: Interpretation) -> Answer:
    examples = [example for intent in found.alternatives for example in intent.examples[:2]]
    return remark(
        msg("I am not sure what you are asking, so I have not answered."),
        Outcome.UNCLEAR,
        blocks=suggestions(services, found.query, examples),
    )


def unclear(services: Services, found: Interpretation, error: AssistantError) -> Answer:
    """Offers the question again with each device that may have been meant."""
    if not (isinstance(error, UnclearNameError) and error.candidates):
        return remark(
            str(error),
            Outcome.UNCLEAR,
            blocks=suggestions(services, found.query, found.intent.examples),
        )
    text = found.query.text
    questions = tuple(
        text.replace(error.typed, name, 1) if error.typed and error.typed in text else name
        for name in error.candidates[:_MAX_CHOICES]
    )
    return remark(str(error), Outcome.UNCLEAR, blocks=(Choices(msg("Did you mean"), questions),))


def failure(error: AssistantError) -> Answer:
    return remark(str(error), Outcome.UNKNOWN, could_not_look=True)


def too_many(questions: Sequence[str]) -> Answer:
    quoted = [msg("“{words}”", words=each) for each in questions]
    return remark(
        msg(
            "That is too many questions at once. Not answered: {questions}.",
            questions=listed(quoted),
        ),
        Outcome.UNSUPPORTED,
        blocks=(Choices(msg("You can ask"), tuple(questions[:_MAX_CHOICES])),),
    )
