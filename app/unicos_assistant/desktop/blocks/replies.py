"""What a reply has beyond its engines' answers: its confidence, the model's words, and the steps."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from unicos_assistant.desktop.blocks.folding import Fold, Paged
from unicos_assistant.desktop.widgets import column, framed, label, rule
from unicos_assistant.domain.dialogue import Reply, Step, Turn
from unicos_assistant.domain.wording import shortened
from unicos_assistant.views import replies


class Assurance(QWidget):
    """It is filled in place, so that the model's next sentence closes nothing that the operator opened."""

    def __init__(self, reply: Reply) -> None:
        super().__init__()
        self._reply = reply
        self._said = [
            (label(heading, "small"), label("", "quote"))
            for heading in (replies.MODEL_SAYS, replies.MODEL_GUESSES)
        ]
        self._notes = label("", "muted")
        self._steps = Fold("How this was answered", self._step_list)
        lines = column(rule(), spacing=4)
        if reply.advice:
            lines.addWidget(label(reply.advice, "strong"))
        for each in (*self._said[0], *self._said[1], self._notes):
            lines.addWidget(each)
        lines.addWidget(label(replies.confidence_words(reply), "small"))
        lines.addWidget(self._steps)
        self.setLayout(lines)
        self.show_reply(reply)

    def show_reply(self, reply: Reply) -> None:
        self._reply, commentary = reply, reply.commentary
        for (heading, words), said in zip(
            self._said, (commentary.sentences, commentary.guesses), strict=True
        ):
            words.setText("\n".join(said))
            heading.setVisible(bool(said))
            words.setVisible(bool(said))
        self._notes.setText("\n".join(replies.gate_notes(reply)))
        self._notes.setVisible(bool(self._notes.text()))
        self._steps.renew()

    def _step_list(self) -> QWidget:
        return framed(column(*map(_step, self._reply.steps), spacing=4))


def earlier_turns(turns: Sequence[Turn]) -> QWidget:
    def entry(turn: Turn) -> QWidget:
        asked = label(f"{turn.at.astimezone():%H:%M}  {shortened(turn.question, 200)}", "strong")
        return framed(column(asked, label(shortened(turn.conclusion, 400)), spacing=0))

    return Fold("What was asked", lambda: Paged(turns[::-1], entry, 5))


def _step(step: Step) -> QWidget:
    what, result = replies.step_words(step)
    return framed(column(label(what), label(shortened(result, 240), "small"), spacing=0))
