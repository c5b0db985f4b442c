"""Places the cards one below the other."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

_MAY_MOVE_CARDS = (QEvent.Type.LayoutRequest, QEvent.Type.Resize, QEvent.Type.Show)


class CardStack(QWidget):
    """Lays the cards out by hand, and measures them at its own width only.

    A layout in a scroll area tries several widths, and remembers just the last. Each change to one card
    then sets all the text of all cards again, which stops the window for over 100 ms.
    """

    def __init__(self, cards: Sequence[QWidget], spacing: int) -> None:
        super().__init__()
        self._cards, self._spacing = cards, spacing

    def add(self, card: QWidget) -> None:
        """Shows a card that has been added to the sequence."""
        card.setParent(self)
        card.show()

    def arrange(self) -> None:
        width, top = self.width(), 0
        for card in self._cards:
            height = card.heightForWidth(width)
            card.setGeometry(0, top, width, height)
            top += height + self._spacing
        self.setFixedHeight(max(top - self._spacing, 0))

    def event(self, event: QEvent) -> bool:
        if event.type() in _MAY_MOVE_CARDS:
            self.arrange()
        return super().event(event)
