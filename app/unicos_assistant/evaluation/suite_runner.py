"""Asks a suite's questions about its plant file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from unicos_assistant.adapters.config.loading import load_settings
from unicos_assistant.adapters.config.settings import (
    KnowledgeSettings,
    MattermostSettings,
    PlantSettings,
    Settings,
)
from unicos_assistant.assistant.assistant import Assistant
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.domain.outcome import Outcome, Result
from unicos_assistant.evaluation.grading import Grade, grade
from unicos_assistant.evaluation.suites import Question, Suite
from unicos_assistant.services.assembly import Services


@dataclass(frozen=True, kw_only=True)
class GradedAnswer:
    """What the assistant said to one of a suite's questions."""

    question: Question
    grade: Grade
    outcome: Outcome
    result: Result
    understood: str
    conclusion: str
    seconds: float


class SuiteRunner:
    """Asks each question in a conversation of its own."""

    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant

    def run(self, question: Question) -> GradedAnswer:
        conversation = Conversation()
        for earlier in question.before:
            self._assistant.answer(earlier, conversation)
        reply = self._assistant.answer(question.question, conversation)
        return GradedAnswer(
            question=question,
            grade=grade(question, reply.outcome, reply.result),
            outcome=reply.outcome,
            result=reply.result,
            understood=reply.understood,
            conclusion=reply.conclusion,
            seconds=reply.seconds,
        )


@contextmanager
def suite_runner(suite: Suite) -> Iterator[SuiteRunner]:
    """Opens a suite's plant. A plant file that cannot be read raises, rather than scoring as declined."""
    with TemporaryDirectory() as folder, Assistant(_services(suite, Path(folder))) as assistant:
        assistant.services.status.overview()
        assistant.warm_up()
        yield SuiteRunner(assistant)


def _services(suite: Suite, folder: Path) -> Services:
    """The site's plant, manuals and records are no part of a suite, so only its models are used."""
    site = load_settings()
    settings = Settings(
        records=folder,
        code_index=folder / "code.sqlite",
        threads=site.threads,
        certificate=site.certificate,
        plant=PlantSettings(sources=(str(suite.plant),)),
        knowledge=KnowledgeSettings(index=folder / "library"),
        mattermost=MattermostSettings(enabled=False),
        model=site.model,
    )
    # As for the demo, the site's locks would put its own plant in the place of this one.
    return Services(settings, is_fallback=True)
