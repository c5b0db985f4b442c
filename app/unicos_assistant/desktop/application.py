"""Starts the panel, joins its parts, and takes them down again."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from unicos_assistant.adapters.config.locations import APPLICATION
from unicos_assistant.desktop.controllers.first_run import offer_set_up
from unicos_assistant.desktop.controllers.incidents import IncidentController
from unicos_assistant.desktop.controllers.library import LibraryController
from unicos_assistant.desktop.controllers.messages import MessageController
from unicos_assistant.desktop.controllers.passages import PassageController
from unicos_assistant.desktop.controllers.pictures import PictureController
from unicos_assistant.desktop.controllers.procedures import ProcedureController
from unicos_assistant.desktop.controllers.questions import QuestionController
from unicos_assistant.desktop.controllers.remote_commands import RemoteCommands
from unicos_assistant.desktop.controllers.root_cause import RootCauseController
from unicos_assistant.desktop.controllers.status import StatusController
from unicos_assistant.desktop.controllers.trace import TraceController
from unicos_assistant.desktop.platform.hotkeys import register_hotkey
from unicos_assistant.desktop.platform.instance import Instance, tell_panel
from unicos_assistant.desktop.theme import apply_theme
from unicos_assistant.desktop.windows.menu import add_tray_icon, fill_menu
from unicos_assistant.desktop.windows.panel import Panel
from unicos_assistant.desktop.windows.synoptic import BANNER, Synoptic
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.hotkey import Hotkey
from unicos_assistant.services.assembly import Services
from unicos_assistant.simulator.real_time_plant import RealTimePlant

_FRAME_KNOWN_MS = 120
_SIGNAL_CHECK_MS = 500
_SWITCH_SECONDS = 0.0002


def run_panel(services: Services) -> int:
    """Gives the code with which its loop ended."""
    application = make_application(services)
    instance = Instance()
    if not instance.claim():
        tell_panel({"command": "show"})
        return 0
    with open_panel(services, instance):
        return application.exec()


def run_demo(services: Services, plant: RealTimePlant) -> int:
    application = make_application(services)
    instance = Instance()
    if not instance.claim():
        raise BadInputError("A panel is already running in this login. Quit it before the demo.")
    synoptic = Synoptic(plant)
    room = synoptic.screen().availableGeometry()
    is_panel_left = services.settings.panel.dock == "left"
    spare = max(room.width() - services.settings.panel.width - synoptic.width(), 0)
    synoptic.move(
        room.left() + spare // 2 + services.settings.panel.width * is_panel_left,
        room.top() + max(room.height() - synoptic.height(), 0) // 3,
    )
    synoptic.show()
    with open_panel(services, instance, is_simulated=True) as panel:
        panel.show_banner(BANNER)
        application.setQuitOnLastWindowClosed(True)
        return application.exec()


@contextmanager
def open_panel(
    services: Services, instance: Instance, *, is_simulated: bool = False
) -> Iterator[Panel]:
    settings = services.settings
    with ExitStack() as cleanup:
        cleanup.callback(instance.release)
        panel = Panel(settings.panel)
        desk = PictureController(panel, services, is_simulated=is_simulated)
        cleanup.callback(desk.stop)
        diagnosing = RootCauseController(panel, services)
        cleanup.callback(diagnosing.stop)
        desk.why_asked.connect(diagnosing.why_widget)
        tracing = TraceController(panel, services, diagnosing.connection.aliases)
        cleanup.callback(tracing.stop)
        desk.trace_asked.connect(tracing.trace_widget)
        searching = PassageController(panel, services, diagnosing.connection.aliases)
        cleanup.callback(searching.stop)
        cleanup.callback(StatusController(panel, services, diagnosing.connection.aliases).stop)
        cleanup.callback(MessageController(panel, services, diagnosing.connection.aliases).stop)
        cleanup.callback(ProcedureController(panel, services, diagnosing.connection.aliases).stop)
        librarian = LibraryController(panel, services)
        cleanup.callback(librarian.stop)
        cleanup.callback(IncidentController(panel, services, diagnosing).stop)
        offer_set_up(panel, services, librarian.open_page, tracing.choose_folder)
        cleanup.callback(QuestionController(panel, services, diagnosing.connection.aliases).stop)
        messages = RemoteCommands(panel, desk, diagnosing)
        cleanup.callback(messages.stop)
        instance.received.connect(messages.receive)
        fill_menu(panel, settings.panel)
        # With a tray icon, closing the window only hides it, and the hotkey stays.
        QApplication.setQuitOnLastWindowClosed(add_tray_icon(panel) is None)
        panel.show_hotkey("")
        if settings.capture.hotkey:
            try:
                cleanup.callback(
                    register_hotkey(Hotkey.parse(settings.capture.hotkey), desk.capture).release
                )
                panel.show_hotkey(settings.capture.hotkey)
            except CouldNotLookError as error:
                panel.show_notice(str(error))
        panel.dock(settings.panel.dock)
        panel.show()
        # The size of the title bar is known only once the window manager has drawn it.
        QTimer.singleShot(_FRAME_KNOWN_MS, panel, lambda: panel.dock(settings.panel.dock))
        yield panel


def make_application(services: Services) -> QApplication:
    """Before any grab: on Windows, the first library to choose how scaling works decides it."""
    application = QApplication([APPLICATION])
    application.setDesktopFileName(APPLICATION)
    # Each call into Qt lets go of the interpreter, and would wait 5 ms to have it back.
    sys.setswitchinterval(_SWITCH_SECONDS)
    services.has_window = True
    application.setStyle("Fusion")
    application.setCursorFlashTime(0)
    apply_theme(services.settings.panel.theme)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: application.exit())
    # Python handles a signal only while it runs, and Qt's loop could keep it asleep for ever.
    waking = QTimer(application, interval=_SIGNAL_CHECK_MS)
    waking.timeout.connect(lambda: None)
    waking.start()
    return application
