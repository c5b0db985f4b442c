"""Starts the panel, connects its controllers, and stops them again."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from unicos_assistant.adapters.config.locations import APPLICATION
from unicos_assistant.adapters.config.settings import PanelSettings
from unicos_assistant.desktop.controllers.base import Controller
from unicos_assistant.desktop.controllers.code import CodeController
from unicos_assistant.desktop.controllers.device_names import DeviceNameController
from unicos_assistant.desktop.controllers.first_run import offer_set_up
from unicos_assistant.desktop.controllers.incidents import IncidentController
from unicos_assistant.desktop.controllers.library import LibraryController
from unicos_assistant.desktop.controllers.messages import MessageController
from unicos_assistant.desktop.controllers.passages import PassageController
from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.procedures import ProcedureController
from unicos_assistant.desktop.controllers.queries import QueryController
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.controllers.remote_commands import RemoteCommandController
from unicos_assistant.desktop.controllers.status import StatusController
from unicos_assistant.desktop.platform.hotkeys import register_hotkey
from unicos_assistant.desktop.platform.instance import Instance, tell_panel
from unicos_assistant.desktop.theme import apply_theme
from unicos_assistant.desktop.windows.menu import add_tray_icon, fill_menu
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.status_line import SIMULATION_BANNER
from unicos_assistant.desktop.windows.synoptic import Synoptic
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.hotkey import Hotkey
from unicos_assistant.services.assembly import Services
from unicos_assistant.simulator.real_time_plant import RealTimePlant

_Controller = TypeVar("_Controller", bound=Controller)

_REDOCK_DELAY_MS = 120
_SIGNAL_CHECK_MS = 500
_THREAD_SWITCH_SECONDS = 0.0002


def run_panel(services: Services) -> int:
    """Runs the panel and returns its exit code. If this login has one already, shows that one."""
    application = make_application(services)
    instance = Instance()
    if not instance.claim():
        tell_panel({"command": "show"})
        return 0
    with open_panel(services, instance):
        return application.exec()


def run_demo(services: Services, plant: RealTimePlant) -> int:
    """Runs the panel beside the simulated plant's synoptic, and returns the exit code."""
    application = make_application(services)
    instance = Instance()
    if not instance.claim():
        raise BadInputError("A panel is already running in this login. Quit it before the demo.")
    synoptic = Synoptic(plant)
    _place_beside_panel(synoptic, services.settings.panel)
    synoptic.show()
    with open_panel(services, instance, is_simulated=True) as panel:
        panel.show_banner(SIMULATION_BANNER)
        application.setQuitOnLastWindowClosed(True)
        return application.exec()


@contextmanager
def open_panel(
    services: Services, instance: Instance, *, is_simulated: bool = False
) -> Iterator[Panel]:
    """Shows the panel with all its controllers, and stops them when the block ends."""
    settings = services.settings
    with ExitStack() as cleanup:
        cleanup.callback(instance.release)
        panel = Panel(settings.panel)
        pictures = _start_controllers(panel, services, instance, cleanup, is_simulated=is_simulated)
        fill_menu(panel, settings.panel)
        # With a tray icon, closing the window only hides it, and the hotkey stays.
        QApplication.setQuitOnLastWindowClosed(add_tray_icon(panel) is None)
        panel.show_hotkey("")
        if hotkey := settings.capture.hotkey:
            try:
                cleanup.callback(register_hotkey(Hotkey.parse(hotkey), pictures.capture).release)
                panel.show_hotkey(hotkey)
            except CouldNotLookError as error:
                panel.show_notice(str(error))
        panel.dock(settings.panel.dock)
        panel.show()
        # The size of the title bar is known only once the window manager has drawn it.
        QTimer.singleShot(_REDOCK_DELAY_MS, panel, lambda: panel.dock(settings.panel.dock))
        yield panel


def make_application(services: Services) -> QApplication:
    """Creates the Qt application.

    Call it before any screen grab: on Windows, the first library to choose how scaling works decides it.
    """
    application = QApplication([APPLICATION])
    application.setDesktopFileName(APPLICATION)
    # Each call into Qt releases the interpreter lock, and would wait 5 ms to get it back.
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    services.has_window = True
    application.setStyle("Fusion")
    application.setCursorFlashTime(0)
    apply_theme(services.settings.panel.theme)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.exit())
    # Python handles a signal only while it runs, and Qt's loop could keep it asleep for ever.
    wake_up_timer = QTimer(application, interval=_SIGNAL_CHECK_MS)
    wake_up_timer.timeout.connect(lambda: None)
    wake_up_timer.start()
    return application


def _start_controllers(
    panel: Panel, services: Services, instance: Instance, cleanup: ExitStack, *, is_simulated: bool
) -> PictureController:
    """Starts the controllers in the order of their menu items, and returns the one for the hotkey."""

    def started(controller: _Controller) -> _Controller:
        cleanup.callback(controller.stop)
        return controller

    names = started(DeviceNameController(panel, services))
    started(StatusController(panel, services)).plant_reached.connect(names.refresh)
    queries = started(QueryController(panel, services))
    pictures = started(PictureController(panel, services, is_simulated=is_simulated))
    pictures.widget_asked.connect(queries.ask_about_widget)
    code = started(CodeController(panel, services))
    started(PassageController(panel, services))
    started(MessageController(panel, services, queries))
    started(ProcedureController(panel, services))
    library = started(LibraryController(panel, services))
    started(IncidentController(panel, services, queries))
    offer_set_up(panel, services, library.open_window, code.choose_folder)
    started(QuestionController(panel, services))
    commands = started(RemoteCommandController(panel, services, pictures, queries))
    instance.received.connect(commands.receive)
    return pictures


def _place_beside_panel(synoptic: Synoptic, panel: PanelSettings) -> None:
    """Centres the synoptic in the part of the screen that the panel leaves free."""
    screen = synoptic.screen().availableGeometry()
    spare_width = max(screen.width() - panel.width - synoptic.width(), 0)
    spare_height = max(screen.height() - synoptic.height(), 0)
    left = screen.left() + spare_width // 2
    if panel.dock == "left":
        left += panel.width
    synoptic.move(left, screen.top() + spare_height // 3)
