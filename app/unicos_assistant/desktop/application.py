"""Starts the panel, joins its parts, and takes them down again."""

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from unicos_assistant.adapters.config.locations import APPLICATION
from unicos_assistant.desktop.asking import AskingDesk
from unicos_assistant.desktop.corresponding import CorrespondingDesk
from unicos_assistant.desktop.decoding import DecodingDesk
from unicos_assistant.desktop.diagnosing import DiagnosingDesk
from unicos_assistant.desktop.incidents import IncidentDesk
from unicos_assistant.desktop.librarian import Librarian
from unicos_assistant.desktop.menu import add_tray_icon, fill_menu
from unicos_assistant.desktop.messages import Messages
from unicos_assistant.desktop.operating import OperatingDesk
from unicos_assistant.desktop.overseeing import OverseeingDesk
from unicos_assistant.desktop.panel import Panel
from unicos_assistant.desktop.platform.hotkeys import register_hotkey
from unicos_assistant.desktop.platform.instance import Instance, tell_panel
from unicos_assistant.desktop.searching import SearchingDesk
from unicos_assistant.desktop.setting_up import offer_set_up
from unicos_assistant.desktop.synoptic import BANNER, Synoptic
from unicos_assistant.desktop.theme import apply_theme
from unicos_assistant.desktop.tracing import TracingDesk
from unicos_assistant.domain.errors import BadInputError, CouldNotLookError
from unicos_assistant.domain.hotkey import Hotkey
from unicos_assistant.services.assembly import Services
from unicos_assistant.simulator.living import LivingPlant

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


def run_demo(services: Services, plant: LivingPlant) -> int:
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
        desk = DecodingDesk(panel, services, is_simulated=is_simulated)
        cleanup.callback(desk.stop)
        diagnosing = DiagnosingDesk(panel, services)
        cleanup.callback(diagnosing.stop)
        desk.why_asked.connect(diagnosing.why_widget)
        tracing = TracingDesk(panel, services, diagnosing.connection.aliases)
        cleanup.callback(tracing.stop)
        desk.trace_asked.connect(tracing.trace_widget)
        searching = SearchingDesk(panel, services, diagnosing.connection.aliases)
        cleanup.callback(searching.stop)
        cleanup.callback(OverseeingDesk(panel, services, diagnosing.connection.aliases).stop)
        cleanup.callback(CorrespondingDesk(panel, services, diagnosing.connection.aliases).stop)
        cleanup.callback(OperatingDesk(panel, services, diagnosing.connection.aliases).stop)
        librarian = Librarian(panel, services)
        cleanup.callback(librarian.stop)
        cleanup.callback(IncidentDesk(panel, services, diagnosing).stop)
        offer_set_up(panel, services, librarian.open_page, tracing.choose_folder)
        cleanup.callback(AskingDesk(panel, services, diagnosing.connection.aliases).stop)
        messages = Messages(panel, desk, diagnosing)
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
