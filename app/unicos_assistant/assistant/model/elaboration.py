"""What the models add to a reply that the operator already has."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from unicos_assistant.adapters.inference.chat.process import CancelToken, ModelProcess
from unicos_assistant.assistant.model.chat_model import LocalChatModel
from unicos_assistant.assistant.model.procedure_draft import drafted_by_model
from unicos_assistant.assistant.model.react import react
from unicos_assistant.assistant.safety.gate import evidence_of, with_sentence
from unicos_assistant.capabilities.binding import bound
from unicos_assistant.capabilities.registry import CAPABILITIES, MODEL_TOOLS
from unicos_assistant.domain.answer import Answer, Decoding
from unicos_assistant.domain.dialogue import NoDraft, Reply, Step
from unicos_assistant.domain.errors import AssistantError
from unicos_assistant.engines.language import guardrails
from unicos_assistant.engines.language.sentences import split_sentences
from unicos_assistant.services.assembly import Services

_EVIDENCE_CHARACTERS = 1_800
_CUES = {
    "en": "Answer the question in two short sentences, from the evidence.",
    "fr": "Réponds à la question en français, en deux phrases courtes, d'après ces éléments.",
}
_log = logging.getLogger(__name__)


class Elaboration:
    """`shown` gets the reply each time that it grows, on any thread."""

    def __init__(
        self,
        services: Services,
        reply: Reply,
        cancel_token: CancelToken,
        shown: Callable[[Reply], object],
    ) -> None:
        self._services, self._reply, self._cancel_token, self._shown = (
            services,
            reply,
            cancel_token,
            shown,
        )
        self._lock = threading.Lock()

    def run(self) -> Reply:
        try:
            self._look()
            if chat := self._services.language_models.chat:
                (self._draft if isinstance(self._reply.parts[0], NoDraft) else self._reason)(chat)
        except Exception as error:  # noqa: BLE001 - a model must never cost the exact answer
            if not isinstance(error, AssistantError):
                _log.exception("The model's part failed")
            note = (
                str(error) if isinstance(error, AssistantError) else f"The model failed: {error!r}"
            )
            self._step(Step("model", "ended", note))
            self._comment(note=note)
        return self._reply

    def _look(self) -> None:
        decodings = [part for part in self._reply.parts if isinstance(part, Decoding)]
        vision_reader = self._services.vision_reader if decodings else None
        for guess in (
            vision_reader.second_opinions(decodings[0], self._cancel_token) if vision_reader else ()
        ):
            self._step(Step("model", "look", guess))
            if not guardrails.objection(guess):
                self._comment(guesses=(*self._reply.commentary.guesses, guess))

    def _comment(self, **changes: Any) -> None:  # noqa: ANN401
        self._change(lambda reply: replace(reply, commentary=replace(reply.commentary, **changes)))

    def _draft(self, process: ModelProcess) -> None:
        plan = drafted_by_model(
            self._services.planner, process, self._reply.question, self._cancel_token
        )
        if plan:
            self._step(Step("model", "draft", "; ".join(each.words for each in plan.outline)))
            self._change(lambda reply: replace(reply, drafted=plan))

    def _reason(self, process: ModelProcess) -> None:
        reply = self._reply
        owners = [each for each in CAPABILITIES if each.intents[0].route in reply.routes]
        names = dict.fromkeys(
            name
            for each in owners
            for name in (
                *(tool.__name__ for tool in (*each.tools, *each.model_tools)),
                *each.consults,
            )
            if name != "decode"
        )
        share = _EVIDENCE_CHARACTERS // len(reply.parts)
        evidence = "\n\n".join(evidence_of(part)[:share] for part in reply.parts)
        model = LocalChatModel(
            process=process,
            cancel_token=self._cancel_token,
            cue=_CUES[reply.focus.language],
            report=self._step,
        )
        unread = ""
        for text in react(
            model,
            [bound(MODEL_TOOLS[name], self._services) for name in names],
            f"Evidence:\n{evidence}\n\nQuestion: {reply.question}\n",
            self._services.settings.model.steps,
            self._found,
        ):
            unread += text
            # A sentence is whole only once the next has begun: "4." may go on as "4.2".
            for sentence in split_sentences(unread)[:-1]:
                unread = unread.partition(sentence)[2]
                self._say(sentence)
        # The beginning of a sentence that was cut short may say what the whole would not.
        for sentence in () if self._cancel_token.was_cut else split_sentences(unread):
            self._say(sentence)

    def _say(self, sentence: str) -> None:
        self._change(lambda reply: with_sentence(reply, sentence))

    def _found(self, answer: Answer) -> None:
        self._change(lambda reply: replace(reply, looked_up=(*reply.looked_up, answer)))

    def _step(self, step: Step) -> None:
        self._change(lambda reply: replace(reply, steps=(*reply.steps, step)))

    def _change(self, changed: Callable[[Reply], Reply]) -> None:
        with self._lock:
            self._reply = changed(self._reply)
            self._shown(self._reply)
