"""Draws what a reply has beyond its answers: its confidence, the model's words, and the steps taken."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import column, framed, label, rule
from unicos_assistant.domain.dialogue import Reply, Turn
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import shortened
from unicos_assistant.views import replies
from unicos_assistant.views.language import translator


class Assurance(QWidget):
    """Says how far a reply can be trusted, and shows what the model adds to it.

    It is filled in place, so that the model's next sentence closes nothing that the operator opened.
    """

    def __init__(self, reply: Reply) -> None:
        super().__init__()
        self._reply, translate = reply, translator(reply.language)
        self._model_texts = [
            (label(translate(heading), "small"), label("", "quote"))
            for heading in (replies.MODEL_SAYS, replies.MODEL_GUESSES)
        ]
        self._notes = label("", "muted")
        self._steps = Fold(translate(msg("How this was answered")), self._step_list)
        lines = column(rule(), spacing=4)
        if reply.advice:
            lines.addWidget(label(translate(reply.advice), "strong"))
        for heading, text in self._model_texts:
            lines.addWidget(heading)
            lines.addWidget(text)
        lines.addWidget(self._notes)
        lines.addWidget(label(replies.confidence_line(reply), "small"))
        lines.addWidget(self._steps)
        self.setLayout(lines)
        self.show_reply(reply)

    def show_reply(self, reply: Reply) -> None:
        """Shows a fuller version of the same reply."""
        self._reply = reply
        said = (reply.commentary.sentences, reply.commentary.guesses)
        for (heading, text), lines in zip(self._model_texts, said, strict=True):
            text.setText("\n".join(lines))
            heading.setVisible(bool(lines))
            text.setVisible(bool(lines))
        self._notes.setText("\n".join(replies.gate_notes(reply)))
        self._notes.setVisible(bool(self._notes.text()))
        self._steps.renew()

    def _step_list(self) -> QWidget:
        steps = (
            column(label(what), label(shortened(result, 240), "small"), spacing=0)
            for what, result in replies.described_steps(self._reply)
        )
        return framed(column(*steps, spacing=4))


def earlier_turns(turns: Sequence[Turn]) -> QWidget:
    """Lists the questions of a saved conversation with their answers, the latest first."""

    def entry(turn: Turn) -> QWidget:
        asked = label(f"{turn.at.astimezone():%H:%M}  {shortened(turn.question, 200)}", "strong")
        return framed(column(asked, label(shortened(turn.conclusion, 400)), spacing=0))

    return Fold("What was asked", lambda: Paged(turns[::-1], entry, 5))
