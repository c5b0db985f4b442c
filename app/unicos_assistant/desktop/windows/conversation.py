"""The scrolling column of cards, newest last."""

import itertools
from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.stack import Stack
from unicos_assistant.desktop.theme import app_icon
from unicos_assistant.desktop.widgets import STRETCH, column, framed, label, row

_AGEING_MS = 15_000
_MARGIN = 10


class Conversation(QScrollArea):
    answered = Signal(object)
    """A card, each time that its answer is shown."""
    cleared = Signal()

    def __init__(self, most_cards: int) -> None:
        super().__init__(widgetResizable=True)
        self.cards: list[Card] = []
        self.offers: dict[str, Callable[[Card], None]] = {}
        """What can be done with any answer, by its button's words."""
        self.most_cards = most_cards
        self._followed: Card | None = None
        self._key = label("", "key", wraps=False)
        self._welcome = self._make_welcome()
        self._stack = Stack(self.cards, _MARGIN)
        whole = column(spacing=0)
        whole.addWidget(self._welcome, 100)
        whole.addWidget(self._stack)
        whole.addStretch(1)
        self.setWidget(framed(whole, margins=(_MARGIN, _MARGIN)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Answers")
        self.verticalScrollBar().rangeChanged.connect(self._follow_soon)
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)
        self._following = QTimer(self, singleShot=True)
        self._following.timeout.connect(self._follow)
        ageing = QTimer(self, interval=_AGEING_MS)
        ageing.timeout.connect(self._age_cards)
        ageing.start()

    def add_card(self, question: str, after: Card | None = None) -> Card:
        """One that goes `after` another continues that one's answer."""
        card = Card(question, self.offers)
        self._followed = self._followed if after else card
        place = self.cards.index(after) + 1 if after in self.cards else len(self.cards)
        card.answered.connect(lambda: self.answered.emit(card))
        self._welcome.hide()
        self.cards.insert(place, card)
        self._stack.take_in(card)
        self._drop_all_but(self.most_cards)
        self._follow_soon()
        return card

    def holds(self, card: Card) -> bool:
        """False once it has been cleared away, when a late answer has nowhere to go."""
        return card in self.cards

    def clear(self) -> None:
        self._followed = None
        self._drop_all_but(0)
        self._welcome.setVisible(not self.cards)
        self.cleared.emit()

    def copy_latest(self) -> None:
        if self.cards:
            self.cards[-1].copy_text()

    def show_hotkey(self, hotkey: str) -> None:
        self._key.setText(hotkey)
        self._key.setVisible(bool(hotkey))

    def add_to_welcome(self, part: QWidget) -> None:
        self._greeting.addWidget(part)

    def _drop_all_but(self, count: int) -> None:
        excess = max(len(self.cards) - count, 0)
        for card in [each for each in self.cards[:excess] if not each.is_pinned]:
            self.cards.remove(card)
            card.hide()
            card.deleteLater()
        self._stack.arrange()

    def _make_welcome(self) -> QWidget:
        icon = QLabel()
        icon.setPixmap(app_icon().pixmap(56))
        lines = [
            icon,
            label("What does this widget mean?", "title"),
            label("Start a capture, then drag over\nany part of a UNICOS panel.", "muted"),
        ]
        tail = label(
            "You can also paste a screenshot, or type a question.\nQuestions and answers are kept in "
            "an audit log.",
            "small",
        )
        for each in (*lines, tail):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._greeting = column(*lines, row(STRETCH, self._key, STRETCH), tail, spacing=14)
        return framed(column(STRETCH, self._greeting, STRETCH), margins=(12, 0))

    def _follow_soon(self) -> None:
        self._following.start(0)

    def _follow(self) -> None:
        """Keep the top of the newest card in view as it fills: the conclusion is there."""
        if self._followed:
            self.verticalScrollBar().setValue(self._stack.y() + self._followed.y() - _MARGIN)

    def _stop_following(self) -> None:
        self._followed = None

    def _age_cards(self) -> None:
        now = datetime.now().astimezone()
        for card in self.cards:
            card.show_age(now)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab goes down the page, whatever the order in which late answers made their buttons."""
        page = self.widget()
        stops = [
            each
            for each in self.findChildren(QWidget)
            if each.isVisible()
            and each.isEnabled()
            and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        if page is not None:
            stops.sort(
                key=lambda each: (each.mapTo(page, QPoint()).y(), each.mapTo(page, QPoint()).x())
            )
        for before, after in itertools.pairwise([self, *stops]):
            QWidget.setTabOrder(before, after)
        self._stop_following()
        return super().focusNextPrevChild(forwards)
