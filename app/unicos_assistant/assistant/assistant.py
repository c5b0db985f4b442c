"""The one door for free text."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Self

from unicos_assistant.adapters.inference.chat.process import CancelToken
from unicos_assistant.adapters.storage.conversations import Conversations
from unicos_assistant.assistant.conversation import Conversation
from unicos_assistant.assistant.emergency import emergency_reply, unrecorded_reply
from unicos_assistant.assistant.supervisor import Supervisor
from unicos_assistant.domain.danger import is_life_at_risk
from unicos_assistant.domain.decoding import Decoding
from unicos_assistant.domain.dialogue import Flag, Focus, NoDraft, Reply, Route, Turn
from unicos_assistant.domain.errors import AssistantError, BadInputError
from unicos_assistant.domain.outcome import Outcome
from unicos_assistant.domain.runs import Plan
from unicos_assistant.domain.times import shift_at
from unicos_assistant.engines.language.plain import language_of, tags_in
from unicos_assistant.engines.search.questions import MAX_QUESTION_CHARACTERS
from unicos_assistant.engines.search.splitting import tidy
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.messages.emergency import number_alone, without_fail
from unicos_assistant.services.pictures import attached

_DANGER_PROBABILITY = 0.3
_CUT = (
    f"Only the first {MAX_QUESTION_CHARACTERS:,} characters were read, except for words of danger."
)


class Assistant:
    """`answer` is exact and quick; `elaborate` lets the model add to it. Both block, on any thread."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._supervisor = Supervisor(services)
        kept_for = timedelta(days=services.settings.assistant.audit_days)
        self._saved = Conversations(services.folder / "conversations.sqlite", kept_for)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.services.close()

    def ask(self, question: str, conversation: Conversation | None = None) -> Reply:
        return self.elaborate(self.answer(question, conversation))

    def answer(self, question: str, conversation: Conversation | None = None) -> Reply:
        """If any part of the question reports danger, this gives the emergency number and never raises."""
        conversation = conversation or Conversation()
        if not (is_life_at_risk(question) or self._sounds_like_danger(question)):
            return self._answer(question, conversation, self._routed)
        number, language = self.services.settings.escalation.emergency, conversation.focus.language
        return without_fail(
            lambda: self._answer(question, conversation, self._emergency),
            lambda problem: unrecorded_reply(question, number_alone(number, problem), language),
        )

    def _sounds_like_danger(self, question: str) -> bool:
        """The parser knows indirect descriptions of danger, which no rule foresees."""
        text = tidy(question[:MAX_QUESTION_CHARACTERS]).strip()
        with suppress(AssistantError):
            return (
                bool(text)
                and self._supervisor.reader.danger_probability(text) > _DANGER_PROBABILITY
            )
        return False

    def _answer(
        self,
        question: str,
        conversation: Conversation,
        reply_to: Callable[[str, Conversation], Reply],
    ) -> Reply:
        start = time.monotonic()
        # Secrets are removed before the cut, which could part a password from the words that mark it.
        text = self.services.audit.scrubbed(tidy(question[: 2 * MAX_QUESTION_CHARACTERS]))
        reply = reply_to(text[:MAX_QUESTION_CHARACTERS].strip(), conversation)
        reply = replace(reply, seconds=time.monotonic() - start)
        conversation.focus = reply.focus
        warnings = [_CUT] if len(question) > MAX_QUESTION_CHARACTERS else []
        warnings.append(self.services.audit.record_reply(reply))
        if conversation.name:
            turn = Turn(datetime.now().astimezone(), reply.question, reply.conclusion, reply.focus)
            try:
                self._saved.add(conversation.name, turn)
            except AssistantError as error:
                warnings.append(f"The conversation could not be saved: {error}.")
        return replace(reply, warning=" ".join(filter(None, warnings)))

    def _routed(self, text: str, conversation: Conversation) -> Reply:
        if not text:
            raise BadInputError("The question is empty.")
        return self._supervisor.answer(text, conversation)

    def _emergency(self, text: str, conversation: Conversation) -> Reply:
        """The plant is not asked, so devices are known only by names that look like tags."""
        devices = tuple(tags_in(text))
        picture = conversation.decoding.picture if conversation.decoding else None
        proposed = self.services.drafter.call(
            text, None, attached(picture), aliases=devices, is_emergency=True
        )
        language = language_of(text, conversation.focus.language)
        return emergency_reply(text, proposed, Focus(Route.ESCALATION, devices, text, language))

    def can_elaborate(self, reply: Reply) -> bool:
        """Where life is at risk, or nothing was found, a model has nothing to add."""
        first = reply.parts[0]
        may_try = isinstance(first, NoDraft) or Flag.UNCLEAR_WORDING in reply.flags
        is_declined = (
            first.outcome in (Outcome.UNCLEAR, Outcome.UNSUPPORTED) and not reply.is_escalated
        )
        is_final = isinstance(first, Plan) or reply.route is Route.OFF_TOPIC or is_declined
        if (is_final and not may_try) or Flag.DANGER in reply.flags:
            return False
        try:
            models = self.services.language_models
        except AssistantError:
            return True  # So that the mistake in its settings is shown.
        has_picture = any(isinstance(part, Decoding) for part in reply.parts)
        return bool((models.chat and not reply.could_not_look) or (models.vision and has_picture))

    def elaborate(
        self,
        reply: Reply,
        stop: threading.Event | None = None,
        shown: Callable[[Reply], object] = lambda _: None,
    ) -> Reply:
        if not self.can_elaborate(reply):
            return reply
        from unicos_assistant.assistant.model.graph import elaborate  # noqa: PLC0415

        cancel_token = CancelToken(self.services.settings.model.seconds, stop or threading.Event())
        fuller = elaborate(self.services, self._supervisor, reply, cancel_token, shown)
        failure = self.services.audit.record_reply(fuller, since=len(reply.steps))
        return replace(fuller, warning=fuller.warning or failure)

    def resume(self, name: str) -> tuple[Conversation, list[Turn]]:
        """Returns a saved conversation and its turns.

        Turns of earlier shifts are left out but not deleted, since the clock may be wrong.
        """
        settings, turns = self.services.settings, self._saved.turns(name)
        if settings.assistant.forget_at_shift_change:
            start = shift_at(datetime.now().astimezone(), settings.shifts).start
            turns = [each for each in turns if start is None or each.at >= start]
        return Conversation(name, turns[-1].focus if turns else Focus()), turns

    def forget(self, name: str) -> None:
        self._saved.forget(name)

    def warm_up(self, *, fully: bool = False) -> None:
        """Loads the parser and the plant's descriptions ahead of a question, and if `fully` the
        embedders too.
        """
        with suppress(AssistantError):
            self._supervisor.reader.warm_up()
        with suppress(AssistantError):
            if fully:
                self.services.searcher.search("ready", top=1)
