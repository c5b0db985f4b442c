"""Renders an answer as plain text, for the terminal and the clipboard."""

from collections.abc import Iterator

from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Reply, Route
from unicos_assistant.views.language import in_language
from unicos_assistant.views.replies import closing_lines
from unicos_assistant.views.text_blocks import TextRenderer


def as_text(answer: Answer) -> str:
    """Returns the conclusion, the advice, the source and the details, in the answer's language."""
    if isinstance(answer, Reply):
        return "\n\n".join(filter(None, _reply_paragraphs(answer)))
    return _with_details(answer, [answer.conclusion, answer.advice, answer.origin.description])


def _reply_paragraphs(reply: Reply) -> Iterator[str]:
    for place, part in enumerate(reply.parts):
        if place == 0 and reply.route is Route.OFF_TOPIC:
            # It rests on no evidence, so there is no source to name.
            yield _with_details(part, [part.conclusion, part.advice])
        else:
            yield as_text(part)
    if reply.drafted:
        yield as_text(reply.drafted)
    yield "\n".join(closing_lines(reply))


def _with_details(answer: Answer, opening: list[str]) -> str:
    details = TextRenderer(answer.language).lines(answer.details())
    return "\n".join([*filter(None, in_language(opening, answer.language)), *details])
