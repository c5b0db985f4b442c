"""What one conversation remembers."""

from dataclasses import dataclass, field, replace

from unicos_assistant.domain.answer import Answer, Decoding
from unicos_assistant.domain.dialogue import Focus, Route
from unicos_assistant.domain.subjects import subjects_of


@dataclass
class Conversation:
    """For one thread at a time. One with a name is saved."""

    name: str = ""
    focus: Focus = field(default_factory=Focus)
    decoding: Decoding | None = None
    """The capture that questions may be about."""
    last: Answer | None = None

    def notice(self, answer: Answer, route: Route) -> None:
        """An answer that came from a button can be followed up like any other."""
        subject = getattr(answer, "subject", None) or getattr(answer, "target", None)
        devices = (subject,) if subject else tuple(subjects_of(answer))
        self.focus, self.last = (
            replace(self.focus, route=route, devices=devices, question=" "),
            answer,
        )
        if isinstance(answer, Decoding):
            self.decoding = answer
