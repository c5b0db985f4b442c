"""Takes each "why?" to the diagnoser, and fills its card."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QKeySequence, QShortcut

from unicos_assistant.desktop.blocks.card import Card
from unicos_assistant.desktop.blocks.causes import Causes
from unicos_assistant.desktop.blocks.pictures import Crop
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.controllers.connection import Connection
from unicos_assistant.desktop.widgets import button, column, framed
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.domain.diagnosis import Diagnosis
from unicos_assistant.domain.picture import Picture
from unicos_assistant.domain.widget import Widget
from unicos_assistant.services.assembly import Services
from unicos_assistant.services.diagnosing import Diagnoser

_REPLAYED_PICTURE_WIDTH = 270


@dataclass(frozen=True, eq=False)
class _Setting:
    """What follow-up questions inherit: those on a replay go to the recording, not the live plant."""

    diagnoser: Diagnoser
    picture: Picture | None = None


class RootCauseController(Controller):
    def __init__(self, panel: Panel, services: Services) -> None:
        connection = Connection(services.diagnoser)
        super().__init__(panel, connection.aliases, "diagnose")
        self.connection, self._incidents = connection, services.incidents
        self._live = _Setting(services.diagnoser)
        panel.presenters[Diagnosis] = partial(self._show, self._live)
        panel.add_status(connection)
        connection.banner_changed.connect(panel.show_banner)
        if services.diagnoser.has_plant:
            panel.question_row.addWidget(button("What tripped first?", self.why_all))
            panel.addAction(
                panel.menu.addAction(
                    "&Why is a device so…", QKeySequence("Ctrl+D"), self.ask_for_device
                )
            )
            QShortcut(QKeySequence("Ctrl+T"), panel, self.why_all)

    def ask_for_device(self) -> None:
        self.pick_device(self.why, "Type the device to explain.")

    def why(self, name: str, picture: Picture | None = None) -> None:
        self._why(replace(self._live, picture=picture), name)

    def why_widget(self, widget: Widget, picture: Picture) -> None:
        setting = replace(self._live, picture=picture)
        if widget.alias:
            self._why(setting, widget.alias, from_ocr=True)
        else:
            self.pick_device(partial(self._why, setting))

    def why_all(self) -> None:
        self.answer(
            "Looking for what tripped first…",
            self._live.diagnoser.why_all,
            partial(self._show, self._live),
            self.why,
        )

    def show_replayed(
        self, card: Card, diagnosis: Diagnosis, recorded: Diagnoser, picture: Picture | None
    ) -> None:
        self._show(_Setting(recorded, picture), card, diagnosis, shows_picture=True)

    def stop(self) -> None:
        self.connection.stop()
        super().stop()

    def _why(self, setting: _Setting, name: str, *, from_ocr: bool = False) -> None:
        question = partial(setting.diagnoser.why, name, from_ocr=from_ocr)
        self.answer(
            f"Looking at {name}…",
            question,
            partial(self._show, setting),
            partial(self._why, setting),
        )

    def _show(
        self, setting: _Setting, card: Card, diagnosis: Diagnosis, *, shows_picture: bool = False
    ) -> None:
        card.picture = setting.picture
        if diagnosis.snapshot is None:
            card.show_answer(diagnosis)
            return
        save = partial(self._choose_file, card, diagnosis, setting.picture)
        details = column(Causes(diagnosis, partial(self._why, setting), save))
        if shows_picture and setting.picture is not None:
            details.insertWidget(0, Crop(setting.picture, _REPLAYED_PICTURE_WIDTH))
        card.show_answer(diagnosis, framed(details))

    def _choose_file(self, card: Card, diagnosis: Diagnosis, picture: Picture | None) -> None:
        name = Path(f"incident-{diagnosis.origin.taken_at.astimezone():%Y%m%d-%H%M%S}.json")
        self.save_as(
            card,
            "Save the incident",
            "Incidents (*.json)",
            name,
            lambda path: self._incidents.save(path, diagnosis, picture),
        )
