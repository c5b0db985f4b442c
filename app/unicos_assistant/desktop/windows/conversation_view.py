"""The scrolling column of answer cards, with the newest last."""

import itertools
from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.stack import CardStack
from unicos_assistant.desktop.theme import app_icon
from unicos_assistant.desktop.widgets import STRETCH, column, framed, label, row

_AGE_INTERVAL_MS = 15_000
_MARGIN = 10


class ConversationView(QScrollArea):
    """Shows the cards, or a welcome page while there are none. The oldest cards make way for new ones."""

    answered = Signal(object)
    """Gives a card, each time that its answer is shown."""
    question_chosen = Signal(str)
    """Gives a question that a card offered and the user clicked."""
    device_chosen = Signal(object, str)
    """Gives a card, and the name of the device that the user clicked on it."""
    code_chosen = Signal(object)
    """Gives a location in the code that the user clicked."""
    passage_chosen = Signal(object)
    """Gives a search hit whose citation the user clicked."""
    cleared = Signal()

    def __init__(self, max_cards: int) -> None:
        super().__init__(widgetResizable=True)
        self.cards: list[Card] = []
        self.card_actions: dict[str, Callable[[Card], None]] = {}
        """What can be done with any answer, by the caption of its button."""
        self.max_cards = max_cards
        self._followed: Card | None = None
        self._hotkey = label("", "key", wraps=False)
        self._welcome = self._make_welcome()
        self._stack = CardStack(self.cards, _MARGIN)
        page = column(spacing=0)
        page.addWidget(self._welcome, 100)
        page.addWidget(self._stack)
        page.addStretch(1)
        self.setWidget(framed(page, margins=(_MARGIN, _MARGIN)))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Answers")
        self.verticalScrollBar().rangeChanged.connect(self._follow_soon)
        self.verticalScrollBar().actionTriggered.connect(self._stop_following)
        self._follow_timer = QTimer(self, singleShot=True)
        self._follow_timer.timeout.connect(self._follow)
        age_timer = QTimer(self, interval=_AGE_INTERVAL_MS)
        age_timer.timeout.connect(self._age_cards)
        age_timer.start()

    def add_card(self, question: str, after: Card | None = None) -> Card:
        """Adds a card at the end, or `after` the card whose answer it continues."""
        card = Card(question, self.card_actions)
        if after is None:
            self._followed = card
        position = self.cards.index(after) + 1 if after in self.cards else len(self.cards)
        card.answered.connect(lambda: self.answered.emit(card))
        card.question_chosen.connect(self.question_chosen)
        card.device_chosen.connect(lambda name: self.device_chosen.emit(card, name))
        card.code_chosen.connect(self.code_chosen)
        card.passage_chosen.connect(self.passage_chosen)
        self._welcome.hide()
        self.cards.insert(position, card)
        self._stack.add(card)
        self._drop_all_but(self.max_cards)
        self._follow_soon()
        return card

    def holds(self, card: Card) -> bool:
        """Tells whether a card is still there. A late answer to one that was cleared away is dropped."""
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
        self._hotkey.setText(hotkey)
        self._hotkey.setVisible(bool(hotkey))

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
        self._greeting = column(*lines, row(STRETCH, self._hotkey, STRETCH), tail, spacing=14)
        return framed(column(STRETCH, self._greeting, STRETCH), margins=(12, 0))

    def _follow_soon(self) -> None:
        self._follow_timer.start(0)

    def _follow(self) -> None:
        """Keeps the top of the newest card, where its conclusion is, in view as the card fills."""
        if self._followed:
            self.verticalScrollBar().setValue(self._stack.y() + self._followed.y() - _MARGIN)

    def _stop_following(self) -> None:
        self._followed = None

    def _age_cards(self) -> None:
        now = datetime.now().astimezone()
        for card in self.cards:
            card.show_age(now)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Makes Tab go down the page, whatever the order in which late answers made their buttons."""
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
