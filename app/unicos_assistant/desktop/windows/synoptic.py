"""The demo's synoptic window, which stands in for a UNICOS panel, with a menu of faults."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QMenu, QMenuBar, QWidget

from unicos_assistant.desktop.images import to_image
from unicos_assistant.desktop.theme import app_icon
from unicos_assistant.desktop.widgets import column, label
from unicos_assistant.desktop.windows.status_line import SIMULATION_BANNER
from unicos_assistant.simulator.demo import SCENARIOS
from unicos_assistant.simulator.faults import Fault, faults_for
from unicos_assistant.simulator.on_off import Command
from unicos_assistant.simulator.real_time_plant import RealTimePlant
from unicos_assistant.simulator.synoptic import SIZE, draw_synoptic, shown_aliases

_BLINK_MS = 500


class Synoptic(QWidget):
    """Draws the simulated plant twice a second, so that its widgets change and blink."""

    def __init__(self, plant: RealTimePlant) -> None:
        super().__init__()
        self._plant = plant
        self._is_dark_phase = False
        self.view = QLabel()
        self.view.setFixedSize(*SIZE)
        self.menu_bar = QMenuBar(nativeMenuBar=False)
        self._fill_menu(self.menu_bar.addMenu("&Faults"))
        self.menu_bar.addAction("&Repair everything", plant.repair)
        banner = label(SIMULATION_BANNER, "banner", wraps=False)
        banner.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(self.menu_bar, banner, self.view, spacing=0))
        self.setWindowTitle("Cooling plant (simulation)")
        self.setWindowIcon(app_icon())
        self.setFixedSize(self.sizeHint())
        blink_timer = QTimer(self, interval=_BLINK_MS)
        blink_timer.timeout.connect(self._draw)
        blink_timer.start()
        self._draw()

    def _fill_menu(self, menu: QMenu) -> None:
        for title, (name, fault) in SCENARIOS.items():
            menu.addAction(title, partial(self._plant.inject, name, fault))
        menu.addSeparator()
        menu.addAction("Repair all faults", partial(self._plant.remove_fault, None))
        menu.addAction("Acknowledge all", partial(self._plant.send, Command.ACKNOWLEDGE, None))
        menu.addAction("Allow all restarts", partial(self._plant.send, Command.ALLOW_RESTART, None))
        menu.addSeparator()
        blueprint = self._plant.blueprint
        for plc in blueprint.clock_errors:
            devices = menu.addMenu(plc)
            self._add_faults(devices, plc, [Fault.STALL])
            for part in (blueprint.specs[alias] for alias in sorted(shown_aliases())):
                if part.plc == plc and (faults := faults_for(part)):
                    submenu = devices.addMenu(part.alias)
                    self._add_faults(submenu, part.alias, faults)
                    if part.has_interlocks:
                        self._add_commands(submenu, part.alias)

    def _add_faults(self, menu: QMenu, name: str, faults: Iterable[Fault]) -> None:
        for fault in faults:
            menu.addAction(fault.value, partial(self._plant.inject, name, fault))
        menu.addSeparator()
        menu.addAction("Repair", partial(self._plant.remove_fault, name))

    def _add_commands(self, menu: QMenu, alias: str) -> None:
        for command in (Command.ACKNOWLEDGE, Command.ALLOW_RESTART):
            menu.addAction(command.value, partial(self._plant.send, command, alias))

    def _draw(self) -> None:
        ratio = self.devicePixelRatioF()
        picture = draw_synoptic(self._plant.looks(), ratio, dark_phase=self._is_dark_phase)
        pixmap = QPixmap.fromImage(to_image(picture))
        pixmap.setDevicePixelRatio(ratio)
        self.view.setPixmap(pixmap)
        self._is_dark_phase = not self._is_dark_phase
