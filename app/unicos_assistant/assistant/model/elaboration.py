"""Holds a reply while the language model adds to it."""

import threading
from collections.abc import Callable
from dataclasses import replace

from unicos_assistant.adapters.inference.chat.process import CancelToken
from unicos_assistant.assistant.safety.gate import with_sentence
from unicos_assistant.assistant.supervisor import Supervisor
from unicos_assistant.domain.answer import Answer
from unicos_assistant.domain.dialogue import Commentary, Reply, Step
from unicos_assistant.services.assembly import Services


class Elaboration:
    """The work on one reply. It can only be added to, so the exact answer never changes.

    Any thread may add to it, and `on_change` gets the reply on that thread each time.
    """

    def __init__(
        self,
        services: Services,
        supervisor: Supervisor,
        reply: Reply,
        cancel_token: CancelToken,
        on_change: Callable[[Reply], object],
    ) -> None:
        self.services, self.supervisor, self.cancel_token = services, supervisor, cancel_token
        self._reply, self._on_change, self._lock = reply, on_change, threading.Lock()

    @property
    def reply(self) -> Reply:
        return self._reply

    def add_sentence(self, sentence: str) -> None:
        """Passes a sentence of the model's to the safety gate, which shows or withholds it."""
        self._change(lambda reply: with_sentence(reply, sentence))

    def add_guess(self, guess: str) -> None:
        self._comment(lambda commentary: replace(commentary, guesses=(*commentary.guesses, guess)))

    def add_evidence(self, answer: Answer) -> None:
        self._change(lambda reply: replace(reply, looked_up=(*reply.looked_up, answer)))

    def add_step(self, step: Step) -> None:
        self._change(lambda reply: replace(reply, steps=(*reply.steps, step)))

    def set_draft(self, answer: Answer) -> None:
        self._change(lambda reply: replace(reply, drafted=answer))

    def set_note(self, note: str) -> None:
        self._comment(lambda commentary: replace(commentary, note=note))

    def _comment(self, change: Callable[[Commentary], Commentary]) -> None:
        self._change(lambda reply: replace(reply, commentary=change(reply.commentary)))

    def _change(self, change: Callable[[Reply], Reply]) -> None:
        with self._lock:
            self._reply = change(self._reply)
            self._on_change(self._reply)
