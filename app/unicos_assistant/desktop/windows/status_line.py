"""The line at the top of the panel that says whether the plant can be reached."""

from PySide6.QtWidgets import QFrame, QWidget

from unicos_assistant.desktop.widgets import column, framed, label, with_sign
from unicos_assistant.domain.severity import Severity

SIMULATION_BANNER = "SIMULATION. No real plant is connected."


class StatusLine(QFrame):
    """Shows one line of text beside the sign of its severity. It is hidden until it has some."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("connection")
        self._text = ""
        self._content = QWidget()
        self._column = column(self._content)
        self.setLayout(self._column)
        self.hide()

    def show_status(self, severity: Severity, text: str) -> None:
        if text == self._text:
            return
        old = self._content
        self._text = text
        self._content = framed(with_sign(severity, label(text, "small")), margins=(14, 4))
        self._column.replaceWidget(old, self._content)
        old.hide()
        old.deleteLater()
        self.show()
