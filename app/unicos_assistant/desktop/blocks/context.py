"""What a block's widget needs besides its block: the language, and what its buttons do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLabel, QPushButton, QWidget

from unicos_assistant.desktop.widgets import STRETCH, button, label, row
from unicos_assistant.domain.code import CodeLocation
from unicos_assistant.domain.decoding import Reading
from unicos_assistant.domain.knowledge import Hit
from unicos_assistant.domain.messages import Draft
from unicos_assistant.domain.text import msg
from unicos_assistant.domain.wording import shortened
from unicos_assistant.views.language import Translator

_MAX_FILE_NAME = 26


@dataclass(frozen=True, kw_only=True)
class BlockActions:
    """What a controller lets the operator do with one answer. An action that is left out has no button."""

    widget_buttons: Mapping[str, Callable[[Reading], None]] = field(default_factory=dict)
    """The buttons under each decoded widget, by their captions."""
    checklist_buttons: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    send_draft: Callable[[Draft], None] | None = None
    send_again: Callable[[int], None] | None = None
    """Takes the number of a message in the outbox, as does `withdraw`."""
    withdraw: Callable[[int], None] | None = None


@dataclass(frozen=True, kw_only=True)
class BlockContext:
    """Makes labels and buttons in the answer's language, and passes clicks on to the card."""

    translate: Translator
    ask: Callable[[str], None]
    diagnose: Callable[[str], None]
    open_code: Callable[[CodeLocation], None]
    open_passage: Callable[[Hit], None]
    actions: BlockActions = field(default_factory=BlockActions)
    previous: QWidget | None = None
    """The details that these replace, so that a list which the operator has opened can stay open."""

    def label(self, text: str, role: str = "") -> QLabel:
        return label(self.translate(text), role)

    def selectable_label(self, text: str, role: str = "") -> QLabel:
        widget = self.label(text, role)
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        return widget

    def button(
        self, text: str, action: Callable[[], object], role: str = "", *, spoken: str = ""
    ) -> QPushButton:
        """`spoken` is what a screen reader says, if not the caption."""
        widget = button(self.translate(text), action, role)
        widget.setAccessibleName(self.translate(spoken))
        return widget

    def code_link(self, location: CodeLocation) -> QBoxLayout:
        """Returns a line with a link that opens the code at this location."""
        link = self.button(
            f"{shortened(location.file.name, _MAX_FILE_NAME)}:{location.line}",
            partial(self.open_code, location),
            "link",
            spoken=msg("Open {name}", name=str(location)),
        )
        return row(link, STRETCH)
